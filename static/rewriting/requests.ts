/** Getting rewrites: a sentence at a time, or from the worker for a long text. */
import type { Range } from "../editor/text";
import type { Span } from "../editor/types";
import { type Api, ApiError } from "../lib/api";
import type { Passage } from "./passage";
import type { Grades, Job, SentenceRewrite } from "./types";

export interface Order {
  passage: Passage;
  /** With a caret, the sentence that it is in or beside. */
  range: Range;
  grade: number;
  /** A job stores the text, so a writer who has turned learning off gets none. */
  mayStore: boolean;
  signal: AbortSignal;
}

export interface Progress {
  /** From 0 to 1, or null while waiting for the worker. */
  share: number | null;
  /** `from` is a position in the document as it was at the start. */
  ready: { from: number; sentence: SentenceRewrite }[];
}

const LONGEST_WITHOUT_JOB = 5000;
const POLL_MS = 1000;
const RETRY_MS = 2000;
const MOST_TRIES = 8;
const JOB_REFUSALS = [409, 413, 422, 429];

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** A busy moment or a restart should not end a long run. */
async function patiently<Reply>(signal: AbortSignal, call: () => Promise<Reply>): Promise<Reply> {
  for (let tries = 1; ; tries++) {
    signal.throwIfAborted();
    try {
      return await call();
    } catch (error) {
      const isBrief = error instanceof ApiError && (error.retryAfter || (!error.status && navigator.onLine));
      if (!isBrief || tries === MOST_TRIES) throw error;
      await pause(RETRY_MS);
    }
  }
}

function located(passage: Passage, sentences: SentenceRewrite[]): Progress["ready"] {
  return sentences.map((sentence) => ({ from: passage.rangeOf(sentence).from, sentence }));
}

function touched<Sentence extends Span>(sentences: Sentence[], { start, end }: Span, isCaret: boolean): Sentence[] {
  if (!isCaret) return sentences.filter((sentence) => sentence.start < end && start < sentence.end);
  return sentences.filter((sentence) => sentence.start <= start && start <= sentence.end + 1).slice(-1);
}

async function* bySentence(api: Api, { passage, range, grade, signal }: Order): AsyncGenerator<Progress> {
  const whole = passage.spanOf(range);
  for (const piece of passage.split(LONGEST_WITHOUT_JOB)) {
    const { body, keep } = piece;
    const { sentences } = await patiently(signal, () => api.call<Grades>("POST", "/grade", body));
    for (const sentence of touched(sentences, piece.spanOf(range), range.from === range.to)) {
      // Its first character names a sentence, so that even an overlong one gets its reason.
      const [first = ""] = piece.text.slice(sentence.start);
      const request = { ...body, grade, keep, within: { start: sentence.start, end: sentence.start + first.length } };
      const reply = await patiently(signal, () => api.call<Pick<Job, "sentences">>("POST", "/rewrite", request));
      const done = passage.spanOf(piece.rangeOf(sentence)).end - whole.start;
      yield { share: Math.min(1, done / (whole.end - whole.start)), ready: located(piece, reply.sentences) };
    }
  }
}

async function* byJob(api: Api, { passage, signal }: Order, job: Job): AsyncGenerator<Progress> {
  const path = `/rewrites/${job.id}`;
  const remove = () => void api.sendLast("DELETE", path);
  window.addEventListener("pagehide", remove);
  try {
    for (let done = 0; job.status !== "done"; ) {
      if (job.status === "failed") throw new Error(job.reason);
      await pause(POLL_MS);
      job = await patiently(signal, () => api.call<Job>("GET", `${path}?skip=${done}`));
      done += job.sentences.length;
      const share = job.status === "queued" ? null : done / (job.total || 1);
      yield { share, ready: located(passage, job.sentences) };
    }
  } finally {
    window.removeEventListener("pagehide", remove);
    remove();
  }
}

export async function* rewrites(api: Api, order: Order): AsyncGenerator<Progress> {
  const { passage, range, grade, mayStore } = order;
  const within = passage.spanOf(range);
  let job: Job | undefined;
  if (mayStore && within.end - within.start > LONGEST_WITHOUT_JOB) {
    try {
      job = await api.call<Job>("POST", "/rewrites", { ...passage.body, grade, keep: passage.keep, within });
    } catch (error) {
      // The same rewrites can be had without a job, however long the text is.
      if (!(error instanceof ApiError && JOB_REFUSALS.includes(error.status))) throw error;
    }
  }
  yield* job ? byJob(api, order, job) : bySentence(api, order);
}
