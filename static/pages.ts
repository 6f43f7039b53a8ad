/**
 * Forms on the server-rendered pages. `<form data-call="POST /path">` sends its fields to the
 * API. Then it shows the reply (`data-show`), goes on (`data-next`), or reloads.
 * A `{field}` in the path stands for that field's value, or its file's name.
 */
import { Api, messageOf } from "./lib/api";
import { byId, confirmed, element } from "./lib/dom";

const api = new Api();
const POLL_MS = 1000;

function bodyOf(form: HTMLFormElement): unknown {
  const body: Record<string, unknown> = JSON.parse(form.dataset.body ?? "{}");
  for (const input of form.querySelectorAll<HTMLInputElement>("[name]")) {
    if (input.type === "file") return input.files?.[0];
    // "mturk.reward" names a field of the object "mturk".
    const [name = "", group] = input.name.split(".").toReversed();
    const owner = group ? ((body[group] ??= {}) as Record<string, unknown>) : body;
    if (input.type === "checkbox") owner[name] = input.checked;
    else if (input.value !== "" || input.required) owner[name] = input.value;
  }
  return body;
}

async function show(title: string, reply: Record<string, unknown>): Promise<void> {
  const dialog = byId<HTMLDialogElement>("reply");
  byId("reply-title").textContent = title;
  byId("reply-fields").replaceChildren(
    ...Object.entries(reply)
      .filter(([name]) => name !== "id")
      .flatMap(([name, value]) => [
        element("dt", {}, name.replaceAll("_", " ")),
        element("dd", {}, element("code", {}, String(value))),
      ]),
  );
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}

async function submit(form: HTMLFormElement): Promise<void> {
  const { call = "", confirm, next } = form.dataset;
  const fields = new FormData(form);
  const filled = call.replace(/\{(\w+)\}/g, (_, name) => {
    const value = fields.get(name) ?? "";
    return encodeURIComponent(value instanceof File ? value.name : value);
  });
  const [method = "", path = ""] = filled.split(" ");
  const button = form.querySelector("button");
  if (confirm && !(await confirmed(confirm, button?.textContent ?? "Go on"))) return;
  form.querySelector(".error")?.remove();
  button?.toggleAttribute("disabled", true);
  try {
    const reply = await api.call<Record<string, unknown> | undefined>(method, path, bodyOf(form));
    if (form.dataset.show) await show(form.dataset.show, reply ?? {});
    if (next) location.assign(next.replace("{id}", String(reply?.id)));
    else location.reload();
  } catch (error) {
    form.append(element("p", { class: "error", role: "alert" }, messageOf(error)));
    button?.toggleAttribute("disabled", false);
  }
}

/** Follow a running job, and reload when it ends. */
async function follow(bar: HTMLProgressElement): Promise<void> {
  const job = await api
    .call<{ status: string; progress: number }>("GET", `/admin/iterations/${bar.dataset.job}`)
    .catch(() => null);
  if (job && !["queued", "running"].includes(job.status)) return location.reload();
  if (job) bar.value = job.progress;
  window.setTimeout(() => follow(bar), POLL_MS);
}

document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement) || !event.target.dataset.call) return;
  event.preventDefault();
  void submit(event.target);
});
document.querySelector("[data-print]")?.addEventListener("click", () => window.print());
document.querySelectorAll<HTMLProgressElement>("progress[data-job]").forEach(follow);
