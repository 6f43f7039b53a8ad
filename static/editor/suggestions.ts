/** Suggestion lists, fetched ahead for what is on screen so that a click opens at once. */
import { type Api, ApiError } from "../lib/api";
import { Timer } from "../lib/dom";
import type { Question, SuggestionList } from "./types";

interface Entry {
  word: string;
  fetchedAt: number;
  reply: Promise<SuggestionList>;
  list?: SuggestionList;
}

const FRESH_MS = 10 * 60_000;
const MOST_ENTRIES = 500;

export function wordOf(question: Question): string {
  return question.text.slice(question.start, question.end);
}

export class Suggestions {
  private readonly entries = new Map<string, Entry>();
  private ahead: Question[] = [];
  private fetchingAhead = false;
  private readonly retry = new Timer(() => void this.prefetch(this.ahead));

  constructor(
    private readonly api: Api,
    private readonly onFetched: () => void,
  ) {}

  peek(question: Question): SuggestionList | undefined {
    return this.entry(question)?.list;
  }

  async get(question: Question): Promise<SuggestionList> {
    // The server drops prefetches under load, so a click asks again for itself.
    const started = await this.entry(question)?.reply.catch(() => undefined);
    return started ?? this.fetch(question, false);
  }

  /** Replaces the last wish list. One request at a time leaves the server free for clicks. */
  async prefetch(questions: Question[]): Promise<void> {
    this.ahead = questions;
    if (this.fetchingAhead) return;
    this.fetchingAhead = true;
    this.retry.stop();
    let next: Question | undefined;
    try {
      while ((next = this.ahead.shift())) {
        if (!this.entry(next)) await this.fetch(next, true);
      }
    } catch (error) {
      // Even this page's own grading can make the server busy for a moment.
      // After any other failure, the next scroll or edit tries again.
      const seconds = error instanceof ApiError ? error.retryAfter : 0;
      this.ahead = seconds ? [next!, ...this.ahead] : [];
      if (seconds) this.retry.start(seconds * 1000);
    } finally {
      this.fetchingAhead = false;
    }
  }

  /** A choice moves the writer's lists for every form of that word. */
  forget(word: string): void {
    const stem = word.toLowerCase().slice(0, Math.max(3, word.length - 4));
    for (const [key, entry] of this.entries) {
      if (entry.word.toLowerCase().startsWith(stem)) this.entries.delete(key);
    }
  }

  private entry(question: Question): Entry | undefined {
    const entry = this.entries.get(JSON.stringify(question));
    return entry && Date.now() - entry.fetchedAt < FRESH_MS ? entry : undefined;
  }

  private async fetch(question: Question, prefetch: boolean): Promise<SuggestionList> {
    const key = JSON.stringify(question);
    const reply = this.api.call<SuggestionList>("POST", "/suggest", { ...question, prefetch });
    const entry: Entry = { word: wordOf(question), fetchedAt: Date.now(), reply };
    this.entries.set(key, entry);
    if (this.entries.size > MOST_ENTRIES) this.entries.delete(this.entries.keys().next().value!);
    try {
      entry.list = await reply;
    } catch (error) {
      this.entries.delete(key);
      throw error;
    }
    this.onFetched();
    return entry.list;
  }
}
