// What the server and the injected script exchange to extract a document's content.
import type { Table } from '../../elements/table.ts';

export interface ExtractOptions {
  /** Ids of the elements to read. By default, the document's main content. */
  within?: number[];
  /** Plain text in place of Markdown. */
  plain: boolean;
  /** The reading stops soon after this many characters. */
  maxChars: number;
  /** How long a virtual grid may be scrolled. */
  ms: number;
}

/** Text, or an element whose content the server puts in its place: a frame, a virtual grid, or pixels. */
export type Block = string | { kind: 'frame' | 'grid' | 'canvas'; id: number };

export interface Content {
  blocks: Block[];
  /** An editor's model was out of reach, so only the lines that it has drawn were read. */
  partialEditor: boolean;
  /** A virtual list that is no table was read as far as it is drawn. */
  partialList: boolean;
}

export interface TableReading {
  table: Table;
  /** Set if the grid has rows that were not read. `total` is its own count, where it gives one. Headers do not count. */
  missing?: { cause: 'length' | 'time' | 'not-loaded'; read: number; total?: number };
}

/** A table that could be the one to read. */
export interface TableSummary {
  id: number;
  /** Its caption or its first row. */
  name: string;
  cells: number;
}
