import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { refOf, scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { descendantsOf, isRunning, openHandles, residentMegabytes } from '../harness/processes.js';
import { startSite } from '../harness/site.js';
import { seeded } from './random.js';

const ROWS = Array.from({ length: 200 }, (_, row) => `<tr><td>Item ${row}<td><button>Add ${row}</button>`).join('');
const PAGE = `<input id=name aria-label=Name><button id=greet>Greet</button><button id=ask>Ask</button><p id=out></p>
  <iframe src="FRAME"></iframe><table>${ROWS}</table>
  <script>
    greet.onclick = () => out.textContent = 'Hello ' + document.getElementById('name').value;
    ask.onclick = () => out.textContent = 'Said ' + confirm('Sure?');
    setInterval(() => { console.log('tick', Math.random()); fetch('/tick') }, 250);
  </script>`;

/** Steps of one or a few calls. Each checks its own result. */
function steps({ ok, fails }, { url, hwnd, below }) {
  const greets = async (name, result) => assert.match((await result).all, new RegExp(`Hello ${name}`));
  return [
    async () => assert.match((await ok('browser_navigate', { url: `${url}?${below(1e6)}` })).all, /Greet/),
    async () => {
      const name = `n${below(1e9)}`;
      await ok('browser_type', { selector: '#name', text: name });
      await greets(name, ok('browser_click', { text: 'Greet' }));
    },
    async () => {
      const name = `e${below(1e9)}`;
      await greets(name, ok('browser_exec', { script: `await h.fill('#name', '${name}'); await h.click('#greet')` }));
    },
    async () => {
      const label = `"Add ${below(200)}"`;
      await ok('browser_click', {
        ref: refOf((await ok('browser_snapshot', { find: label.slice(1, -1) })).text, label),
      });
    },
    async () => {
      assert.match((await ok('browser_click', { selector: '#ask' })).all, /Sure\?/);
      await ok('browser_dialog', { action: 'accept' });
    },
    async () => {
      await ok('browser_new_tab', { url });
      const tabs = (await ok('browser_list_tabs')).json;
      await ok('browser_close', { target_id: tabs.find(({ selected }) => !selected).target_id });
    },
    async () => assert.match((await ok('browser_extract')).text, /Item 1/),
    async () => assert.ok((await ok('browser_screenshot')).image),
    async () => assert.equal((await ok('browser_evaluate', { script: '6 * 7' })).json, 42),
    async () => assert.ok((await ok('browser_console')).text && (await ok('browser_network')).text),
    () => fails('browser_click', { ref: '@999999999' }, /snapshot/),
    () => fails('browser_type', { text: 5, submit: 'perhaps' }, /submit/),
    async () => assert.ok((await ok('desktop_screenshot')).image),
    async () => assert.ok((await ok('desktop_windows_list')).json.some((window) => window.hwnd === hwnd)),
    async () => {
      const point = { x: below(800), y: below(600) };
      await ok('desktop_mouse', { action: 'move', ...point, space: 'desktop' });
      assert.deepEqual((await ok('desktop_mouse', { action: 'position' })).json, point);
    },
    async () => {
      const text = `line ${below(1e6)} é字`;
      await ok('desktop_input', { mode: 'hotkey', hwnd, keys: 'ctrl+a' });
      await ok('desktop_input', { mode: 'type', hwnd, text });
      assert.ok((await ok('desktop_snapshot', { hwnd })).text.includes(text));
    },
    async () => assert.ok((await ok('desktop_perceive', { hwnd })).json.count > 0),
    () => ok('desktop_clipboard_write', { text: `copy ${below(1e6)}` }),
  ];
}

/** Makes `calls` mixed calls, and fails if memory, handles, processes or temporary files pile up. */
export async function load({ calls, seed, env, report }) {
  await using site = await startSite({ '/tick': 'ok' });
  await using display = await startDisplay({ size: '1280x800' });
  const { hwnd } = await display.open('mousepad', [], 'Mousepad');
  const temporary = scratch();
  await using server = await startServer({
    args: ['--tools', 'all', '--headless'],
    env: { ...display.env, ...env, TMPDIR: temporary },
  });
  const url = site.page(PAGE.replace('FRAME', site.page('<button>Inner</button>').replace('127.0.0.1', 'localhost')));
  let made = 0;
  const counted =
    (method) =>
    (...args) => {
      made++;
      return server[method](...args);
    };
  const { below, pick } = seeded(seed);
  const all = steps({ ok: counted('ok'), fails: counted('fails') }, { url, hwnd, below });
  for (const step of all) await step();

  const tenths = [];
  for (let tenth = 1; tenth <= 10; tenth++) {
    // The lowest reading is the one nearest to a collection, and so to what is really held.
    let megabytes = Number.POSITIVE_INFINITY;
    do {
      await pick(all)();
      megabytes = Math.min(megabytes, Math.round(residentMegabytes(server.pid)));
    } while (made < (calls * tenth) / 10);
    site.requests.length = 0;
    tenths.push({
      megabytes,
      handles: openHandles(server.pid),
      processes: descendantsOf(server.pid).length,
      files: readdirSync(temporary).length,
    });
    report(`${made} calls: ${JSON.stringify(tenths.at(-1))}`);
  }
  const [middle, last] = [tenths[4], tenths[9]];
  const slack = { megabytes: middle.megabytes * 0.15, handles: 4, processes: 4, files: 0 };
  for (const [what, most] of Object.entries(slack))
    assert.ok(last[what] - middle[what] <= most, `${what} grew: ${middle[what]} to ${last[what]}`);

  const started = descendantsOf(server.pid);
  await server.close();
  await until(() => !started.some(({ pid }) => isRunning(pid)), 'every process to end', 2000);
  assert.deepEqual(readdirSync(temporary), []);
  assert.equal(server.stderr(), '');
}
