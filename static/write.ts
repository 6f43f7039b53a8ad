/** The writer's page: a draft in this browser, or a document saved on the server. */
import { Draft } from "./editor/draft";
import { Editor } from "./editor/editor";
import { connectExports, connectOpen, connectSave } from "./editor/files";
import { SavedDocument } from "./editor/saved-document";
import { docFromText } from "./editor/text";
import { connectToolbar, onClick, replaceText } from "./editor/toolbar";
import type { Options } from "./editor/types";
import { Api, messageOf } from "./lib/api";
import { announce, byId, confirmed } from "./lib/dom";
import { Stored } from "./lib/storage";
import { connectRewriting, rewritingPlugins } from "./rewriting/controls";
import type { SentenceMarker } from "./rewriting/hard-sentences";

const api = new Api();
const keyPrefix = `plainer:${document.body.dataset.user}`;
const learning = byId<HTMLInputElement>("learning");
const grade = byId<HTMLSelectElement>("grade");
const quotes = byId<HTMLInputElement>("quotes");
const markSentences = byId<HTMLInputElement>("mark-sentences");
const storedOptions = new Stored<Options>(`${keyPrefix}:options`);
const options: Options = { ...chosenOptions(), ...storedOptions.read() };
const documentBar = document.getElementById("document");

function chosenOptions(): Options {
  return { grade: Number(grade.value), protectQuotes: quotes.checked, markSentences: markSentences.checked };
}

function showTrouble(error: unknown): void {
  byId("request-trouble").textContent = messageOf(error);
}

function connectOptions(editor: Editor, marker: SentenceMarker): void {
  grade.value = String(options.grade);
  quotes.checked = options.protectQuotes;
  markSentences.checked = Boolean(options.markSentences);
  for (const control of [grade, quotes, markSentences]) {
    control.addEventListener("change", () => {
      Object.assign(options, chosenOptions());
      storedOptions.write(options);
      if (control !== markSentences) editor.analyzer.restart();
      marker.refresh();
    });
  }
  learning.addEventListener("change", async () => {
    try {
      await api.call("PATCH", "/me", { learning: learning.checked });
      announce(learning.checked ? "Learning is on." : "Learning is off. Your sentences are not stored.");
    } catch (error) {
      learning.checked = !learning.checked;
      showTrouble(error);
    }
  });
}

function startEditor(text: Draft | SavedDocument): Editor {
  const outboxKey = `${keyPrefix}:outbox`;
  const isLearning = () => learning.checked;
  const isMarkdown = documentBar?.dataset.markdown !== undefined;
  const editor = new Editor({ api, doc: text.doc, options, outboxKey, isLearning, plugins: rewritingPlugins });
  text.follow(editor);
  connectToolbar(editor, () => text.original ?? text.doc);
  connectOptions(editor, connectRewriting({ editor, api, isMarkdown, isLearning }));
  connectOpen(api);
  onClick("always-keep", async () => {
    const term = byId("popover-word").textContent;
    editor.chooser.keep();
    await api.call("POST", "/glossary", { term, action: "keep" }).catch(showTrouble);
    editor.analyzer.restart();
  });
  return editor;
}

function startDraft(): void {
  const draft = new Draft(`${keyPrefix}:draft`, docFromText(byId("sample").textContent ?? ""));
  const editor = startEditor(draft);
  connectSave(api, draft);
  onClick("new", async () => {
    if (!(await confirmed("Clear the page for a new text? Undo brings this one back.", "Clear"))) return;
    replaceText(editor, docFromText(""));
    draft.original = null;
    editor.view.focus();
  });
}

async function startDocument(id: string): Promise<void> {
  const saved = await SavedDocument.load(api, id, keyPrefix);
  startEditor(saved);
  connectExports(api, id, saved, options);
}

const documentId = documentBar?.dataset.id;
if (documentId) startDocument(documentId).catch(showTrouble);
else startDraft();
