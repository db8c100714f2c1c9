export interface PdfJob {
  bytes: Uint8Array;
  /** The first and last page of each range to read, from 1. */
  ranges: [number, number][];
  /** It stops after the page that passes this many characters. */
  maxChars: number;
  /** The character maps that Chinese, Japanese and Korean fonts name. It ends in a slash. */
  cMapFolder: string;
}

export interface PdfText {
  /** How many pages the file has. */
  count: number;
  pages: { page: number; text: string }[];
  /** It stopped at `maxChars`. */
  hasMore: boolean;
}

export type PdfReply = PdfText | { failure: 'locked' | 'damaged'; reason: string };
