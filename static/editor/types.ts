/** The API's replies, with offsets in UTF-16 units. */

export interface Span {
  start: number;
  end: number;
}

export interface Analysis {
  highlights: (Span & { text: string; score: number })[];
  sentences: Span[];
  readability: { words: number; sentences: number; syllables: number; polysyllables: number };
  warnings: { code: string; message: string }[];
}

export interface Candidate {
  text: string;
  sources: string[];
  edit: Span & { text: string };
}

export interface SuggestionList {
  id: string;
  candidates: Candidate[];
  explanation: { text: string; edit: Candidate["edit"] } | null;
}

/** A request for suggestions. */
export interface Question extends Span {
  text: string;
  grade: number;
  offsets: "utf16";
}

export interface Options {
  grade: number;
  protectQuotes: boolean;
  markSentences?: boolean;
}
