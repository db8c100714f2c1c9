import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import manifest from '../../package.json' with { type: 'json' };
import { deskhand } from '../../test/cli/run.js';
import { refOf, scratch, startServer } from '../../test/harness/client.js';
import { startDisplay } from '../../test/harness/display.js';
import { startSite } from '../../test/harness/site.js';

export const ROOT = resolve(import.meta.dirname, '../..');
export const HOST = `${process.platform}-${process.arch}`;
export const VERSION = manifest.version;
const INITIALIZE =
  '{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"test"}}}';

/** A file that `npm run build:release` made. */
export const released = (name) => join(ROOT, 'release', name);

/** As from a person's shell: what `npm run` passes down from this checkout would hide a missing setting. */
export const SHELL_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|^npm_config_(onnx|local_prefix)/i.test(name)),
);

export async function run(cwd, command, ...args) {
  return (await promisify(execFile)(command, args, { cwd, env: SHELL_ENV, maxBuffer: 1e8 })).stdout;
}

export async function untar(archive, folder = scratch()) {
  await run(folder, 'tar', 'xzf', archive, '--strip-components=1');
  return folder;
}

export async function smoke(command, env) {
  const { stdout, stderr, code } = await deskhand([], { command, env, input: `${INITIALIZE}\n` });
  assert.equal(code, 0, stderr);
  assert.deepEqual(JSON.parse(stdout).result.serverInfo, { name: 'deskhand', version: VERSION });
}

/** What every way of installing must be able to do: drive a page, drive a program, and read the screen. */
export async function firstUse(command, env = {}) {
  await smoke(command, env);
  await using display = await startDisplay({ size: '1280x800' });
  await using site = await startSite();
  await using server = await startServer({ command, args: ['--headless'], env: { ...display.env, ...env } });

  const url = site.page(`<button onclick="this.after('Order placed')">Order</button>`);
  const { all } = await server.ok('browser_navigate', { url });
  assert.match((await server.ok('browser_click', { ref: refOf(all, '"Order"') })).all, /Order placed/);
  assert.ok((await server.ok('browser_exec', { script: 'await h.click("button")' })).json.done[0].startsWith('click'));

  const { hwnd } = await display.open('mousepad', [], 'Mousepad');
  await server.ok('desktop_input', { mode: 'type', hwnd, text: 'Packed and working' });
  assert.ok((await server.ok('desktop_screenshot')).image);
  assert.match((await server.ok('desktop_perceive', { hwnd })).text, /Packed and work/);
}
