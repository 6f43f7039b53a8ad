/** Some paragraphs as one text for the server, and the way back to positions in the document. */
import type { Node } from "prosemirror-model";
import { schema } from "../editor/schema";
import type { Block, Range } from "../editor/text";
import type { Span } from "../editor/types";

const BREAK = "\n\n";
const FIXED_MARKS = [schema.marks.link, schema.marks.code, schema.marks.kept];
const MARKDOWN_BOLD = /\*\*\w/;

/** The paragraphs that a range touches. Headings and code are not running text. */
export function paragraphsIn(doc: Node, { from, to }: Range): Block[] {
  const blocks: Block[] = [];
  doc.nodesBetween(from, to, (node, position) => {
    if (node.type === schema.nodes.paragraph && node.textContent.trim()) blocks.push({ node, start: position + 1 });
    return !node.isTextblock;
  });
  return blocks;
}

export class Passage {
  readonly text: string;
  private readonly offsets: number[] = [];

  constructor(
    readonly blocks: Block[],
    private readonly isMarkdown: boolean,
  ) {
    this.text = blocks.map(({ node }) => node.textBetween(0, node.content.size)).join(BREAK);
    let offset = 0;
    for (const { node } of blocks) {
      this.offsets.push(offset);
      offset += node.content.size + BREAK.length;
    }
  }

  /** What every request about it holds. */
  get body(): object {
    const markdown = this.isMarkdown || MARKDOWN_BOLD.test(this.text);
    return { text: this.text, format: markdown ? "markdown" : "text", offsets: "utf16" };
  }

  /** Links, code and kept words, which a rewrite must not touch. */
  get keep(): Span[] {
    const spans: Span[] = [];
    this.blocks.forEach(({ node }, index) =>
      node.forEach((child, offset) => {
        const start = this.offsets[index]! + offset;
        if (FIXED_MARKS.some((type) => type.isInSet(child.marks))) spans.push({ start, end: start + child.nodeSize });
      }),
    );
    return spans;
  }

  rangeOf({ start, end }: Span): Range {
    const index = this.offsets.findLastIndex((offset) => offset <= start);
    const shift = this.blocks[index]!.start - this.offsets[index]!;
    return { from: start + shift, to: end + shift };
  }

  spanOf({ from, to }: Range): Span {
    const offsetOf = (position: number) => {
      const index = this.blocks.findLastIndex(({ start }) => start <= position);
      const block = this.blocks[index];
      return block ? this.offsets[index]! + Math.min(position - block.start, block.node.content.size) : 0;
    };
    return { start: offsetOf(from), end: offsetOf(to) };
  }

  /** In pieces of whole paragraphs, each about so many characters long. */
  split(length: number): Passage[] {
    const pieces: Block[][] = [];
    this.blocks.forEach((block, index) => (pieces[Math.floor(this.offsets[index]! / length)] ??= []).push(block));
    return Object.values(pieces).map((blocks) => new Passage(blocks, this.isMarkdown));
  }
}
