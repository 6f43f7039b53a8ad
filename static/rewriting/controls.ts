/** Every way of asking for a rewrite: the sidebar, the button in the margin, and F9. */
import type { EditorView } from "prosemirror-view";
import { onClick } from "../editor/toolbar";
import { byId, Timer } from "../lib/dom";
import { hardSentenceAt, hardSentencesPlugin, SentenceMarker } from "./hard-sentences";
import { underReviewPlugin } from "./outline";
import { Review, type RewritingSetup } from "./review";

const FOLLOW_MS = 150;

export const rewritingPlugins = [hardSentencesPlugin, underReviewPlugin];

function followCaret(view: EditorView): void {
  const { selection } = view.state;
  byId("rewrite").textContent = selection.empty ? "This sentence" : "Selection";
  const button = byId("rewrite-here");
  const hard = selection.empty ? hardSentenceAt(view.state, selection.head) : undefined;
  button.hidden = !hard;
  if (!hard) return;
  const top = view.coordsAtPos(selection.head).top - view.dom.getBoundingClientRect().top;
  button.style.setProperty("--y", `${top}px`);
  button.title = button.ariaLabel = `Rewrite this sentence, now grade ${Math.round(hard.grade)}`;
  byId("rewrite-here-grade").textContent = String(Math.round(hard.grade));
}

export function connectRewriting(setup: RewritingSetup): SentenceMarker {
  const { editor, api, isMarkdown } = setup;
  const { view } = editor;
  const review = new Review(setup);
  const start = (whole: boolean) => {
    const { doc, selection } = view.state;
    editor.chooser.close();
    void review.start(whole ? { from: 0, to: doc.content.size } : { from: selection.from, to: selection.to });
  };
  onClick("rewrite", () => start(false));
  onClick("rewrite-here", () => start(false));
  onClick("rewrite-all", () => start(true));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "F9" || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    start(event.shiftKey);
  });
  const follower = new Timer(() => followCaret(view));
  editor.onUpdate(() => follower.ensure(FOLLOW_MS));
  window.addEventListener("resize", () => follower.ensure(FOLLOW_MS));
  return new SentenceMarker(editor, api, isMarkdown);
}
