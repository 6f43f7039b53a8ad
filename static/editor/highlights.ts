/** The highlights on screen. They move with the text, and go when their own words change. */
import { type EditorState, Plugin, PluginKey, type Transaction } from "prosemirror-state";
import { Decoration, DecorationSet } from "prosemirror-view";
import { schema } from "./schema";
import type { Block, Range } from "./text";
import type { Analysis } from "./types";

export interface Finding extends Range {
  text: string;
  veryHard: boolean;
}

export type Analysed = Block & { analysis: Analysis };

const VERY_HARD = 0.55;
const key = new PluginKey<DecorationSet>("highlights");

function decorate({ node, start, analysis }: Analysed): Decoration[] {
  return analysis.highlights
    .filter((found) => !node.rangeHasMark(found.start, found.end, schema.marks.kept))
    .map((found) => {
      const veryHard = found.score >= VERY_HARD;
      const attributes = { nodeName: "mark", class: veryHard ? "hard very" : "hard" };
      const spec = { text: found.text, veryHard };
      return Decoration.inline(start + found.start, start + found.end, attributes, spec);
    });
}

/** The stretches of the new document that a transaction wrote. */
export function changedRanges(transaction: Transaction): Range[] {
  const ranges: Range[] = [];
  transaction.mapping.maps.forEach((map, index) => {
    const later = transaction.mapping.slice(index + 1);
    map.forEach((_oldFrom, _oldTo, from, to) => {
      ranges.push({ from: later.map(from, -1), to: later.map(to, 1) });
    });
  });
  return ranges;
}

export const highlightsPlugin = new Plugin<DecorationSet>({
  key,
  state: {
    init: () => DecorationSet.empty,
    apply(transaction, previous) {
      const { doc } = transaction;
      let set = previous.map(transaction.mapping, doc);
      for (const { from, to } of changedRanges(transaction)) {
        const altered = (d: Decoration) => doc.textBetween(d.from, d.to) !== d.spec.text;
        set = set.remove(set.find(from, to).filter(altered));
      }
      const blocks: Analysed[] | undefined = transaction.getMeta(key);
      if (!blocks) return set;
      const old = blocks.flatMap(({ node, start }) => set.find(start, start + node.content.size));
      return set.remove(old).add(doc, blocks.flatMap(decorate));
    },
  },
  props: { decorations: (state) => key.getState(state) },
});

export function showHighlights(state: EditorState, blocks: Analysed[]): Transaction {
  return state.tr.setMeta(key, blocks);
}

/** In document order. With a range, only those that touch it. */
export function findings(state: EditorState, range?: Range): Finding[] {
  const found = key.getState(state)!.find(range?.from, range?.to);
  return found.map(({ from, to, spec }): Finding => ({ from, to, ...spec })).toSorted((a, b) => a.from - b.from);
}
