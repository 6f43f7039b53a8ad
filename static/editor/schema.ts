import { type MarkSpec, Schema } from "prosemirror-model";
import { marks, nodes } from "prosemirror-schema-basic";
import { bulletList, listItem, orderedList } from "prosemirror-schema-list";

const SAFE_LINK = /^(https?:|mailto:|tel:|#)/i;

const link: MarkSpec = {
  attrs: { href: { validate: "string" } },
  inclusive: false,
  parseDOM: [
    {
      tag: "a[href]",
      getAttrs(dom) {
        const href = dom.getAttribute("href")?.trim() ?? "";
        return SAFE_LINK.test(href) && { href };
      },
    },
  ],
  toDOM: ({ attrs }) => ["a", SAFE_LINK.test(attrs.href) ? { href: attrs.href } : {}, 0],
};

/** On a word that the writer chose to keep. As a mark it moves, undoes and saves with the text. */
const kept: MarkSpec = { inclusive: false, toDOM: () => ["span", { class: "kept" }, 0] };

export const schema = new Schema({
  nodes: {
    doc: nodes.doc,
    paragraph: { ...nodes.paragraph, parseDOM: [{ tag: "p" }, { tag: "td" }, { tag: "th" }] },
    heading: nodes.heading,
    blockquote: nodes.blockquote,
    code_block: nodes.code_block,
    ordered_list: { ...orderedList, content: "list_item+", group: "block" },
    bullet_list: { ...bulletList, content: "list_item+", group: "block" },
    list_item: { ...listItem, content: "paragraph block*" },
    text: nodes.text,
    hard_break: { ...nodes.hard_break, leafText: () => "\n", linebreakReplacement: true },
  },
  marks: { link, em: marks.em, strong: marks.strong, code: marks.code, kept },
});
