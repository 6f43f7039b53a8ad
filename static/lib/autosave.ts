/** Saves soon after a change, one save at a time, and says in the page how that is going. */
import { isPassing, messageOf } from "./api";
import { byId, Timer } from "./dom";

export interface AutosaveSetup {
  /** Throws if the text was not saved. */
  save(): unknown;
  pauseMs: number;
  savedText?: string;
  /** Save this often even with no change. */
  heartbeatMs?: number;
}

const RETRY_MS = 5000;

export function showSaveState(text: string): void {
  byId("save-state").textContent = text;
}

export class Autosave {
  /** Whether a change has come since the last save began. */
  pending = false;
  private last = Promise.resolve(true);
  private readonly timer = new Timer(() => void this.now());

  constructor(private readonly setup: AutosaveSetup) {}

  /** Later changes do not put the save off, so steady typing is saved too. */
  changed(): void {
    if (this.pending) return;
    this.pending = true;
    showSaveState("Saving…");
    this.timer.start(this.setup.pauseMs);
  }

  /** Resolves to whether it worked. */
  now(): Promise<boolean> {
    return (this.last = this.last.then(() => this.attempt()));
  }

  async stop(): Promise<void> {
    await this.last;
    this.forget();
  }

  /** The pending change needs no saving after all. */
  forget(): void {
    this.pending = false;
    this.timer.stop();
  }

  private async attempt(): Promise<boolean> {
    const { save, savedText = "Saved", heartbeatMs } = this.setup;
    this.forget();
    try {
      await save();
      if (!this.pending) showSaveState(savedText);
      return true;
    } catch (error) {
      showSaveState(`Not saved. ${messageOf(error)}`);
      if (isPassing(error)) this.timer.ensure(RETRY_MS);
      return false;
    } finally {
      if (heartbeatMs) this.timer.ensure(heartbeatMs);
    }
  }
}
