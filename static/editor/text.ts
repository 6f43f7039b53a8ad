/** Between the document and plain text. One position in a block is one UTF-16 unit of its text. */
import type { Node } from "prosemirror-model";
import { schema } from "./schema";

export interface Range {
  from: number;
  to: number;
}

export interface Block {
  node: Node;
  start: number; // the position of its first character
}

/** The server reads this as "not prose". */
const FILLER = "\ufffc";
const CODE_OR_PARAGRAPH =
  /^(?:(?<![^])---\n[^]*?\n---$|[ \t]*(```|~~~)[^]*?(?:\n[ \t]*\1.*|(?![^])))|^(.*\S.*(?:\n(?![ \t]*(?:```|~~~)).*\S.*)*)/gm;

export function blocksFromText(text: string): Node[] {
  const matches = text.replace(/\r\n?/g, "\n").matchAll(CODE_OR_PARAGRAPH);
  return Array.from(matches, ([whole, , prose]) =>
    prose
      ? schema.nodes.paragraph.create(null, inlineFromText(prose))
      : schema.nodes.code_block.create(null, schema.text(whole)),
  );
}

export function inlineFromText(text: string): Node[] {
  return text
    .split(/(\n)/)
    .filter(Boolean)
    .map((part) => (part === "\n" ? schema.nodes.hard_break.create() : schema.text(part)));
}

export function docFromText(text: string): Node {
  return schema.nodes.doc.createAndFill(null, blocksFromText(text))!;
}

export function plainText(doc: Node): string {
  return doc.textBetween(0, doc.content.size, "\n\n");
}

const proseCache = new WeakMap<Node, string>();

/** A block's text as the server should read it, with inline code blanked. */
export function proseOf(block: Node): string {
  let prose = proseCache.get(block);
  if (prose === undefined) {
    const parts = block.children.map((child) =>
      schema.marks.code.isInSet(child.marks) ? FILLER.repeat(child.nodeSize) : (child.text ?? "\n"),
    );
    proseCache.set(block, (prose = parts.join("")));
  }
  return prose;
}

export function proseBlocks(doc: Node): Block[] {
  const blocks: Block[] = [];
  doc.descendants((node, position) => {
    if (node.isTextblock && !node.type.spec.code) blocks.push({ node, start: position + 1 });
    return !node.isTextblock;
  });
  return blocks;
}

export function countWords(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}

/** The words in a range, widened to whole words, or null if it is not a short phrase of prose. */
export function phraseAt(doc: Node, range: Range, mostWords: number): Range | null {
  const $from = doc.resolve(range.from);
  const block = $from.parent;
  if (!block.isTextblock || block.type.spec.code || range.to > $from.end() + 2) return null;
  const [first, last] = [$from.parentOffset, range.to - $from.start()];
  const words = Array.from(proseOf(block).matchAll(/[\p{L}\p{N}]+(?:[\p{M}\u00ad'’-]+[\p{L}\p{N}]+)*/gu))
    .map((match) => ({ from: match.index, to: match.index + match[0].length }))
    .filter((word) =>
      first === last ? word.from <= first && first <= word.to : word.from < last && first < word.to,
    );
  const [head, tail] = [words[0], words.at(-1)];
  if (!head || !tail || words.length > mostWords) return null;
  return { from: $from.start() + head.from, to: $from.start() + tail.to };
}
