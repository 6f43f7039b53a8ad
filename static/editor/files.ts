/** The toolbar's file buttons. */
import { type Api, messageOf } from "../lib/api";
import { showSaveState } from "../lib/autosave";
import { byId } from "../lib/dom";
import { idFor } from "../lib/ids";
import type { Draft } from "./draft";
import type { SavedDocument } from "./saved-document";
import { plainText } from "./text";
import type { Options } from "./types";

const NAME_LENGTH = 60;

function act(id: string, event: string, action: () => Promise<unknown>): void {
  document.getElementById(id)?.addEventListener(event, async () => {
    byId("request-trouble").textContent = "";
    await action().catch((error) => (byId("request-trouble").textContent = messageOf(error)));
  });
}

export function connectOpen(api: Api): void {
  const picker = byId<HTMLInputElement>("file");
  byId("open").addEventListener("click", () => picker.click());
  act("file", "change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    const id = idFor([file.name, file.size, file.lastModified]);
    const path = `/documents/upload?name=${encodeURIComponent(file.name.slice(-200))}&id=${id}`;
    await api.call("POST", path, file).finally(() => (picker.value = ""));
    location.assign(`/documents/${id}`);
  });
}

export function connectSave(api: Api, draft: Draft): void {
  act("save", "click", async () => {
    const name = plainText(draft.doc).trim().split("\n")[0]!.slice(0, NAME_LENGTH);
    const body = { name, content: draft.doc.toJSON(), original: draft.original?.toJSON() };
    const id = idFor(body);
    await api.call("POST", "/documents", { ...body, id });
    location.assign(`/documents/${id}`);
  });
}

export function connectExports(api: Api, id: string, saved: SavedDocument, options: Options): void {
  async function saveFirst(): Promise<void> {
    if (!(await saved.save())) throw new Error("Your latest changes are not saved, so they would be missing.");
  }

  async function download(tracked: boolean): Promise<void> {
    await saveFirst();
    const response = await api.send("GET", `/documents/${id}/file?tracked=${tracked}`);
    const link = document.createElement("a");
    link.download = decodeURIComponent(response.headers.get("Content-Disposition")!.split("''")[1]!);
    link.href = URL.createObjectURL(await response.blob());
    link.click();
    window.setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  act("download", "click", () => download(false));
  act("download-tracked", "click", () => download(true));
  act("report", "click", async () => {
    await saveFirst();
    showSaveState("Making the report…");
    location.assign(`/documents/${id}/report?grade=${options.grade}`);
  });
}
