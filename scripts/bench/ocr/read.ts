import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../../test/harness/client.js';
import type { Server } from '../client.ts';
import { type Label, missed, readingsOf, type Screen } from './score.ts';

/** Gives a screen to a reader as a file, and scores the answer. */
export async function read(server: Server, { png, labels }: Screen, language?: string) {
  const path = join(scratch(), 'screen.png');
  writeFileSync(path, png);
  const begun = performance.now();
  const { first } = await server.call('desktop_perceive', { path, max_chars: 1_000_000, language });
  const ms = performance.now() - begun;
  const found: Label[] = JSON.parse(first).elements.map((each: { rect: Record<string, number> }) => ({
    ...each,
    rect: { width: each.rect.w, height: each.rect.h, ...each.rect },
  }));
  return { ms, misses: missed(labels, found).length, readings: readingsOf(labels, found) };
}
