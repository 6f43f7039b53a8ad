/** The review of one rewrite as it looks and takes keys. It knows nothing of the document. */
import { markedPair } from "../editor/changes";
import { byId, element } from "../lib/dom";
import { isAbove } from "./hard-sentences";
import type { Proposal } from "./proposals";

export interface PanelActions {
  accept(text: string): void;
  dismiss(): void;
  step(direction: 1 | -1): void;
  stop(): void;
  close(): void;
}

const KEYS: Record<string, string> = {
  a: "review-accept",
  e: "review-edit",
  d: "review-dismiss",
  v: "review-another",
  arrowleft: "review-previous",
  arrowright: "review-next",
};

export class Panel {
  readonly root = byId("review");
  private readonly input = byId<HTMLTextAreaElement>("review-text");
  private proposal?: Proposal;

  constructor(private readonly actions: PanelActions) {
    const clicks: Record<string, () => void> = {
      accept: () => this.accept(),
      edit: () => this.edit(true),
      "edit-cancel": () => this.edit(false),
      dismiss: () => actions.dismiss(),
      another: () => this.nextDraft(),
      previous: () => actions.step(-1),
      next: () => actions.step(1),
      stop: () => actions.stop(),
      close: () => actions.close(),
    };
    for (const [name, action] of Object.entries(clicks)) byId(`review-${name}`).addEventListener("click", action);
    this.root.addEventListener("keydown", (event) => this.onKey(event));
  }

  get hasFocus(): boolean {
    return this.root.contains(document.activeElement);
  }

  get isEditing(): boolean {
    return !this.input.hidden;
  }

  open(): void {
    this.root.hidden = false;
    this.root.focus({ preventScroll: true });
  }

  close(): void {
    this.root.hidden = true;
  }

  say(message: string): void {
    byId("review-message").textContent = message;
  }

  /** `share` is undefined when nothing is running, and null while it is not known. */
  showProgress(share?: number | null): void {
    const bar = byId<HTMLProgressElement>("review-bar");
    this.keepingFocus(() => (byId("review-progress").hidden = share === undefined));
    if (share) bar.value = share;
    else bar.removeAttribute("value");
  }

  show(proposal: Proposal | undefined, open: Proposal[]): void {
    const place = proposal && open.length > 1 ? ` ${open.indexOf(proposal) + 1} of ${open.length}` : "";
    byId("review-title").textContent = `Rewrite${place}`;
    this.keepingFocus(() => {
      byId("review-previous").hidden = byId("review-next").hidden = !place;
      if (proposal === this.proposal) return;
      this.proposal = proposal;
      this.input.hidden = true;
      this.draw();
    });
  }

  private draw(): void {
    const { proposal, isEditing } = this;
    byId("review-body").hidden = !proposal;
    if (!proposal) return;
    const { sentence, draft, drafts, chosen, target } = proposal;
    const [before, after] = markedPair(sentence.source, draft?.text ?? sentence.source);
    const reason = element("span", { class: "withheld" }, `No rewrite passed the checks. ${sentence.reason}`);
    byId("review-before").replaceChildren(...before);
    byId("review-after").replaceChildren(...(draft ? after : [reason]));
    byId("review-after").hidden = isEditing;
    showGrade("review-grade-before", sentence.source_grade, target);
    showGrade("review-grade-after", isEditing ? undefined : draft?.grade, target);
    byId("review-missed").hidden = isEditing || !draft || !isAbove(draft.grade, target);
    byId("review-missed").textContent = `Still above grade ${target}.`;
    byId("review-accept").hidden = !draft && !isEditing;
    byId("review-edit").hidden = byId("review-dismiss").hidden = isEditing;
    byId("review-edit-cancel").hidden = !isEditing;
    byId("review-another").hidden = isEditing || drafts.length < 2;
    byId("review-version").textContent = `${chosen + 1} of ${drafts.length}`;
  }

  private accept(): void {
    // A blank line would not survive in a paragraph.
    const text = this.isEditing ? this.input.value.trim().replace(/\n\s*\n/g, "\n") : this.proposal?.draft?.text;
    if (text) this.actions.accept(text);
    else this.say("Type the sentence, or cancel.");
  }

  private edit(begins: boolean): void {
    if (!this.proposal) return;
    this.input.value = this.proposal.draft?.text ?? this.proposal.sentence.source;
    this.input.hidden = !begins;
    this.draw();
    (begins ? this.input : this.root).focus({ preventScroll: true });
  }

  private nextDraft(): void {
    if (!this.proposal) return;
    this.proposal.chosen = (this.proposal.chosen + 1) % this.proposal.drafts.length;
    this.draw();
  }

  /** A button that is hidden would drop the keyboard's focus. */
  private keepingFocus(change: () => void): void {
    const focused = this.hasFocus ? (document.activeElement as HTMLElement) : null;
    change();
    if (focused?.closest("[hidden]")) this.root.focus({ preventScroll: true });
  }

  private onKey(event: KeyboardEvent): void {
    const action = event.isComposing || event.ctrlKey || event.metaKey || event.altKey ? undefined : this.actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action(); // a held key must not accept what nobody has read
  }

  private actionFor({ key, target, shiftKey }: KeyboardEvent): (() => void) | undefined {
    if (key === "Escape") return () => (this.isEditing ? this.edit(false) : this.actions.close());
    if (this.isEditing) return target === this.input && key === "Enter" && !shiftKey ? () => this.accept() : undefined;
    const button = document.getElementById(KEYS[key.toLowerCase()] ?? "");
    return button && !button.closest("[hidden]") ? () => button.click() : undefined;
  }
}

function showGrade(id: string, grade: number | undefined, target: number): void {
  byId(id).hidden = grade === undefined;
  byId(id).textContent = `Grade ${grade?.toFixed(1)}`;
  byId(id).classList.toggle("good", grade !== undefined && !isAbove(grade, target));
}
