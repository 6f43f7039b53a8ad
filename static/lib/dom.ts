/** Strings become text nodes, so a writer's text is never parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  const node = document.getElementById(id);
  if (!node) throw new Error(`The page has no #${id}`);
  return node as Type;
}

/** Tell a screen reader what just happened. */
export function announce(message: string): void {
  byId("announcer").textContent = message;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Ask in a dialog of our own: a sandboxed frame may block the browser's. */
export function confirmed(question: string, action: string): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>("confirm");
  byId("confirm-question").textContent = question;
  byId("confirm-action").textContent = action;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/** One pending call: starting it again replaces the last. */
export class Timer {
  private handle: number | undefined;

  constructor(private readonly action: () => void) {}

  start(milliseconds: number): void {
    this.stop();
    this.handle = window.setTimeout(() => {
      this.handle = undefined;
      this.action();
    }, milliseconds);
  }

  /** Unlike `start`, a stream of calls cannot put it off for ever. */
  ensure(milliseconds: number): void {
    if (this.handle === undefined) this.start(milliseconds);
  }

  stop(): void {
    window.clearTimeout(this.handle);
    this.handle = undefined;
  }
}
