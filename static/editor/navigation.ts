/** Every way of getting to a list: a click, a selection, or a key. */
import type { Transaction } from "prosemirror-state";
import type { EditorView } from "prosemirror-view";
import { announce, Timer } from "../lib/dom";
import type { Chooser } from "./chooser";
import { findings } from "./highlights";
import { phraseAt, type Range } from "./text";
import type { Question } from "./types";

const SELECTION_PAUSE_MS = 350;
const MOST_WORDS = 6;

export class Navigation {
  /** Where the last list opened. Stepping goes on from here, and leaves the caret alone. */
  private place: number | null = null;
  private pointerIsDown = false;
  private readonly selected = new Timer(() => this.openSelection());

  constructor(
    private readonly view: EditorView,
    private readonly chooser: Chooser,
    private readonly questionFor: (range: Range) => Question,
  ) {
    view.setProps({ handleKeyDown: (_, event) => this.onEditorKey(event) });
    view.dom.addEventListener("click", (event) => this.onClick(event));
    document.addEventListener("keydown", (event) => this.onPageKey(event));
    document.addEventListener("pointerdown", ({ target }) => {
      this.pointerIsDown = true;
      if (!chooser.popover.root.contains(target as Node)) chooser.close();
    });
    for (const name of ["pointerup", "pointercancel"]) {
      document.addEventListener(name, () => (this.pointerIsDown = false));
    }
  }

  follow(transaction: Transaction): void {
    if (transaction.docChanged) {
      if (this.place !== null) this.place = transaction.mapping.map(this.place, -1);
      this.selected.stop();
      this.chooser.close();
    } else if (transaction.selectionSet) {
      const { from, to, empty } = transaction.selection;
      const open = this.chooser.range;
      if (open && open.from <= from && to <= open.to && empty) return;
      this.place = null;
      this.chooser.close();
      this.selected.start(SELECTION_PAUSE_MS);
    }
  }

  /** Open the next or the previous highlight, or the next of one word. */
  step(direction: 1 | -1, word?: string): void {
    const all = findings(this.view.state).filter(({ text }) => !word || text.toLowerCase() === word);
    const { head } = this.view.state.selection;
    const place = this.place ?? head - direction / 2;
    const found =
      direction > 0
        ? (all.find(({ from }) => from > place) ?? all[0])
        : (all.findLast(({ from }) => from < place) ?? all.at(-1));
    if (found) this.open(found, true);
    else announce("No hard words are highlighted.");
  }

  private open({ from, to }: Range, focus: boolean): void {
    this.selected.stop();
    this.place = from;
    void this.chooser.open({ from, to }, this.questionFor({ from, to }), focus);
  }

  private onClick({ target, detail }: MouseEvent): void {
    const mark = (target as HTMLElement).closest("mark.hard");
    if (!mark || detail > 1 || !getSelection()?.isCollapsed) return;
    const inside = this.view.posAtDOM(mark, 0);
    // A study's spans may nest. The innermost opens; the list of findings has the others.
    const around = findings(this.view.state, { from: inside, to: inside }).filter(({ to }) => inside < to);
    const [found] = around.toSorted((a, b) => a.to - a.from - (b.to - b.from));
    if (found) this.open(found, false);
  }

  private openSelection(): void {
    const { doc, selection } = this.view.state;
    if (selection.empty || !this.view.hasFocus() || this.view.composing) return;
    if (this.pointerIsDown) return this.selected.start(SELECTION_PAUSE_MS);
    const phrase = phraseAt(doc, selection, MOST_WORDS);
    if (phrase) this.open(phrase, false);
  }

  private onEditorKey(event: KeyboardEvent): boolean {
    const { state } = this.view;
    if ((event.ctrlKey || event.metaKey) && event.key === ".") {
      const highlight = state.selection.empty ? findings(state, state.selection)[0] : undefined;
      const range = highlight ?? phraseAt(state.doc, state.selection, MOST_WORDS);
      if (range) this.open(range, true);
      else announce("Put the caret in a word, or select a short phrase.");
      return true;
    }
    if (!this.chooser.range || event.shiftKey || event.altKey) return false;
    if (event.key === "Escape") this.chooser.close();
    else if (event.key === "ArrowDown" || event.key === "Tab") this.chooser.popover.focus();
    else return false;
    return true;
  }

  private onPageKey(event: KeyboardEvent): void {
    if (event.key !== "F8" || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    this.step(event.shiftKey ? -1 : 1);
  }
}
