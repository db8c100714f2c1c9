/** What one page, frame or worker saw when its first script ran. */
export interface View {
  languages: string[];
  locale: string;
  timezone: string;
  screen?: { width: number; height: number };
}

export interface Findings {
  /** By the kind of place. Null where it did not answer. */
  views: Record<string, View | null>;
  location: { latitude: number; longitude: number } | null;
  /** How many direct addresses WebRTC offered. */
  candidates: number;
}

export interface Check {
  id: string;
  label: string;
  verdict: 'pass' | 'warn' | 'fail';
  detail: string;
}

export type Outcome = [Check['verdict'], detail: string];

export function check(id: string, label: string, [verdict, detail]: Outcome): Check {
  return { id, label, verdict, detail };
}
