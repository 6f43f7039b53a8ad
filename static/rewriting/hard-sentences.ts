/** Marks the hard sentences. Only those near the screen are graded, since grading runs a neural model. */
import type { Node } from "prosemirror-model";
import { type EditorState, Plugin, PluginKey } from "prosemirror-state";
import { Decoration, DecorationSet } from "prosemirror-view";
import type { Editor } from "../editor/editor";
import type { Range } from "../editor/text";
import { ApiError, type Api, isPassing, messageOf } from "../lib/api";
import { byId, Timer } from "../lib/dom";
import { paragraphsIn, Passage } from "./passage";
import type { Grades } from "./types";

export type HardSentence = Range & { grade: number };

const PAUSE_MS = 700;
const RETRY_MS = 5000;
const AHEAD = 1000; // characters beyond the screen
const key = new PluginKey<DecorationSet>("hard-sentences");

/** A grade that rounds to the readers' own is right for them. */
export function isAbove(grade: number, readers: number): boolean {
  return Math.round(grade) > readers;
}

export const hardSentencesPlugin = new Plugin<DecorationSet>({
  key,
  state: {
    init: () => DecorationSet.empty,
    apply(transaction, previous) {
      const hard: HardSentence[] | undefined = transaction.getMeta(key);
      if (!hard) return previous.map(transaction.mapping, transaction.doc);
      const attributes = { nodeName: "span", class: "hard-sentence" };
      const marks = hard.map(({ from, to, grade }) => Decoration.inline(from, to, attributes, { grade }));
      return DecorationSet.create(transaction.doc, marks);
    },
  },
  props: { decorations: (state) => key.getState(state) },
});

export function hardSentenceAt(state: EditorState, position: number): HardSentence | undefined {
  const [mark] = key.getState(state)!.find(position, position);
  return mark && { from: mark.from, to: mark.to, grade: mark.spec.grade };
}

export class SentenceMarker {
  private latest?: { text: string; grades: Grades };
  private asking = false;
  private readonly timer = new Timer(() => void this.update());

  constructor(
    private readonly editor: Editor,
    private readonly api: Api,
    private readonly isMarkdown: boolean,
  ) {
    editor.onEdit((transaction) => this.timer.start(transaction.getMeta("choice") ? 0 : PAUSE_MS));
    for (const name of ["scroll", "resize"]) {
      window.addEventListener(name, () => this.timer.ensure(PAUSE_MS), { passive: true });
    }
    this.refresh();
  }

  refresh(): void {
    this.timer.start(0);
  }

  private async update(): Promise<void> {
    const { view, options } = this.editor;
    if (!options.markSentences) return this.show([]);
    if (this.asking || view.composing) return this.timer.start(PAUSE_MS);
    const { doc } = view.state;
    const passage = this.nearScreen(doc);
    try {
      this.asking = true;
      const { text, body } = passage;
      if (this.latest?.text !== text) this.latest = { text, grades: await this.api.call("POST", "/grade", body) };
      byId("sentences-note").textContent = "";
    } catch (error) {
      // That the server is out of reach is said once, above the text.
      byId("sentences-note").textContent = error instanceof ApiError && error.status ? messageOf(error) : "";
      return isPassing(error) ? this.timer.start(RETRY_MS) : undefined;
    } finally {
      this.asking = false;
    }
    if (view.state.doc !== doc || !options.markSentences) return; // the change has asked again
    const hard = this.latest.grades.sentences.filter(({ grade }) => isAbove(grade, options.grade));
    this.show(hard.map((sentence) => ({ ...passage.rangeOf(sentence), grade: sentence.grade })));
  }

  private nearScreen(doc: Node): Passage {
    const { from, to } = this.editor.visibleRange();
    const range = { from: Math.max(0, from - AHEAD), to: Math.min(doc.content.size, to + AHEAD) };
    return new Passage(paragraphsIn(doc, range), this.isMarkdown);
  }

  private show(hard: HardSentence[]): void {
    const { view } = this.editor;
    view.dispatch(view.state.tr.setMeta(key, hard));
  }
}
