/** A crowd worker's page. It needs no cookie and no storage: the server keeps the work. */
import { Editor } from "./editor/editor";
import { docFromText, plainText } from "./editor/text";
import { connectToolbar, onClick, showInstructions } from "./editor/toolbar";
import { Api, messageOf } from "./lib/api";
import { Autosave } from "./lib/autosave";
import { byId, element, plural } from "./lib/dom";
import { Stored } from "./lib/storage";

interface HandOver {
  url: string;
  fields: Record<string, string> | null;
  code: string;
}

interface Place {
  key: string;
  text: string;
  comment: string;
  country: string;
  hand_over: HandOver | null;
}

const SAVE_MS = 500;
const HEARTBEAT_MS = 60_000;
const CODE_SHOWN_MS = 4000;

const task = byId("task");
const base = `/api/v1/tasks/${task.dataset.id}`;
const original = docFromText(task.textContent ?? "");
const comment = byId<HTMLTextAreaElement>("comment");
const country = byId<HTMLInputElement>("country");
const submit = byId<HTMLButtonElement>("submit");
const address = new URL(location.href);

function showTrouble(error: unknown): void {
  byId("request-trouble").textContent = error ? messageOf(error) : "";
}

function remember(name: string, value: string): void {
  address.searchParams.set(name, value);
  history.replaceState(null, "", address);
}

function startEditor(api: Api, text: string | null, key: string): Editor {
  const options = { grade: Number(task.dataset.grade), protectQuotes: false };
  const doc = text === null ? original : docFromText(text);
  const outboxKey = `plainer:task:${key.slice(0, 16)}:outbox`;
  const editor = new Editor({ api, doc, options, outboxKey, isLearning: () => Boolean(key) });
  connectToolbar(editor, () => original);
  return editor;
}

/** With `now` false the worker has come back, and chooses whether to send it again. */
function handOver({ url, fields, code }: HandOver, now: boolean): void {
  for (const node of document.querySelectorAll<HTMLElement>(".toolbar, .sidebar, .column > *")) node.hidden = true;
  byId("done").hidden = false;
  byId("done").focus();
  byId("code").textContent = code;
  byId("code-line").hidden = !code;
  if (fields) {
    const form = Object.assign(byId<HTMLFormElement>("hand-over"), { action: url, hidden: false });
    form.append(...Object.entries(fields).map(([name, value]) => element("input", { type: "hidden", name, value })));
    if (now) form.submit();
  } else if (url) {
    Object.assign(byId("return"), { href: url, hidden: false });
    if (now) window.setTimeout(() => location.assign(url), CODE_SHOWN_MS);
  }
}

function work(place: Place, query: Record<string, string>): void {
  const api = new Api(base, place.key);
  const editor = startEditor(api, place.text, place.key);
  // The worker may have typed while the task was starting.
  comment.value ||= place.comment;
  country.value ||= place.country;
  const current = () => ({ text: plainText(editor.view.state.doc), comment: comment.value, country: country.value });
  const autosave = new Autosave({ save, pauseMs: SAVE_MS, heartbeatMs: HEARTBEAT_MS });

  async function save(): Promise<void> {
    try {
      const { edits } = await api.call<{ edits: number }>("PUT", "/work", current());
      const needed = comment.value.trim() ? 0 : Number(task.dataset.leastEdits) - edits;
      submit.disabled = needed > 0;
      byId("submit-hint").textContent = needed > 0 ? `Make ${plural(needed, "more change")}, or say why in a comment.` : "";
      showTrouble(null);
    } catch (error) {
      showTrouble(error);
      throw error;
    }
  }

  editor.onEdit(() => autosave.changed());
  byId("finish").addEventListener("input", () => autosave.changed());
  void autosave.now();
  byId("finish").addEventListener("submit", async (event) => {
    event.preventDefault();
    editor.tracker.settle();
    try {
      if (!(await editor.outbox.flush())) throw new Error("Your work is not sent yet. Check your connection, and submit again.");
      const reply = await api.call<HandOver>("POST", "/submit", { ...current(), query });
      await autosave.stop();
      handOver(reply, true);
    } catch (error) {
      showTrouble(error);
      byId("submit-hint").textContent = messageOf(error);
    }
  });
}

async function start(): Promise<void> {
  if (task.dataset.freshId && !address.searchParams.has("worker")) {
    const known = new Stored<string>("plainer:worker");
    known.write(known.read() ?? task.dataset.freshId);
    remember("worker", known.read()!);
  }
  const query = Object.fromEntries(address.searchParams);
  const place = await new Api(base).call<Place>("POST", "/start", { query });
  document.getElementById("consent")?.remove();
  // On MTurk the worker has read them in the preview; elsewhere, only if there was a consent step.
  showInstructions(!query.assignmentId && !query.agreed && place.text === plainText(original));
  if (place.hand_over) handOver(place.hand_over, false);
  else work(place, query);
}

showInstructions(true);
if (task.dataset.preview) {
  startEditor(new Api(base), null, "");
} else if (document.getElementById("consent") && !address.searchParams.has("agreed")) {
  onClick("agree", () => {
    remember("agreed", "yes");
    start().catch(showTrouble);
  });
} else {
  start().catch(showTrouble);
}
