/** A document on the server. Each save names the version that it changes, so none is overwritten. */
import type { Node } from "prosemirror-model";
import { type Api, ApiError, messageOf } from "../lib/api";
import { Autosave, showSaveState } from "../lib/autosave";
import { byId } from "../lib/dom";
import { idFor } from "../lib/ids";
import { Stored } from "../lib/storage";
import type { Editor } from "./editor";
import { schema } from "./schema";

interface DocumentReply {
  id: string;
  name: string;
  version: number;
  content: unknown;
  original: unknown;
}

/** Edits that the server has not taken yet, kept for a reload or a crash. */
type Backup = { version: number; content: unknown } | null;

const SAVE_MS = 1500;

export class SavedDocument {
  doc: Node;
  readonly original: Node;
  private version: number;
  private saved: Node | null;
  private readonly autosave = new Autosave({ save: () => this.send(), pauseMs: SAVE_MS });

  private constructor(
    private readonly api: Api,
    private readonly stored: DocumentReply,
    private readonly backup: Stored<Backup>,
  ) {
    const unsent = backup.read();
    this.doc = schema.nodeFromJSON((unsent ?? stored).content);
    this.version = (unsent ?? stored).version;
    this.original = schema.nodeFromJSON(stored.original);
    this.saved = unsent ? null : this.doc;
  }

  static async load(api: Api, id: string, keyPrefix: string): Promise<SavedDocument> {
    const stored = await api.call<DocumentReply>("GET", `/documents/${id}`);
    // The tab's own storage: another tab's unsent edits are not ours to restore or to clear.
    return new SavedDocument(api, stored, new Stored(`${keyPrefix}:unsent:${id}`, () => sessionStorage));
  }

  follow(editor: Editor): void {
    editor.onEdit(({ doc }) => {
      this.doc = doc;
      this.autosave.changed();
    });
    window.addEventListener("pagehide", () => this.backUp());
    window.addEventListener("beforeunload", (event) => this.saved !== this.doc && event.preventDefault());
    byId("take-theirs").addEventListener("click", () => this.leaveFor(this.stored.id));
    byId("save-copy").addEventListener("click", () => void this.saveCopy());
    void this.save();
  }

  /** Resolves to whether the server now has the text. */
  save(): Promise<boolean> {
    return this.autosave.now();
  }

  private backUp(): void {
    this.backup.write(this.saved === this.doc ? null : { version: this.version, content: this.doc.toJSON() });
  }

  private async send(): Promise<void> {
    const { doc, version } = this;
    try {
      if (doc !== this.saved) {
        const body = { version, content: doc.toJSON() };
        this.version = (await this.api.call<DocumentReply>("PUT", `/documents/${this.stored.id}`, body)).version;
        this.saved = doc;
      }
    } catch (error) {
      byId("conflict").hidden = !(error instanceof ApiError && error.status === 409);
      throw error;
    } finally {
      this.backUp();
    }
  }

  private async saveCopy(): Promise<void> {
    const { id, name, original } = this.stored;
    const body = { name: `Copy of ${name}`.slice(-200), content: this.doc.toJSON(), original, copy_of: id };
    try {
      this.leaveFor((await this.api.call<DocumentReply>("POST", "/documents", { ...body, id: idFor(body) })).id);
    } catch (error) {
      showSaveState(`Not saved. ${messageOf(error)}`);
    }
  }

  private leaveFor(id: string): void {
    this.saved = this.doc;
    location.assign(`/documents/${id}`);
  }
}
