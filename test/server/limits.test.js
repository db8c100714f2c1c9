import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { after, test } from 'node:test';
import { startServer } from '../harness/client.js';
import { startSite } from '../harness/site.js';

const site = await startSite();
const server = await startServer({ args: ['--headless'] });
after(() => Promise.all([server.close(), site.close()]));

const page = site.page('<textarea>kept</textarea><button onclick="this.textContent++">0</button>');
const state = async () =>
  (await server.ok('browser_evaluate', { script: '[...document.body.children].map((e) => e.value || e.textContent)' }))
    .json;

test('a text, a list, steps or an answer past its limit is refused by name, and nothing is done', async () => {
  await server.ok('browser_navigate', { url: page });
  const click = { op: 'click', selector: 'button' };
  await server.fails('browser_type', { selector: 'textarea', text: 'x'.repeat(1_000_001) }, /text: .*at most 1000000/);
  await server.fails('browser_exec', { steps: Array(201).fill(click) }, /steps: .*at most 200/);
  await server.fails('browser_drag_files', { selector: 'button', file_paths: Array(1001).fill('a') }, /at most 1000/);
  await server.fails('browser_snapshot', { max_chars: 1_000_001 }, /max_chars: .*at most 1000000/);
  await server.fails('desktop_input', { mode: 'type', text: 'x'.repeat(50_001) }, /text: .*at most 50000/);
  assert.deepEqual(await state(), ['kept', '0']);
});

test('the most steps that are allowed all run', async () => {
  await server.ok('browser_navigate', { url: page });
  await server.ok('browser_exec', { steps: Array(200).fill({ op: 'click', selector: 'button' }) });
  assert.deepEqual(await state(), ['kept', '200']);
});

test('calls past the most in flight are refused, and those before them are answered', async () => {
  await server.ok('browser_navigate', { url: page });
  // The client waits for its pipe once for each call that is queued.
  setMaxListeners(1000);
  const stop = new AbortController();
  const waiting = { selector: '#never', timeout_ms: 40_000 };
  const blocking = server.call('browser_wait_for', waiting, { signal: stop.signal }).catch(() => {});
  const queued = Array.from({ length: 999 }, () => server.call('browser_evaluate', { script: '1', confirm: true }));
  await server.fails('browser_list_tabs', {}, /1000 calls are in flight/);
  stop.abort();
  await blocking;
  assert.deepEqual(new Set((await Promise.all(queued)).map(({ text }) => text)), new Set(['1']));
});

test('a tab past the most is refused until one is closed', async () => {
  await server.ok('browser_navigate', { url: page });
  for (let open = 1; open < 100; open++) await server.ok('browser_new_tab');
  await server.fails('browser_new_tab', {}, /100 tabs are open.*browser_close/s);
  const [{ target_id }] = (await server.ok('browser_list_tabs')).json;
  await server.ok('browser_close', { target_id });
  await server.ok('browser_new_tab');
});
