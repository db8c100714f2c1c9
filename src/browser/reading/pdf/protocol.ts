export interface PdfJob {
  bytes: Uint8Array;
  /** The first and last page of each range to read, from 1. */
  ranges: [number, number][];
  /** It stops after the page that passes this many characters. */
  maxChars: number;
  /** The character maps that Chinese, Japanese and Korean fonts name. It ends in a slash. */
  cMapFolder: string;
  /** The pictures of this many scanned pages are decoded. */
  maxScans: number;
}

/** A picture with a byte for each pixel. It is upright once it is flipped top to bottom, and then turned clockwise. */
export interface Scan {
  width: number;
  height: number;
  grey: Uint8Array;
  isFlipped: boolean;
  degrees: number;
}

export interface PdfText {
  /** How many pages the file has. */
  count: number;
  pages: { page: number; text: string }[];
  /** It stopped at `maxChars`. */
  hasMore: boolean;
}

/** `scans` has the pages that are mostly a picture, each with those of its pictures that were decoded. */
export type PdfReply = (PdfText & { scans: Map<number, Scan[]> }) | { failure: 'locked' | 'damaged'; reason: string };
