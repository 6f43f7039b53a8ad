/** The editor: a ProseMirror view, joined to analysis, suggestions and the log of choices. */
import { isHistoryTransaction } from "prosemirror-history";
import type { Node } from "prosemirror-model";
import { EditorState, type Plugin, type Transaction } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import type { Api } from "../lib/api";
import { byId, Timer } from "../lib/dom";
import { Stored } from "../lib/storage";
import { Analyzer } from "./analyzer";
import { Chooser } from "./chooser";
import { FindingsList } from "./findings-list";
import { type Finding, findings, highlightsPlugin } from "./highlights";
import { Navigation } from "./navigation";
import { Outbox } from "./outbox";
import { editingPlugins } from "./plugins";
import { previewPlugin } from "./preview";
import { ReadabilityPanel } from "./readability";
import { Suggestions, wordOf } from "./suggestions";
import { proseBlocks, proseOf, type Range } from "./text";
import { Tracker } from "./tracker";
import type { Options, Question } from "./types";

export interface EditorSetup {
  api: Api;
  doc: Node;
  options: Options;
  /** Where unsent choices wait. */
  outboxKey: string;
  isLearning(): boolean;
  plugins?: Plugin[];
}

const SIDEBAR_MS = 80;
const SCROLL_PAUSE_MS = 200;
const MOST_PREFETCHES = 40;

export class Editor {
  readonly view: EditorView;
  readonly options: Options;
  readonly analyzer: Analyzer;
  readonly tracker: Tracker;
  readonly outbox: Outbox;
  readonly chooser: Chooser;
  private readonly suggestions: Suggestions;
  private readonly navigation: Navigation;
  private readonly findingsList: FindingsList;
  private readonly readability: ReadabilityPanel;
  private readonly listeners: ((transaction: Transaction) => void)[] = [];
  private readonly sidebar = new Timer(() => this.drawSidebar());
  private readonly prefetcher = new Timer(() => this.prefetch());

  constructor({ api, doc, options, outboxKey, isLearning, plugins = [] }: EditorSetup) {
    this.options = options;
    this.view = new EditorView(byId("editor"), {
      state: EditorState.create({ doc, plugins: [...editingPlugins(), ...plugins, highlightsPlugin, previewPlugin] }),
      attributes: {
        role: "textbox",
        "aria-multiline": "true",
        "aria-label": "Your text",
        "aria-describedby": "editor-hint",
        spellcheck: "false", // some browsers send the text away to check it
      },
      dispatchTransaction: (transaction) => this.dispatch(transaction),
    });
    this.suggestions = new Suggestions(api, () => this.sidebar.ensure(SIDEBAR_MS));
    this.outbox = new Outbox(api, new Stored(outboxKey), (question) => {
      this.suggestions.forget(wordOf(question));
      this.prefetcher.start(0);
    });
    this.tracker = new Tracker(doc, (verdict, { question, listId }) => {
      if (isLearning()) this.outbox.post(verdict, question, listId ?? this.suggestions.peek(question)?.id);
    });
    this.chooser = new Chooser(this.view, this.suggestions, this.tracker, ({ id }) => {
      // A choice marks its list too, so losing this call loses no vote.
      if (isLearning()) api.call("POST", `/suggestions/${id}/seen`).catch(() => undefined);
    });
    this.analyzer = new Analyzer(this.view, api, options, () => this.visibleRange(), () => {
      this.sidebar.ensure(SIDEBAR_MS);
      this.prefetcher.ensure(0);
    });
    this.navigation = new Navigation(this.view, this.chooser, (range) => this.questionFor(range));
    this.readability = new ReadabilityPanel(api);
    this.findingsList = new FindingsList((word) => this.navigation.step(1, word));
    window.addEventListener("scroll", () => this.prefetcher.start(SCROLL_PAUSE_MS), { passive: true });
    this.analyzer.restart();
  }

  /** After every transaction, such as a move of the caret. */
  onUpdate(listener: (transaction: Transaction) => void): void {
    this.listeners.push(listener);
  }

  onEdit(listener: (transaction: Transaction) => void): void {
    this.onUpdate((transaction) => transaction.docChanged && listener(transaction));
  }

  nextFinding(): void {
    this.navigation.step(1);
  }

  private dispatch(transaction: Transaction): void {
    if (transaction.docChanged) this.watchTypedOver(transaction);
    this.view.updateState(this.view.state.apply(transaction));
    this.tracker.follow(transaction);
    this.navigation.follow(transaction);
    if (transaction.docChanged) {
      this.analyzer.noteEdit(transaction);
      byId("findings-panel").setAttribute("aria-busy", "true");
    }
    for (const listener of this.listeners) listener(transaction);
  }

  /** Typing over a highlight is a choice too, though no list was opened. */
  private watchTypedOver(transaction: Transaction): void {
    if (isHistoryTransaction(transaction) || transaction.getMeta("choice")) return;
    transaction.mapping.maps[0]?.forEach((from, to) => {
      for (const found of findings(this.view.state, { from, to })) {
        const within = found.from <= from && to <= found.to && from < found.to && to > found.from;
        if (within && !this.tracker.isWatching(found)) this.tracker.watch(found, this.questionFor(found));
      }
    });
  }

  /** Only the sentence is sent, so its list stays good while the rest of the paragraph changes. */
  private questionFor({ from, to }: Range): Question {
    const $from = this.view.state.doc.resolve(from);
    const [start, end] = [from - $from.start(), to - $from.start()];
    const prose = proseOf($from.parent);
    const sentence = this.analyzer.resultFor($from.parent)?.sentences.find((s) => s.start <= start && end <= s.end);
    const first = sentence?.start ?? 0;
    const text = prose.slice(first, sentence?.end);
    return { text, start: start - first, end: end - first, grade: this.options.grade, offsets: "utf16" };
  }

  visibleRange(): Range {
    const box = this.view.dom.getBoundingClientRect();
    const left = box.left + box.width / 2;
    const at = (top: number) => this.view.posAtCoords({ left, top })?.pos;
    const { size } = this.view.state.doc.content;
    const margin = 100; // characters, for the part-lines at each end
    const from = box.top >= 0 ? 0 : (at(1) ?? 0) - margin;
    const to = box.bottom <= innerHeight ? size : (at(innerHeight - 1) ?? size) + margin;
    return { from: Math.max(0, from), to: Math.min(size, to) };
  }

  private prefetch(): void {
    const { state } = this.view;
    const isCurrent = ({ from }: Finding) => this.analyzer.resultFor(state.doc.resolve(from).parent);
    const visible = findings(state, this.visibleRange()).filter(isCurrent).slice(0, MOST_PREFETCHES);
    void this.suggestions.prefetch(visible.map((found) => this.questionFor(found)));
  }

  private drawSidebar(): void {
    const results = proseBlocks(this.view.state.doc).map(({ node }) => this.analyzer.resultFor(node));
    const analyses = results.filter((result) => result !== undefined);
    const finished = analyses.length === results.length;
    // Figures for part of the text would flicker at every keystroke.
    if (finished) void this.readability.show(analyses, this.options.grade);
    const hintFor = (found: Finding) => this.suggestions.peek(this.questionFor(found))?.candidates[0]?.text ?? "";
    this.findingsList.show(findings(this.view.state), hintFor, finished);
    byId("findings-panel").setAttribute("aria-busy", String(!finished));
    byId("trouble").textContent = this.analyzer.trouble;
  }
}
