/**
 * Works out what a writer chose, from what now stands where a hard word stood. Reading the
 * result, not the gestures, makes undo, redo, typing over and correcting all one case.
 */
import { isHistoryTransaction } from "prosemirror-history";
import type { Node } from "prosemirror-model";
import type { Transaction } from "prosemirror-state";
import { Timer } from "../lib/dom";
import type { Verdict } from "./outbox";
import { schema } from "./schema";
import { wordOf } from "./suggestions";
import { countWords, type Range } from "./text";
import type { Question } from "./types";

export interface Watch extends Range {
  original: string;
  question: Question;
  listId?: string;
  /** The text that accepting a candidate put here, to that candidate. */
  accepted: Map<string, string>;
  typing: boolean;
  reported: string;
}

const SETTLE_MS = 2000;
const MOST_WORDS = 6; // more is a rewrite, not a substitute
const MOST_WATCHES = 300;
const ARTICLE = /^an?\s+/i;
const NO_VOTE: Verdict = { action: "undo" };

export class Tracker {
  private watches: Watch[] = [];
  private readonly timer = new Timer(() => this.settle());

  constructor(
    private doc: Node,
    private readonly report: (verdict: Verdict, watch: Watch) => void,
  ) {
    window.addEventListener("pagehide", () => this.settle());
  }

  watch({ from, to }: Range, question: Question): Watch {
    const original = this.doc.textBetween(from, to);
    let watch = this.watches.find((w) => w.from === from && w.to === to && w.original === original);
    if (!watch) {
      const reported = JSON.stringify(NO_VOTE);
      watch = { from, to, original, question, accepted: new Map(), typing: false, reported };
      this.watches = [...this.watches.slice(-MOST_WATCHES), watch];
    }
    return watch;
  }

  isWatching({ from, to }: Range): boolean {
    return this.watches.some((watch) => watch.from <= from && to <= watch.to);
  }

  drop(watch: Watch): void {
    this.watches = this.watches.filter((other) => other !== watch);
  }

  /** The votes so far stand, but what comes to stand in this range next is not one. */
  release({ from, to }: Range): void {
    for (const watch of this.watches.filter((each) => each.from <= to && from <= each.to)) {
      this.tell(watch, this.verdict(watch));
      this.drop(watch);
    }
  }

  /** Before kept words are highlighted again, which is not the writer undoing them. */
  forgetKept(): void {
    this.watches = this.watches.filter((watch) => this.verdict(watch).action !== "keep");
  }

  /** The writer threw their changes away, so their votes go too. */
  cancelAll(): void {
    for (const watch of this.watches) this.tell(watch, NO_VOTE);
    this.watches = [];
  }

  follow(transaction: Transaction): void {
    const byHand = !isHistoryTransaction(transaction) && !transaction.getMeta("choice");
    transaction.steps.forEach((step, index) => {
      const after = transaction.docs[index + 1] ?? transaction.doc;
      step.getMap().forEach((from, to, newFrom, newTo) => {
        const inserted = after.textBetween(newFrom, Math.min(newTo, newFrom + 1));
        const change = { from, to, size: newTo - newFrom, isLetter: /\p{L}/u.test(inserted) };
        this.watches = this.watches.filter((watch) => {
          if (move(watch, change, byHand)) return true;
          this.tell(watch, this.verdict(watch)); // the text around it went too: its vote stands
          return false;
        });
      });
      this.doc = after;
    });
    const { head } = transaction.selection;
    const left = this.watches.filter((w) => w.typing && (head < w.from || head > w.to));
    for (const watch of left) watch.typing = false;
    if (transaction.docChanged || left.length) {
      this.timer.start(this.watches.some((watch) => watch.typing) ? SETTLE_MS : 0);
    }
  }

  settle(): void {
    for (const watch of this.watches) this.tell(watch, this.verdict(watch));
  }

  private verdict(watch: Watch): Verdict {
    const now = this.doc.textBetween(watch.from, watch.to, "\n");
    const accepted = watch.accepted.get(now);
    if (accepted) return { action: "accept", text: accepted };
    const text = now.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
    if (text === watch.original || now === watch.original) {
      return this.doc.rangeHasMark(watch.from, watch.to, schema.marks.kept) ? { action: "keep" } : NO_VOTE;
    }
    // An article that an accepted suggestion mended is not part of the writer's wording.
    const mended = ARTICLE.test(watch.original) && !ARTICLE.test(wordOf(watch.question));
    const own = mended ? text.replace(ARTICLE, "") : text;
    return own && countWords(own) <= MOST_WORDS ? { action: "own", text: own } : NO_VOTE;
  }

  private tell(watch: Watch, verdict: Verdict): void {
    const said = JSON.stringify(verdict);
    if (said === watch.reported) return;
    watch.reported = said;
    this.report(verdict, watch);
  }
}

/** Carry a watch through one change. False if the change cut across its edge. */
function move(watch: Watch, change: Range & { size: number; isLetter: boolean }, byHand: boolean): boolean {
  const growth = change.size - (change.to - change.from);
  const inside = watch.from <= change.from && change.to <= watch.to;
  const atEdge = change.from === change.to && (change.from === watch.from || change.to === watch.to);
  // At an edge, a space begins the next word, unless the writer is typing this replacement.
  const continues = watch.typing || watch.from === watch.to || (change.isLetter && change.to === watch.to);
  if (inside && (!atEdge || continues)) {
    watch.to += growth;
    watch.typing = byHand;
  } else if (change.to <= watch.from) {
    watch.from += growth;
    watch.to += growth;
  } else if (change.from < watch.to) {
    return false;
  }
  return true;
}
