import type { Control } from '../accessibility.ts';
import { pause } from './wait.ts';

/** A Chromium or Electron program that has just started takes up to this long to build the tree of its page. */
const WEB_CONTENT_TIMEOUT_MS = 4_000;
const POLL_MS = 100;

/** Reads the tree until it holds a document with something in it, or the time is up. */
export function readWithWebContent(read: () => Control[] | undefined): Control[] | undefined {
  const end = performance.now() + WEB_CONTENT_TIMEOUT_MS;
  for (;;) {
    const controls = read();
    const hasPage = controls?.some(
      ({ role, depth }, at) => role === 'document' && (controls[at + 1]?.depth ?? 0) > depth,
    );
    if (hasPage || performance.now() > end) return controls;
    pause(POLL_MS);
  }
}
