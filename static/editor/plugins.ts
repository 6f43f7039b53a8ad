/** Ordinary editing: history, keys and the clipboard. */
import { baseKeymap, chainCommands, newlineInCode, toggleMark } from "prosemirror-commands";
import { history, redo, undo } from "prosemirror-history";
import { keymap } from "prosemirror-keymap";
import { Fragment, Slice } from "prosemirror-model";
import { splitListItem } from "prosemirror-schema-list";
import { type Command, Plugin } from "prosemirror-state";
import { schema } from "./schema";
import { blocksFromText, inlineFromText } from "./text";
import { mendWordLists } from "./word-lists";

const lineBreak: Command = (state, dispatch) => {
  dispatch?.(state.tr.replaceSelectionWith(schema.nodes.hard_break.create()).scrollIntoView());
  return true;
};

const clipboard = new Plugin({
  props: {
    transformPastedHTML: mendWordLists,
    // ProseMirror would make a paragraph of every line, and so cut hard-wrapped sentences apart.
    clipboardTextParser(text) {
      const blocks = /[\r\n]/.test(text) ? blocksFromText(text) : inlineFromText(text);
      return Slice.maxOpen(Fragment.from(blocks));
    },
  },
});

export function editingPlugins(): Plugin[] {
  return [
    history({ depth: 500 }),
    keymap({
      "Mod-z": undo,
      "Mod-y": redo,
      "Shift-Mod-z": redo,
      "Mod-b": toggleMark(schema.marks.strong),
      "Mod-i": toggleMark(schema.marks.em),
      Enter: splitListItem(schema.nodes.list_item),
      "Shift-Enter": chainCommands(newlineInCode, lineBreak),
    }),
    keymap(baseKeymap),
    clipboard,
  ];
}
