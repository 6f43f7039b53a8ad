/** Gives a sentence's new wording the formatting of the old. */
import { diffWordsWithSpace } from "diff";
import { Fragment, Mark, type Node } from "prosemirror-model";
import { schema } from "../editor/schema";

/** The marks of each UTF-16 unit. */
type Formatting = (readonly Mark[])[];

const LETTER = /[\p{L}\p{N}]/u;
const NEVER_INHERITED = [schema.marks.code, schema.marks.kept];

function placesOf(words: string, text: string): number[] {
  const joins = (edge: number) => LETTER.test(text[edge - 1] ?? "") && LETTER.test(text[edge] ?? "");
  const places: number[] = [];
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    if (!joins(at) && !joins(at + words.length)) places.push(at);
  }
  return places;
}

function* stretches(formatting: Formatting): Generator<{ mark: Mark; start: number; end: number }> {
  for (const [start, marks] of formatting.entries()) {
    for (const mark of marks.filter((each) => !each.isInSet(formatting[start - 1] ?? []))) {
      let end = start;
      while (mark.isInSet(formatting[end] ?? [])) end++;
      yield { mark, start, end };
    }
  }
}

/** New words look like those that they replace, or else like both their neighbours. */
function alongDiff(source: string, draft: string, before: Formatting): Formatting {
  const after: Formatting = [];
  let [at, replaced] = [0, -1];
  for (const { added, removed, value } of diffWordsWithSpace(source, draft)) {
    if (added) {
      const [left, right] = [before[at - 1] ?? before[at] ?? [], before[at] ?? before[at - 1] ?? []];
      const marks = before[replaced] ?? left.filter((mark) => mark.isInSet(right));
      after.push(...Array(value.length).fill(marks.filter(({ type }) => !NEVER_INHERITED.includes(type))));
    } else {
      if (!removed) after.push(...before.slice(at, at + value.length));
      replaced = removed ? at : -1;
      at += value.length;
    }
  }
  return after;
}

function fragmentOf(text: string, formatting: Formatting): Fragment {
  const nodes: Node[] = [];
  for (const { 0: character, index } of text.matchAll(/./gsu)) {
    const marks = formatting[index];
    nodes.push(character === "\n" ? schema.nodes.hard_break.create(null, null, marks) : schema.text(character, marks));
  }
  return Fragment.fromArray(nodes); // which joins neighbours that look alike
}

/** A link or a bold phrase goes with its words, wherever the draft has moved them. */
export function reformat(old: Fragment, draft: string): Fragment {
  const source = old.textBetween(0, old.size);
  const before: Formatting = old.content.flatMap((node) => Array(node.nodeSize).fill(node.marks));
  const moved: { mark: Mark; start: number; end: number }[] = [];
  for (const { mark, start, end } of Array.from(stretches(before))) {
    const words = source.slice(start, end).trim();
    const [was, is] = words ? [placesOf(words, source), placesOf(words, draft)] : [[], []];
    const place = was.length === is.length ? is[was.indexOf(source.indexOf(words, start))] : undefined;
    if (place === undefined) continue;
    for (let at = start; at < end; at++) before[at] = mark.removeFromSet(before[at]!);
    moved.push({ mark, start: place, end: place + words.length });
  }
  const after = alongDiff(source, draft, before);
  for (const { mark, start, end } of moved) {
    for (let at = start; at < end; at++) after[at] = mark.addToSet(after[at] ?? Mark.none);
  }
  return fragmentOf(draft, after);
}
