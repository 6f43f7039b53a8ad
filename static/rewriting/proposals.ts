/** The rewrites that await the writer. Each follows its sentence, and lapses while that reads otherwise. */
import { isHistoryTransaction } from "prosemirror-history";
import type { Node } from "prosemirror-model";
import type { Transaction } from "prosemirror-state";
import { changedRanges } from "../editor/highlights";
import type { Range } from "../editor/text";
import type { Draft, SentenceRewrite } from "./types";

export class Proposal {
  /** Best first. A withheld sentence has none. */
  readonly drafts: Draft[];
  chosen = 0;
  isOpen = true;

  constructor(
    public from: number,
    readonly sentence: SentenceRewrite,
    readonly target: number,
  ) {
    this.drafts = sentence.status === "rewritten" ? [sentence, ...sentence.alternatives] : [];
  }

  get to(): number {
    return this.from + this.sentence.source.length;
  }

  get draft(): Draft | undefined {
    return this.drafts[this.chosen];
  }

  standsIn(doc: Node): boolean {
    return this.to <= doc.content.size && doc.textBetween(this.from, this.to, "\n\n") === this.sentence.source;
  }
}

export class Proposals {
  private all: Proposal[] = [];

  /** In the order of the text. */
  get open(): Proposal[] {
    return this.all.filter(({ isOpen }) => isOpen);
  }

  add(proposal: Proposal): void {
    const others = this.all.filter(({ from, to }) => to <= proposal.from || proposal.to <= from);
    this.all = [...others, proposal].toSorted((a, b) => a.from - b.from);
  }

  remove(proposal: Proposal): void {
    this.all = this.all.filter((other) => other !== proposal);
  }

  clear(): void {
    this.all = [];
  }

  /** Undoing an accepted rewrite opens it again. */
  follow(transaction: Transaction): void {
    const isUndo = isHistoryTransaction(transaction);
    const changed = this.all.length ? changedRanges(transaction) : [];
    const isTouched = ({ from, to }: Range) => changed.some((range) => range.from <= to && from <= range.to);
    for (const proposal of this.all) {
      proposal.from = transaction.mapping.map(proposal.from, proposal.isOpen ? 1 : -1);
      if ((proposal.isOpen || isUndo) && isTouched(proposal)) proposal.isOpen = proposal.standsIn(transaction.doc);
    }
  }
}
