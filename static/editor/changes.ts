/** The original text with the changes marked. */
import { type Change, diffArrays, diffWordsWithSpace } from "diff";
import { element } from "../lib/dom";

const DIFF_TIMEOUT_MS = 100;

function mark({ added, removed, value }: Pick<Change, "added" | "removed" | "value">): Node | string {
  if (!added && !removed) return value;
  const label = element("span", { class: "visually-hidden" }, added ? " added: " : " removed: ");
  return element(added ? "ins" : "del", {}, label, value);
}

/** Paragraphs are matched first, which keeps a long text quick. */
export function markChanges(original: string, current: string): HTMLElement[] {
  const paragraphs: HTMLElement[] = [];
  let [before, after] = ["", ""];
  const flush = () => {
    const words = diffWordsWithSpace(before, after, { timeout: DIFF_TIMEOUT_MS }) ?? [
      { added: false, removed: true, value: before },
      { added: true, removed: false, value: after },
    ];
    if (before || after) paragraphs.push(element("p", {}, ...words.map(mark)));
    [before, after] = ["", ""];
  };
  for (const { added, removed, value } of diffArrays(original.split("\n\n"), current.split("\n\n"))) {
    if (removed) before = value.join("\n\n");
    else if (added) after = value.join("\n\n");
    else {
      flush();
      paragraphs.push(...value.map((text) => element("p", {}, text)));
    }
  }
  flush();
  return paragraphs;
}

/** The old sentence with what goes, and the new one with what comes. */
export function markedPair(before: string, after: string): [(Node | string)[], (Node | string)[]] {
  const changes = diffWordsWithSpace(before.replace(/\s+/g, " "), after.replace(/\s+/g, " "));
  const without = (kind: "added" | "removed") => joined(changes.filter((change) => !change[kind])).flatMap(markWords);
  return [without("added"), without("removed")];
}

/** Changed words with only a space between them read as one change. */
function joined(changes: Change[]): Change[] {
  const result: Change[] = [];
  changes.forEach((change, index) => {
    const [last, next] = [result.at(-1), changes[index + 1]];
    const continues = isChanged(change) || (change.value === " " && isChanged(next));
    if (last && isChanged(last) && continues) last.value += change.value;
    else result.push({ ...change });
  });
  return result;
}

function markWords(change: Change): (Node | string)[] {
  const [, lead = "", words = "", trail = ""] = /^( ?)(.*?)( ?)$/.exec(change.value)!;
  return [lead, words && mark({ ...change, value: words }), trail];
}

function isChanged(change?: Change): boolean {
  return Boolean(change?.added || change?.removed);
}
