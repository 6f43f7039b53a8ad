/** The list of findings. */
import { byId, element } from "../lib/dom";
import type { Finding } from "./highlights";

const MOST_FINDINGS_LISTED = 150;

export class FindingsList {
  private readonly list = byId("findings");
  private drawn = "";

  /** `open` gets a word in lower case, and shows its next occurrence. */
  constructor(open: (word: string) => void) {
    this.list.addEventListener("click", ({ target }) => {
      const word = (target as HTMLElement).closest("button")?.dataset.word;
      if (word) open(word);
    });
  }

  show(findings: Finding[], hintFor: (finding: Finding) => string, finished: boolean): void {
    const groups = new Map<string, { first: Finding; count: number }>();
    for (const finding of findings) {
      const word = finding.text.toLowerCase();
      const group = groups.get(word) ?? { first: finding, count: 0 };
      group.count++;
      groups.set(word, group);
    }
    const rows = Array.from(groups)
      .slice(0, MOST_FINDINGS_LISTED)
      .map(([word, { first, count }]) => ({ word, count, text: first.text, very: first.veryHard, hint: hintFor(first) }));
    byId("finding-count").textContent = findings.length.toLocaleString("en");
    const unlisted = groups.size - rows.length;
    byId("findings-note").textContent = unlisted
      ? `And ${unlisted} more, which will show as you fix these.`
      : finished && !findings.length
        ? "Nothing here is too hard for this grade."
        : "";
    const state = JSON.stringify(rows);
    if (state === this.drawn) return;
    this.drawn = state;
    const focused = this.list.querySelector<HTMLElement>(":focus")?.dataset.word;
    const buttons = rows.map(({ word, count, text, very, hint }) =>
      element(
        "button",
        { type: "button", "data-word": word },
        element("span", { class: very ? "hard very" : "hard" }, text),
        very ? element("span", { class: "visually-hidden" }, ", very hard") : "",
        count > 1 ? element("span", { class: "count" }, ` ×${count}`) : "",
        hint ? element("span", { class: "hint" }, element("span", { class: "visually-hidden" }, ", try "), hint) : "",
      ),
    );
    this.list.replaceChildren(...buttons.map((button) => element("li", {}, button)));
    buttons.find((button) => button.dataset.word === focused)?.focus({ preventScroll: true });
  }
}
