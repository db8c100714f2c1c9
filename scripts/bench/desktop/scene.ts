import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import type { Size } from '../../../src/core/geometry.ts';
import { scratch, until } from '../../../test/harness/client.js';
import { startDisplay } from '../../../test/harness/display.js';

export const PLAIN = 'the quick brown fox jumps over 13 lazy dogs, twice. '.repeat(4).slice(0, 200);
/** Programs finish drawing the last trial before the next is timed. */
export const REST_MS = 100;
/** Deskhand takes the benchmark's own keys for a person's, and sends no input for a second after them. */
export const REST_AFTER_KEYS_MS = 1100;

export type Scene = Awaited<ReturnType<typeof setScene>>;

/** A screen full of source code in a terminal, and an editor in front of it that has the focus. */
export async function setScene({ width, height }: Size) {
  const display = await startDisplay({ size: `${width}x${height}` });
  const xdotool = (...args: unknown[]) => display.run('xdotool', ...args.map(String));
  const sources = resolve(import.meta.dirname, '../../../src/core');
  const listing = ['sh', '-c', 'cat "$0"/*.ts | tr -s "\\n " " "; cat "$0"/*.ts | tr -s "\\n " " "; exec cat', sources];
  const cells = `${Math.floor(width / 14)}x${Math.floor(height / 30)}+0+0`;
  const terminal = await display.open(
    'xterm',
    ['-fa', 'Mono', '-fs', '16', '-T', 'listing', '-geometry', cells, '-e', ...listing],
    'listing',
    {},
  );
  const file = join(scratch(), 'bench.txt');
  writeFileSync(file, '');
  const editor = await display.open('mousepad', ['--disable-server', file], 'bench.txt', {});
  await xdotool('windowmove', '--sync', editor.hwnd, 100, 100, 'windowactivate', '--sync', editor.hwnd);
  return {
    display,
    xdotool,
    file,
    terminal: terminal.hwnd,
    editor: { hwnd: editor.hwnd, processId: Number(await xdotool('getwindowpid', editor.hwnd)) },
    async fill(text: string) {
      await xdotool('key', 'ctrl+a', 'BackSpace', 'type', text);
      await sleep(REST_AFTER_KEYS_MS);
    },
    /** Selects with these keys, and fails unless the selection then is `text`. */
    async expect(keys: string, text: string) {
      await xdotool('key', keys);
      const selection = () => display.run('xclip', '-o').catch(() => '');
      await until(async () => (await selection()) === text, 'the text', 3000).catch(async () => {
        const got = await selection();
        assert.fail(`${[...text].filter((character) => !got.includes(character)).length} characters are missing`);
      });
    },
    [Symbol.asyncDispose]: display.close,
  };
}

export async function checkPicture(picture: Buffer | undefined): Promise<void> {
  const { channels } = await sharp(picture).stats();
  assert.ok((channels[0]?.stdev ?? 0) > 30, 'the picture shows text');
}
