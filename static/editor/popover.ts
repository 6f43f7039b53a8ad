/** The list of suggestions as it looks and takes keys. It knows nothing of the document. */
import { byId, element } from "../lib/dom";
import type { Candidate } from "./types";

export interface PopoverActions {
  preview(candidate: Candidate | null): void;
  accept(candidate: Candidate): void;
  own(text: string): void;
  keep(): void;
  explain(): void;
  close(): void;
}

const MARGIN = 8;
const BADGES: Record<string, string> = { glossary: "Glossary", personal: "Your choice", learned: "From your team" };

export class Popover {
  readonly root = byId("popover");
  private readonly list = byId("options");
  private readonly note = byId("popover-note");
  private readonly form = byId<HTMLFormElement>("own-form");
  private readonly input = byId<HTMLInputElement>("own-text");
  private candidates: Candidate[] = [];
  private anchor = { left: 0, top: 0, bottom: 0 };

  constructor(private readonly actions: PopoverActions) {
    byId("keep").addEventListener("click", () => actions.keep());
    byId("explain").addEventListener("click", () => actions.explain());
    byId("own").addEventListener("click", () => {
      this.form.hidden = false;
      this.place();
      this.input.focus();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.input.value.trim()) actions.own(this.input.value.trim());
    });
    this.list.addEventListener("mouseleave", () => actions.preview(this.focusedCandidate()));
    this.root.addEventListener("focusin", () => actions.preview(this.focusedCandidate()));
    this.root.addEventListener("keydown", (event) => this.onKey(event));
  }

  get hasFocus(): boolean {
    return this.root.contains(document.activeElement);
  }

  /** `anchor` is in the viewport's coordinates. */
  open(word: string, anchor: { left: number; top: number; bottom: number }): void {
    this.anchor = { left: anchor.left + scrollX, top: anchor.top + scrollY, bottom: anchor.bottom + scrollY };
    byId("popover-word").textContent = word;
    this.form.hidden = true;
    this.input.value = "";
    this.root.hidden = false;
    this.fill([], "Looking for simpler words…");
  }

  fill(candidates: Candidate[], note: string, explanation = ""): void {
    byId("explanation").hidden = !explanation;
    byId("explanation-text").textContent = explanation;
    this.candidates = candidates;
    this.list.replaceChildren(...candidates.map((candidate, index) => this.option(candidate, index)));
    this.list.hidden = !candidates.length;
    this.note.textContent = note;
    this.place();
    if (document.activeElement === this.root) this.focus();
  }

  focus(): void {
    ((this.list.firstElementChild as HTMLElement | null) ?? this.root).focus({ preventScroll: true });
  }

  close(): void {
    this.root.hidden = true;
  }

  private option(candidate: Candidate, index: number): HTMLElement {
    const badge = Object.keys(BADGES).find((source) => candidate.sources.includes(source));
    const option = element(
      "li",
      { role: "option", tabindex: index ? "-1" : "0", "aria-selected": "false" },
      element("span", { class: "word" }, candidate.text),
      badge ? element("span", { class: "badge" }, BADGES[badge]!) : "",
      element("kbd", { "aria-hidden": "true" }, String((index + 1) % 10)),
    );
    option.addEventListener("click", () => this.actions.accept(candidate));
    option.addEventListener("mouseenter", () => this.actions.preview(candidate));
    option.addEventListener("focus", () => option.setAttribute("aria-selected", "true"));
    option.addEventListener("blur", () => option.setAttribute("aria-selected", "false"));
    return option;
  }

  private focusedIndex(): number {
    return Array.from(this.list.children).indexOf(document.activeElement!);
  }

  private focusedCandidate(): Candidate | null {
    return this.candidates[this.focusedIndex()] ?? null;
  }

  private onKey(event: KeyboardEvent): void {
    const action = event.isComposing ? undefined : this.actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  private actionFor(event: KeyboardEvent): (() => void) | undefined {
    const { key } = event;
    if (key === "Escape") return () => this.actions.close();
    if (key === "Tab") return () => this.cycleFocus(event.shiftKey ? -1 : 1);
    if (event.target === this.input || event.ctrlKey || event.metaKey || event.altKey) return undefined;
    const [index, count] = [this.focusedIndex(), this.candidates.length];
    const moves: Record<string, number> = { ArrowDown: index + 1, ArrowUp: Math.max(index, 0) - 1, Home: 0, End: -1 };
    if (key in moves) return () => (this.list.children[(moves[key]! + count) % count] as HTMLElement)?.focus();
    if (key.toLowerCase() === "k") return () => this.actions.keep();
    if (key.toLowerCase() === "t") return () => byId("own").click();
    const numbered = /^\d$/.test(key) ? this.candidates[(Number(key) + 9) % 10] : undefined;
    const chosen = key === "Enter" || key === " " ? this.focusedCandidate() : numbered;
    return chosen ? () => this.actions.accept(chosen) : undefined;
  }

  private cycleFocus(step: number): void {
    const stops = Array.from(this.root.querySelectorAll<HTMLElement>("[tabindex='0'], button, input")).filter(
      (stop) => stop.offsetParent,
    );
    const at = this.focusedIndex() >= 0 ? 0 : stops.indexOf(document.activeElement as HTMLElement);
    stops.at((at + step) % stops.length)?.focus();
  }

  /** Under the word, or over it when only that fits. On a phone the stylesheet docks it. */
  private place(): void {
    const { offsetWidth: width, offsetHeight: height } = this.root;
    const { left, top, bottom } = this.anchor;
    const above = bottom + height + MARGIN > scrollY + innerHeight && top - height - MARGIN > scrollY;
    const x = Math.min(left - MARGIN, scrollX + document.documentElement.clientWidth - width - MARGIN);
    this.root.style.setProperty("--x", `${Math.max(MARGIN, x)}px`);
    this.root.style.setProperty("--y", `${above ? top - height - MARGIN : bottom + MARGIN}px`);
  }
}
