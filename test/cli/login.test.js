import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { deskhand } from './run.js';

/** One Xauthority record, for any host and display. */
function keyFile(cookie) {
  const field = (text) => Buffer.concat([Buffer.of(0, text.length), Buffer.from(text)]);
  return Buffer.concat([Buffer.of(0xff, 0xff), ...['', '', 'MIT-MAGIC-COOKIE-1', cookie].map(field)]);
}

test("an entry from an earlier login finds this login's X key", async () => {
  const folder = scratch();
  const current = join(folder, '.mutter-Xwaylandauth.NEW123');
  writeFileSync(current, keyFile('0123456789abcdef'));
  await using display = await startDisplay({ size: '640x480', manager: null, xvfbArgs: ['-auth', current] });
  const sizeWith = (name) =>
    deskhand(['call', 'desktop_screen_size'], { env: { ...display.env, XAUTHORITY: join(folder, name) } });
  assert.match((await sizeWith('another-file')).stderr, /XAUTHORITY/);
  const { stdout, all } = await sizeWith('.mutter-Xwaylandauth.OLD456');
  assert.match(stdout, /"width":640/, all);
});
