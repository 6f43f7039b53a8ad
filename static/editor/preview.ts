/** Marks the span whose list is open, and shows a suggestion in its place without editing. */
import { type EditorState, Plugin, PluginKey, type Transaction } from "prosemirror-state";
import { Decoration, DecorationSet } from "prosemirror-view";
import { element } from "../lib/dom";
import type { Range } from "./text";

export type Preview = Range & { text?: string };

const key = new PluginKey<DecorationSet>("preview");

function decorate({ from, to, text }: Preview): Decoration[] {
  if (text === undefined) return [Decoration.inline(from, to, { class: "current" })];
  return [
    Decoration.widget(from, () => element("span", { class: "preview" }, text), { key: text, side: 1 }),
    Decoration.inline(from, to, { class: "previewed" }),
  ];
}

export const previewPlugin = new Plugin<DecorationSet>({
  key,
  state: {
    init: () => DecorationSet.empty,
    apply(transaction, previous) {
      const preview: Preview | null | undefined = transaction.getMeta(key);
      if (preview) return DecorationSet.create(transaction.doc, decorate(preview));
      return preview === null || transaction.docChanged ? DecorationSet.empty : previous;
    },
  },
  props: { decorations: (state) => key.getState(state) },
});

export function showPreview(state: EditorState, preview: Preview | null): Transaction {
  return state.tr.setMeta(key, preview);
}
