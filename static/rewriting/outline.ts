/** Shows which sentence the review is about. */
import { type EditorState, Plugin, PluginKey, type Transaction } from "prosemirror-state";
import { Decoration, DecorationSet } from "prosemirror-view";
import type { Range } from "../editor/text";

const key = new PluginKey<DecorationSet>("under-review");

export const underReviewPlugin = new Plugin<DecorationSet>({
  key,
  state: {
    init: () => DecorationSet.empty,
    apply: (transaction, previous) => transaction.getMeta(key) ?? previous.map(transaction.mapping, transaction.doc),
  },
  props: { decorations: (state) => key.getState(state) },
});

export function showUnderReview(state: EditorState, range?: Range): Transaction {
  const marks = range ? [Decoration.inline(range.from, range.to, { nodeName: "span", class: "under-review" })] : [];
  return state.tr.setMeta(key, DecorationSet.create(state.doc, marks));
}
