/** Par4Sim's controls: undo, redo, reload, highlight again, the original, and instructions. */
import { closeHistory, redo, redoDepth, undo, undoDepth } from "prosemirror-history";
import type { Node } from "prosemirror-model";
import { announce, byId, confirmed, Timer } from "../lib/dom";
import { markChanges } from "./changes";
import type { Editor } from "./editor";
import { schema } from "./schema";
import { plainText } from "./text";

const CHANGES_PAUSE_MS = 300;

export function onClick(id: string, action: () => unknown): void {
  byId(id).addEventListener("click", () => void action());
}

export function showInstructions(shown: boolean): void {
  byId("instructions").hidden = !shown;
  byId("show-instructions").setAttribute("aria-expanded", String(shown));
}

/** One undo step, so that even a reload can be taken back. */
export function replaceText({ view }: Editor, doc: Node): void {
  const transaction = view.state.tr.replaceWith(0, view.state.doc.content.size, doc.content);
  view.dispatch(closeHistory(transaction).setMeta("choice", true));
  view.dispatch(closeHistory(view.state.tr));
}

export function connectToolbar(editor: Editor, original: () => Node): void {
  const { view } = editor;
  const panel = byId("original");
  const drawChanges = () => {
    if (panel.hidden) return;
    byId("changes").replaceChildren(...markChanges(plainText(original()), plainText(view.state.doc)));
  };
  const changes = new Timer(drawChanges);
  // aria-disabled, because a button that is really disabled would drop the keyboard's focus.
  const drawHistory = () => {
    byId("undo").setAttribute("aria-disabled", String(!undoDepth(view.state)));
    byId("redo").setAttribute("aria-disabled", String(!redoDepth(view.state)));
  };
  drawHistory();
  editor.onEdit(() => {
    drawHistory();
    changes.start(CHANGES_PAUSE_MS);
  });

  onClick("undo", () => undo(view.state, view.dispatch) && announce("Undone."));
  onClick("redo", () => redo(view.state, view.dispatch) && announce("Redone."));
  onClick("next", () => editor.nextFinding());
  onClick("reload", async () => {
    if (!(await confirmed("Go back to the original text? This removes your changes.", "Reload"))) return;
    editor.tracker.cancelAll();
    replaceText(editor, original());
    announce("The original text is back.");
  });
  onClick("highlight", () => {
    editor.tracker.forgetKept();
    view.dispatch(view.state.tr.removeMark(0, view.state.doc.content.size, schema.marks.kept));
    editor.analyzer.restart();
    announce("Highlighting again, kept words too.");
  });
  onClick("show-original", () => {
    panel.hidden = !panel.hidden;
    byId("show-original").setAttribute("aria-expanded", String(!panel.hidden));
    drawChanges();
  });
  onClick("show-instructions", () => {
    showInstructions(Boolean(byId("instructions").hidden));
    if (!byId("instructions").hidden) window.scrollTo(0, 0);
  });
}
