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
