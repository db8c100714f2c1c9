import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { refOf, scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { startSite } from '../harness/site.js';

const VALUE = 'Zebra&Quartz/73 #é';
const PLAIN = 'marmalade4271kite';
const LEAK = /zebra|quartz|marmalade|4271/i;

let site;
let display;
let server;
before(async () => {
  [site, display] = await Promise.all([startSite(), startDisplay({ size: '1024x768' })]);
  const file = join(scratch(), 'secrets.env');
  const lines = [
    '\ufeffPASSWORD="Zebra&Quartz/73 #é"',
    'PASSWORD_HOSTS=example.com, 127.0.0.1',
    '# A comment',
    `export PHRASE = ${PLAIN}`,
    'PHRASE_APPS=xterm',
  ];
  writeFileSync(file, lines.join('\r\n'));
  server = await startServer({ args: ['--tools', 'all', '--headless', '--secrets', file], env: display.env });
});
after(() => Promise.all([server.close(), site.close(), display.close()]));

test('the agent is told the names, and the page gets the value', async () => {
  assert.match(server.client.getInstructions(), /\{\{PASSWORD\}\}, \{\{PHRASE\}\}\./);
  site.routes['/echo'] = (request, response) => {
    const value = new URL(request.url, site.url()).searchParams.get('q');
    const script = `const v = ${JSON.stringify(value)}; document.title = p.textContent = v; console.log(v);
      fetch('/api', { method: 'POST', headers: { 'x-copy': btoa(encodeURIComponent(v)).length }, body: JSON.stringify({ v }) })`;
    response.setHeader('content-type', 'text/html; charset=utf-8').end(`<p id=p></p><script>${script}</script>`);
  };
  await server.ok('browser_navigate', { url: site.page('<form action=/echo><input name=q aria-label=Word></form>') });
  const answers = [await server.ok('browser_type', { selector: 'input', text: '{{PASSWORD}}', submit: true })];
  const sent = site.requests.find((url) => url.startsWith('/echo'));
  assert.equal(new URL(sent, site.url()).searchParams.get('q'), VALUE);

  await until(() => site.requests.includes('/api'));
  for (const tool of [
    'browser_snapshot',
    'browser_extract',
    'browser_list_tabs',
    'browser_console',
    'browser_network',
  ]) {
    answers.push(await server.ok(tool));
  }
  for (const script of [
    'location.href',
    '({ [document.title]: [p.innerHTML] })',
    'throw new Error(p.textContent)',
    'alert(p.textContent)',
  ]) {
    answers.push(await server.call('browser_evaluate', { script, confirm: true }));
  }
  await server.ok('browser_dialog', { action: 'accept' });
  for (const { all } of answers) {
    assert.doesNotMatch(all, LEAK);
    assert.match(all, /\{\{PASSWORD\}\}/);
  }
  for (let id = 1; id < 6; id++) assert.doesNotMatch((await server.call('browser_network', { id })).all, LEAK);
});

test('no page of a long answer holds a piece of a secret', async () => {
  await server.ok('browser_navigate', { url: site.page(`<p>before ${PLAIN} after</p>`) });
  for (const tool of ['browser_extract', 'browser_snapshot']) {
    for (let offset = 0; offset < 20; offset += 3) {
      assert.doesNotMatch((await server.call(tool, { max_chars: 9, offset })).all, /marm|lade|4271|kite/);
    }
  }
});

test("a secret is not typed on another host, in another host's frame, or where none was named", async () => {
  const form = site.page('<input aria-label=Inner>').replace('127.0.0.1', 'localhost');
  const { all } = await server.ok('browser_navigate', {
    url: site.page(`<input id=a><iframe src="${form}"></iframe>`),
  });
  await server.fails('browser_type', { selector: '#a', text: '{{PHRASE}}' }, /PHRASE may not be typed.*PHRASE_HOSTS/s);
  await server.fails(
    'browser_type',
    { ref: refOf(all, 'Inner'), text: '{{PASSWORD}}' },
    /may not be typed on "localhost"/,
  );
  await server.ok('browser_navigate', { url: form });
  const steps = [{ op: 'fill', selector: 'input', text: '{{PASSWORD}}' }];
  assert.match((await server.call('browser_exec', { steps, confirm: true })).all, /may not be typed/);
  assert.equal((await server.ok('browser_evaluate', { script: 'document.querySelector("input").value' })).json, '');
  await server.ok('browser_type', { selector: 'input', text: '{{unknown}}' });
  assert.equal(
    (await server.ok('browser_evaluate', { script: 'document.querySelector("input").value' })).json,
    '{{unknown}}',
  );
});

test('a secret is typed in the program named for it alone, and is not read back off the screen', async () => {
  const file = join(scratch(), 'typed');
  const args = ['-T', 'Vault', '-fa', 'DejaVu Sans Mono', '-fs', '14', '-e', 'sh', '-c', 'cat > "$0"', file];
  const { hwnd } = await display.open('xterm', args, '^Vault$');
  await server.fails('desktop_input', { mode: 'type', hwnd, text: '{{PASSWORD}}' }, /may not be typed in "xterm"/);
  await server.ok('desktop_input', { mode: 'type', hwnd, text: '{{PHRASE}}', send: 'enter' });
  await until(() => existsSync(file) && readFileSync(file, 'utf8') === `${PLAIN}\n`);
  for (const tool of ['desktop_perceive', 'desktop_snapshot']) {
    const { all } = await server.ok(tool, { hwnd });
    assert.doesNotMatch(all, LEAK);
    assert.match(all, /\{\{PHRASE\}\}/);
  }
});

test('neither the log nor stderr holds a secret', () => {
  assert.doesNotMatch(readFileSync(join(server.home, 'log.jsonl'), 'utf8') + server.stderr(), LEAK);
});
