/** Ids that make sending a request again harmless. */

/** crypto.randomUUID exists only on HTTPS and localhost. */
export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}

let latest = { request: "", id: "" };

/** The same id for as long as the same request is repeated, as after a lost reply. */
export function idFor(request: unknown): string {
  const text = JSON.stringify(request);
  if (text !== latest.request) latest = { request: text, id: newId() };
  return latest.id;
}
