/** Live readability, warnings, and the list of findings. */
import { byId, element, plural } from "../lib/dom";
import type { Finding } from "./highlights";
import type { Analysis } from "./types";

const FEWEST_WORDS = 100;
const FEWEST_SENTENCES_FOR_SMOG = 30;
const MOST_FINDINGS_LISTED = 150;

export function showReadability(analyses: Analysis[], targetGrade: number): void {
  const total = (name: keyof Analysis["readability"]) =>
    analyses.reduce((sum, { readability }) => sum + readability[name], 0);
  const [words, sentences] = [total("words"), total("sentences")];
  // The server's formulas, over the sum of each paragraph's counts.
  const grade = Math.max(0, (0.39 * words) / sentences + (11.8 * total("syllables")) / words - 15.59);
  const smog = 1.043 * Math.sqrt((total("polysyllables") * 30) / sentences) + 3.1291;
  const above = Math.round(grade - targetGrade);
  byId("grade-now").textContent = words ? grade.toFixed(1) : "–";
  byId("smog-now").textContent = words ? smog.toFixed(1) : "–";
  byId("word-count").textContent = words.toLocaleString("en");
  const verdict = byId("grade-verdict");
  verdict.hidden = !words;
  verdict.textContent = above > 0 ? `${plural(above, "grade")} above your readers` : "Right for your readers";
  verdict.classList.toggle("good", above <= 0);

  const warnings = analyses.flatMap((analysis) => analysis.warnings).filter(({ code }) => !code.startsWith("short_"));
  const notes = new Set(
    warnings.map(({ code, message }) =>
      code.endsWith("not_english") && words ? "Some of the text does not look like English. It was not checked." : message,
    ),
  );
  if (words && words < FEWEST_WORDS) notes.add(`Under ${FEWEST_WORDS} words, both scores are rough.`);
  else if (words && sentences < FEWEST_SENTENCES_FOR_SMOG) {
    notes.add(`Under ${FEWEST_SENTENCES_FOR_SMOG} sentences, SMOG is rough.`);
  }
  byId("warnings").replaceChildren(...Array.from(notes, (note) => element("li", {}, note)));
}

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
