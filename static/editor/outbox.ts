/** Choices on their way to the server, in order. They wait out a reload or a lost connection. */
import { type Api, ApiError, isPassing } from "../lib/api";
import { Timer } from "../lib/dom";
import { newId } from "../lib/ids";
import type { Stored } from "../lib/storage";
import type { Question, SuggestionList } from "./types";

export interface Verdict {
  action: "accept" | "own" | "keep" | "undo";
  text?: string;
}

export interface Letter extends Verdict {
  id: string;
  listId?: string;
  question: Question; // to get a list, when the writer typed before one came, or it has expired
}

const RETRY_MS = 5000;

export class Outbox {
  private sending: Promise<void> = Promise.resolve();
  private readonly retry = new Timer(() => void this.flush());

  constructor(
    private readonly api: Api,
    private readonly letters: Stored<Letter[]>,
    private readonly onSent: (question: Question) => void,
  ) {
    window.addEventListener("online", () => void this.flush());
    void this.flush();
  }

  post(verdict: Verdict, question: Question, listId?: string): void {
    this.letters.write([...this.waiting(), { ...verdict, id: newId(), listId, question }]);
    void this.flush();
  }

  /** Resolves to whether everything was sent. */
  async flush(): Promise<boolean> {
    await (this.sending = this.sending.then(() => this.sendAll()));
    return this.waiting().length === 0;
  }

  private waiting(): Letter[] {
    return this.letters.read() ?? [];
  }

  private async sendAll(): Promise<void> {
    for (let letter: Letter | undefined; (letter = this.waiting()[0]); ) {
      try {
        await this.send(letter);
      } catch (error) {
        // One that the server will never take must not block the rest.
        if (isPassing(error)) return this.retry.start(RETRY_MS);
      }
      const { id } = letter;
      this.letters.write(this.waiting().filter((other) => other.id !== id));
      this.onSent(letter.question);
    }
  }

  private async send({ id, action, text, question, listId }: Letter): Promise<void> {
    const deliver = (suggestion_id: string) =>
      this.api.call("POST", "/choices", { id, suggestion_id, action, text });
    try {
      if (listId) return await deliver(listId);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
    }
    await deliver((await this.api.call<SuggestionList>("POST", "/suggest", question)).id);
  }
}
