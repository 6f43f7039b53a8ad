/** Live readability and warnings. Paragraphs are analysed apart, so the server scores the sums of their counts. */
import type { Api } from "../lib/api";
import { byId, element, plural } from "../lib/dom";
import type { Analysis } from "./types";

interface Scores {
  readability: { words: number; flesch_kincaid: number | null; smog: number | null };
  warnings: Analysis["warnings"];
}

const COUNTS = ["words", "sentences", "syllables", "polysyllables"] as const;
const PARTLY_FOREIGN = "Some of the text does not look like English. It was not checked.";

export class ReadabilityPanel {
  private latest?: { question: string; reply: Promise<Scores> };

  constructor(private readonly api: Api) {}

  async show(analyses: Analysis[], targetGrade: number): Promise<void> {
    const total = (name: (typeof COUNTS)[number]) => analyses.reduce((sum, { readability }) => sum + readability[name], 0);
    const counts = Object.fromEntries(COUNTS.map((name) => [name, total(name)]));
    const question = JSON.stringify(counts);
    if (this.latest?.question !== question) this.latest = { question, reply: this.api.call("POST", "/readability", counts) };
    const asked = this.latest;
    const scores = await asked.reply.catch(() => undefined);
    if (asked !== this.latest) return;
    if (scores) draw(scores, analyses, targetGrade);
    else this.latest = undefined; // the next redraw asks again
  }
}

function draw({ readability, warnings }: Scores, analyses: Analysis[], targetGrade: number): void {
  const { words, flesch_kincaid: grade, smog } = readability;
  byId("grade-now").textContent = grade?.toFixed(1) ?? "–";
  byId("smog-now").textContent = smog?.toFixed(1) ?? "–";
  byId("word-count").textContent = words.toLocaleString("en");
  const above = Math.round((grade ?? 0) - targetGrade);
  const verdict = byId("grade-verdict");
  verdict.hidden = !words;
  verdict.textContent = above > 0 ? `${plural(above, "grade")} above your readers` : "Right for your readers";
  verdict.classList.toggle("good", above <= 0);

  // That one paragraph is short says nothing of the whole.
  const ofParagraphs = analyses.flatMap((analysis) => analysis.warnings).filter(({ code }) => !code.startsWith("short_"));
  const notes = [...ofParagraphs, ...warnings].map(({ code, message }) =>
    code.endsWith("not_english") && words ? PARTLY_FOREIGN : message,
  );
  byId("warnings").replaceChildren(...Array.from(new Set(notes), (note) => element("li", {}, note)));
}
