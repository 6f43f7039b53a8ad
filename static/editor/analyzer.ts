/**
 * Sends changed paragraphs to the server. Replies are filed under the text that they describe,
 * so a late one can only ever land on a paragraph that still reads the same.
 */
import type { Node } from "prosemirror-model";
import type { Transaction } from "prosemirror-state";
import type { EditorView } from "prosemirror-view";
import { type Api, isPassing, messageOf } from "../lib/api";
import { Timer } from "../lib/dom";
import { type Analysed, changedRanges, showHighlights } from "./highlights";
import { type Block, proseBlocks, proseOf, type Range } from "./text";
import type { Analysis, Options } from "./types";

const TYPING_PAUSE_MS = 300;
const REDRAW_MS = 40;
const RETRY_MS = 4000;
const AT_ONCE = 2;
const SPARE_RESULTS = 200;

function emptyAnalysis(...warnings: Analysis["warnings"]): Analysis {
  const readability = { words: 0, sentences: 0, syllables: 0, polysyllables: 0 };
  return { highlights: [], sentences: [], readability, warnings };
}

export class Analyzer {
  /** Why analysis has stopped for now, if it has. */
  trouble: string | null = null;
  private results = new Map<string, Analysis>();
  private asked = new Set<string>();
  private drawn = new WeakSet<Node>();
  private wanted: string[] = [];
  private readonly timer = new Timer(() => this.update());

  constructor(
    private readonly view: EditorView,
    private readonly api: Api,
    private readonly options: Options,
    private readonly visibleRange: () => Range,
    private readonly onUpdate: () => void,
  ) {
    window.addEventListener("online", () => this.timer.start(0));
  }

  resultFor(block: Node): Analysis | undefined {
    return this.results.get(proseOf(block));
  }

  /** Forget every result, as when the grade changes. */
  restart(): void {
    this.results = new Map();
    this.asked = new Set();
    this.drawn = new WeakSet();
    this.timer.start(0);
  }

  noteEdit(transaction: Transaction): void {
    const { doc } = transaction;
    // Undo can bring back a paragraph that was drawn before, without its highlights.
    for (const { from, to } of changedRanges(transaction)) {
      doc.nodesBetween(from, to, (node) => void this.drawn.delete(node));
    }
    this.wanted = [];
    const typed = transaction.docChanged && !transaction.getMeta("paste") && !transaction.getMeta("choice");
    this.timer.start(typed ? TYPING_PAUSE_MS : 0);
  }

  private update(): void {
    if (this.view.composing) return this.timer.start(TYPING_PAUSE_MS);
    const blocks = proseBlocks(this.view.state.doc);
    const ready: Analysed[] = [];
    const missing: Block[] = [];
    for (const block of blocks.filter(({ node }) => !this.drawn.has(node))) {
      const prose = proseOf(block.node);
      if (!/\S/.test(prose)) this.results.set(prose, emptyAnalysis());
      const analysis = this.results.get(prose);
      if (analysis) ready.push({ ...block, analysis });
      else missing.push(block);
    }
    for (const { node } of ready) this.drawn.add(node);
    if (ready.length) this.view.dispatch(showHighlights(this.view.state, ready));

    const top = missing.length > AT_ONCE ? this.visibleRange().from : 0;
    const isAbove = (block: Block) => Number(block.start + block.node.nodeSize < top);
    this.wanted = missing.toSorted((a, b) => isAbove(a) - isAbove(b)).map(({ node }) => proseOf(node));
    this.askForMore();
    this.dropOldResults(blocks);
    this.onUpdate();
  }

  private askForMore(): void {
    while (this.asked.size < AT_ONCE && this.wanted.length) {
      const prose = this.wanted.shift()!;
      if (!this.asked.has(prose) && !this.results.has(prose)) void this.ask(prose);
    }
  }

  private async ask(text: string): Promise<void> {
    // Held here, so that a reply from before a restart goes into the discarded map.
    const { results, asked } = this;
    const { grade, protectQuotes } = this.options;
    asked.add(text);
    try {
      const body = { text, grade, protect_quotes: protectQuotes, offsets: "utf16" };
      results.set(text, await this.api.call<Analysis>("POST", "/analyze", body));
      this.trouble = null;
    } catch (error) {
      if (isPassing(error)) {
        this.trouble = messageOf(error);
        this.wanted = [];
        this.timer.start(RETRY_MS);
        return this.onUpdate();
      }
      results.set(text, emptyAnalysis({ code: "refused", message: messageOf(error) }));
    } finally {
      asked.delete(text);
    }
    this.askForMore();
    this.timer.ensure(this.wanted.length ? TYPING_PAUSE_MS : REDRAW_MS);
  }

  private dropOldResults(blocks: Block[]): void {
    if (this.results.size <= blocks.length + SPARE_RESULTS) return;
    const current = new Set(blocks.map(({ node }) => proseOf(node)));
    for (const prose of this.results.keys()) if (!current.has(prose)) this.results.delete(prose);
  }
}
