/** The rewriting API's replies, with offsets in UTF-16 units. */
import type { Span } from "../editor/types";

export interface Grades {
  sentences: (Span & { grade: number })[];
}

export interface Draft {
  text: string;
  grade: number;
}

export interface SentenceRewrite extends Span, Draft {
  source: string;
  source_grade: number;
  status: "rewritten" | "unchanged" | "withheld";
  reason: string | null;
  alternatives: Draft[];
}

export interface Job {
  id: string;
  status: "queued" | "running" | "done" | "failed";
  reason: string;
  total: number | null;
  sentences: SentenceRewrite[];
}
