// Where a step ran, and what followed it. Flows are recorded from these, and checked against them.

export type Place =
  | { surface: 'page'; url: string; profile: string; tab: string }
  | { surface: 'desktop'; program: string; title: string; hwnd: number };

/** A request that can change something on the page's own site. Its last two fields are set as it ends. */
export interface WritingRequest {
  kind: 'request';
  method: string;
  url: string;
  ended: boolean;
  status?: number;
}

export type StepEvent =
  | WritingRequest
  | { kind: 'dialog'; message: string }
  | { kind: 'download' }
  | { kind: 'window-opened'; title: string }
  | { kind: 'window-closed'; title: string };
