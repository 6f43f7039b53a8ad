/** Opens the list for a span, and carries out what the writer picks. */
import { closeHistory } from "prosemirror-history";
import type { Transaction } from "prosemirror-state";
import type { EditorView } from "prosemirror-view";
import { messageOf } from "../lib/api";
import { announce, plural } from "../lib/dom";
import { Popover, type PopoverActions } from "./popover";
import { showPreview } from "./preview";
import { schema } from "./schema";
import { type Suggestions, wordOf } from "./suggestions";
import type { Range } from "./text";
import type { Tracker, Watch } from "./tracker";
import type { Candidate, Question, SuggestionList } from "./types";

interface Opened {
  range: Range;
  question: Question;
  watch: Watch;
  list?: SuggestionList;
}

const NO_SUBSTITUTE = "No simpler word fits here. You could keep it and explain it.";
const TOOLBAR_HEIGHT = 120;

export class Chooser implements PopoverActions {
  readonly popover = new Popover(this);
  private opened: Opened | null = null;

  constructor(
    private readonly view: EditorView,
    private readonly suggestions: Suggestions,
    private readonly tracker: Tracker,
    private readonly onSeen: (list: SuggestionList) => void,
  ) {}

  get range(): Range | undefined {
    return this.opened?.range;
  }

  async open(range: Range, question: Question, focus: boolean): Promise<void> {
    const opened: Opened = (this.opened = { range, question, watch: this.tracker.watch(range, question) });
    this.preview(null);
    this.popover.open(wordOf(question), this.anchorFor(range));
    if (focus) this.popover.focus();
    try {
      const list = this.suggestions.peek(question) ?? (await this.suggestions.get(question));
      if (this.opened !== opened) return; // closed, edited or moved on while we waited
      opened.list = list;
      opened.watch.listId = list.id;
      const count = list.candidates.length;
      this.popover.fill(list.candidates, count ? "" : NO_SUBSTITUTE, list.explanation?.text);
      if (count && !focus) announce(`${plural(count, "suggestion")}. Press the down arrow.`);
      this.onSeen(list);
    } catch (error) {
      if (this.opened === opened) this.popover.fill([], messageOf(error));
    }
  }

  close(): void {
    if (!this.opened) return;
    const hadFocus = this.popover.hasFocus;
    this.opened = null;
    this.popover.close();
    this.view.dispatch(showPreview(this.view.state, null));
    if (hadFocus) this.view.focus();
  }

  preview(candidate: Candidate | null): void {
    if (!this.opened) return;
    const shown = candidate ? { ...this.editRange(candidate), text: candidate.edit.text } : this.opened.range;
    this.view.dispatch(showPreview(this.view.state, shown));
  }

  accept(candidate: Candidate): void {
    if (!this.opened) return;
    const { range, question, watch } = this.opened;
    const { from, to } = this.editRange(candidate);
    const { text } = candidate.edit;
    const wider = Object.assign(this.tracker.watch({ from, to }, question), { listId: watch.listId });
    wider.accepted.set(text, candidate.text);
    if (wider !== watch) this.tracker.drop(watch);
    // A mended article is replaced apart, so that it and the word each keep their formatting.
    const lead = from < range.from ? Math.max(0, text.lastIndexOf(candidate.text)) : 0;
    const transaction = this.replace(this.view.state.tr, { from: lead ? range.from : from, to }, text.slice(lead));
    if (lead) this.replace(transaction, { from, to: range.from }, text.slice(0, lead));
    this.commit(transaction, `Replaced ${wordOf(question)} with ${candidate.text}.`);
  }

  own(text: string): void {
    if (!this.opened) return;
    const { range, question } = this.opened;
    this.commit(this.replace(this.view.state.tr, range, text), `Replaced ${wordOf(question)} with ${text}.`);
  }

  keep(): void {
    if (!this.opened) return;
    const { range, question } = this.opened;
    const transaction = this.view.state.tr.addMark(range.from, range.to, schema.marks.kept.create());
    this.commit(transaction, `Kept ${wordOf(question)}.`);
  }

  /** Explaining a word keeps it. */
  explain(): void {
    const explanation = this.opened?.list?.explanation;
    if (!this.opened || !explanation) return;
    const { range, question } = this.opened;
    const { from } = this.editRange(explanation);
    const kept = schema.marks.kept.create();
    const transaction = this.view.state.tr.insert(from, schema.text(explanation.edit.text, [kept]));
    this.commit(transaction.addMark(range.from, range.to, kept), `Explained ${wordOf(question)}.`);
  }

  private editRange({ edit }: Pick<Candidate, "edit">): Range {
    const { range, question } = this.opened!;
    const sentenceStart = range.from - question.start;
    return { from: sentenceStart + edit.start, to: sentenceStart + edit.end };
  }

  private replace(transaction: Transaction, { from, to }: Range, text: string): Transaction {
    const marks = schema.marks.kept.removeFromSet(transaction.doc.nodeAt(from)?.marks ?? []);
    return transaction.replaceWith(from, to, schema.text(text, marks));
  }

  /** One undo step, joined with neither the typing before it nor the typing after. */
  private commit(transaction: Transaction, message: string): void {
    this.close();
    this.view.dispatch(closeHistory(transaction).setMeta("choice", true));
    this.view.dispatch(closeHistory(this.view.state.tr));
    this.view.focus();
    announce(message);
  }

  /** Scroll the span into view first. On a phone the list covers the lower half. */
  private anchorFor({ from, to }: Range): { left: number; top: number; bottom: number } {
    const { top } = this.view.coordsAtPos(from);
    const lowest = innerHeight * (matchMedia("(max-width: 40rem)").matches ? 0.4 : 0.9);
    if (top < TOOLBAR_HEIGHT || top > lowest) window.scrollBy(0, top - innerHeight / 3);
    return { ...this.view.coordsAtPos(from), bottom: this.view.coordsAtPos(to, -1).bottom };
  }
}
