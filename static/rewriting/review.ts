/** Asks for rewrites, and carries out what the writer decides. Nothing changes until they accept. */
import { closeHistory } from "prosemirror-history";
import { Mapping } from "prosemirror-transform";
import type { Editor } from "../editor/editor";
import type { Range } from "../editor/text";
import { type Api, messageOf } from "../lib/api";
import { announce, confirmed, plural } from "../lib/dom";
import { showUnderReview } from "./outline";
import { Panel, type PanelActions } from "./panel";
import { paragraphsIn, Passage } from "./passage";
import { Proposal, Proposals } from "./proposals";
import { reformat } from "./reformat";
import { rewrites } from "./requests";
import type { SentenceRewrite } from "./types";

export interface RewritingSetup {
  editor: Editor;
  api: Api;
  isMarkdown: boolean;
  isLearning(): boolean;
}

const TOOLBAR_HEIGHT = 70;
const GAP = 24;

function summary(sentences: SentenceRewrite[], grade: number): string {
  const [only] = sentences;
  if (!only) return "There is no sentence here. Put the caret in one, or select some.";
  if (sentences.length === 1) {
    return only.status === "unchanged" ? `At grade ${only.source_grade.toFixed(1)}, this sentence is easy enough.` : "";
  }
  const count = (status: string) => sentences.filter((sentence) => sentence.status === status).length;
  const counts = `${count("rewritten")} rewritten, ${count("withheld")} withheld, ${count("unchanged")} already at grade ${grade} or below`;
  return `${plural(sentences.length, "sentence")}: ${counts}.`;
}

export class Review implements PanelActions {
  private readonly panel = new Panel(this);
  private readonly proposals = new Proposals();
  private current?: Proposal;
  private run?: { stopper: AbortController; edits: Mapping };

  constructor(private readonly setup: RewritingSetup) {
    setup.editor.onEdit((transaction) => {
      this.run?.edits.appendMapping(transaction.mapping);
      this.proposals.follow(transaction);
      if (!this.panel.root.hidden) queueMicrotask(() => this.show(this.current, false));
    });
  }

  /** A caret stands for its sentence. */
  async start(range: Range): Promise<void> {
    const { editor, api, isMarkdown, isLearning } = this.setup;
    this.panel.open();
    const waiting = range.from === range.to && this.proposals.open.find((p) => p.from <= range.from && range.to <= p.to);
    if (waiting) return this.show(waiting);
    if (this.run) return announce("A rewrite is running. Stop it first, or wait.");
    const run = (this.run = { stopper: new AbortController(), edits: new Mapping() });
    const { grade } = editor.options;
    const passage = new Passage(paragraphsIn(editor.view.state.doc, range), isMarkdown);
    const order = { passage, range, grade, mayStore: isLearning(), signal: run.stopper.signal };
    const seen: SentenceRewrite[] = [];
    let isFirst = true;
    this.panel.showProgress(null);
    this.panel.say("Rewriting…");
    try {
      for await (const { share, ready } of rewrites(api, order)) {
        if (this.run !== run) return;
        seen.push(...ready.map(({ sentence }) => sentence));
        const added = ready
          .map(({ from, sentence }) => new Proposal(run.edits.map(from), sentence, grade))
          .filter((proposal) => proposal.sentence.status !== "unchanged" && proposal.standsIn(editor.view.state.doc));
        for (const proposal of added) this.proposals.add(proposal);
        this.panel.showProgress(share);
        this.panel.say(share === null ? "Waiting for the worker…" : "Rewriting…");
        this.show(isFirst && !this.panel.isEditing ? (added[0] ?? this.current) : this.current, this.panel.hasFocus);
        isFirst &&= !added.length;
      }
      if (this.run === run) this.finish(summary(seen, grade));
    } catch (error) {
      if (this.run === run) this.finish(messageOf(error));
    }
  }

  accept(text: string): void {
    const proposal = this.current;
    const { view, tracker } = this.setup.editor;
    if (!proposal?.standsIn(view.state.doc)) return;
    const { from, to } = proposal;
    proposal.isOpen = false;
    tracker.release({ from, to }); // the model's words are not the writer's own wording
    const content = reformat(view.state.doc.slice(from, to).content, text);
    // One undo step, joined with neither the typing before it nor the typing after.
    view.dispatch(closeHistory(view.state.tr.replaceWith(from, to, content)).setMeta("choice", true));
    view.dispatch(closeHistory(view.state.tr));
    this.moveOn("Accepted.");
  }

  dismiss(): void {
    if (!this.current) return;
    this.proposals.remove(this.current);
    this.moveOn("Dismissed.");
  }

  step(direction: 1 | -1): void {
    const { open } = this.proposals;
    this.show(open.at((open.indexOf(this.current!) + direction) % open.length));
  }

  stop(): void {
    this.run?.stopper.abort();
    this.finish("Stopped.");
  }

  async close(): Promise<void> {
    const { length } = this.proposals.open;
    if (length > 1 && !(await confirmed(`Dismiss the ${length} rewrites that are left?`, "Dismiss"))) return;
    this.stop();
    this.proposals.clear();
    this.show(undefined);
    this.panel.close();
    this.setup.editor.view.focus();
  }

  private finish(message: string): void {
    this.run = undefined;
    this.panel.showProgress();
    this.panel.say(message);
  }

  private moveOn(message: string): void {
    announce(message);
    this.show(this.current);
    if (!this.current && !this.run) void this.close();
  }

  /** If the wanted one is no longer open, the next in the text is shown. */
  private show(wanted: Proposal | undefined, mayScroll = true): void {
    const { view } = this.setup.editor;
    const { open } = this.proposals;
    const proposal = open.find(({ from }) => from >= (wanted?.from ?? 0)) ?? open[0];
    const isNew = proposal !== this.current;
    this.current = proposal;
    this.panel.show(proposal, open);
    if (!isNew) return;
    view.dispatch(showUnderReview(view.state, proposal));
    if (proposal && mayScroll) this.reveal(proposal);
  }

  private reveal({ from, to }: Range): void {
    const { view } = this.setup.editor;
    const { top } = view.coordsAtPos(from);
    const isCovered = view.coordsAtPos(to, -1).bottom + GAP > this.panel.root.getBoundingClientRect().top;
    if (top < TOOLBAR_HEIGHT || isCovered) window.scrollBy(0, top - TOOLBAR_HEIGHT - innerHeight / 8);
  }
}
