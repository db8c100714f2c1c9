// The data that the server exchanges with the profile scripts.

/** What one page, frame or worker saw when its first script ran. */
export interface View {
  languages: string[];
  locale: string;
  timezone: string;
  screen?: { width: number; height: number };
}

export interface Findings {
  /** By kind of context (page, frame, worker). Null if that context did not answer. */
  views: Record<string, View | null>;
  location: { latitude: number; longitude: number } | null;
  /** How many direct addresses WebRTC offered. */
  candidates: number;
}

export interface Database {
  name: string;
  version: number;
  stores: {
    name: string;
    keyPath: string | string[] | null;
    autoIncrement: boolean;
    indexes: { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }[];
    keys: unknown[];
    values: unknown[];
  }[];
}

export interface SiteStorage {
  local: [key: string, value: string][];
  databases: Database[];
}
