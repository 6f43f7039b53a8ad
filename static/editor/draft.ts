/** The text in this browser, with the original that "Reload" and "Show original" go back to. */
import type { Node } from "prosemirror-model";
import type { Transaction } from "prosemirror-state";
import { Autosave, showSaveState } from "../lib/autosave";
import { Stored } from "../lib/storage";
import type { Editor } from "./editor";
import { schema } from "./schema";
import { replaceText } from "./toolbar";

const SAVE_MS = 400;

export class Draft {
  doc: Node;
  /** Null while a text that began empty is being typed. The first choice then sets it. */
  original: Node | null;
  private readonly stored: Stored<{ doc: unknown; original: unknown }>;
  private readonly autosave = new Autosave({ save: () => this.write(), pauseMs: SAVE_MS, savedText: "Saved in this browser" });

  constructor(key: string, fallback: Node) {
    this.stored = new Stored(key);
    this.doc = this.original = fallback;
    this.restore();
    window.addEventListener("pagehide", () => this.autosave.pending && this.write());
  }

  follow(editor: Editor): void {
    editor.onEdit((transaction) => {
      this.doc = transaction.doc;
      this.updateOriginal(transaction);
      this.autosave.changed();
    });
    // Tabs share the one draft, so each shows the others' edits and none writes over them.
    this.stored.watch(() => {
      this.restore();
      const { original } = this;
      replaceText(editor, this.doc);
      this.original = original;
      this.autosave.forget();
      showSaveState("Updated from another tab");
    });
  }

  private restore(): void {
    const saved = this.stored.read();
    if (!saved) return;
    this.doc = schema.nodeFromJSON(saved.doc);
    this.original = saved.original ? schema.nodeFromJSON(saved.original) : null;
  }

  private updateOriginal(transaction: Transaction): void {
    const { before, doc } = transaction;
    let replacedAll = false;
    transaction.mapping.maps[0]?.forEach((from, to) => {
      replacedAll = !before.textBetween(0, from) && !before.textBetween(to, before.content.size);
    });
    if (replacedAll && transaction.getMeta("paste")) this.original = doc;
    else if (transaction.getMeta("choice")) this.original ??= before;
    else if (replacedAll && doc.content.size < 4) this.original = null;
  }

  private write(): void {
    const kept = this.stored.write({ doc: this.doc.toJSON(), original: this.original?.toJSON() });
    if (!kept) throw new Error("This browser's storage is full or off.");
  }
}
