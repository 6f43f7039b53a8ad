/** The writer's page. */
import { Draft } from "./editor/draft";
import { Editor } from "./editor/editor";
import { docFromText } from "./editor/text";
import { connectToolbar, onClick, replaceText } from "./editor/toolbar";
import type { Options } from "./editor/types";
import { Api, messageOf } from "./lib/api";
import { announce, byId, confirmed } from "./lib/dom";
import { Stored } from "./lib/storage";

const api = new Api();
const keyPrefix = `plainer:${document.body.dataset.user}`;
const learning = byId<HTMLInputElement>("learning");
const grade = byId<HTMLSelectElement>("grade");
const quotes = byId<HTMLInputElement>("quotes");

const storedOptions = new Stored<Options>(`${keyPrefix}:options`);
const options = storedOptions.read() ?? { grade: Number(grade.value), protectQuotes: quotes.checked };
const draft = new Draft(`${keyPrefix}:draft`, docFromText(byId("sample").textContent ?? ""));
const editor = new Editor({
  api,
  doc: draft.doc,
  options,
  outboxKey: `${keyPrefix}:outbox`,
  isLearning: () => learning.checked,
});
draft.follow(editor);
connectToolbar(editor, () => draft.original ?? draft.doc);

grade.value = String(options.grade);
quotes.checked = options.protectQuotes;
for (const control of [grade, quotes]) {
  control.addEventListener("change", () => {
    Object.assign(options, { grade: Number(grade.value), protectQuotes: quotes.checked });
    storedOptions.write(options);
    editor.analyzer.restart();
  });
}

learning.addEventListener("change", async () => {
  try {
    await api.call("PATCH", "/me", { learning: learning.checked });
    announce(learning.checked ? "Learning is on." : "Learning is off. None of your text is stored.");
  } catch (error) {
    learning.checked = !learning.checked;
    byId("trouble").textContent = messageOf(error);
  }
});

onClick("new", async () => {
  if (!(await confirmed("Clear the page for a new text? Undo brings this one back.", "Clear"))) return;
  replaceText(editor, docFromText(""));
  draft.original = null;
  editor.view.focus();
});
