import type { Table } from '../../../elements/table.ts';

export interface Extraction {
  content: string | Table;
  /** What was read, and how, where the agent could not tell. */
  notes: string[];
  /** Set if the content is only a part of what was asked for: what is missing, and how to get it. */
  partial?: string;
}
