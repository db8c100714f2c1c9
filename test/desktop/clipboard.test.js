import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import x11 from 'x11';
import { scratch, startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { chromiumEditor, clipboardOf, featherpad, mousepad, quit } from './programs.js';

let display;
let server;
before(async () => {
  display = await startDisplay({ size: '1280x800' });
  server = await startServer({ env: display.env });
});
after(async () => {
  await server.close();
  await display.close();
});

for (const [toolkit, open] of Object.entries({ GTK: mousepad, Qt: featherpad, Chromium: chromiumEditor })) {
  test(`${toolkit} pastes what was written, small and large`, async (t) => {
    const editor = await open(display);
    t.after(() => quit(display, editor));
    for (const text of ['é 中文 😀\nsecond line', `${'Zeile für Zeile, '.repeat(5)}\n`.repeat(3200)]) {
      await server.ok('desktop_clipboard_write', { text });
      await server.ok('desktop_input', { mode: 'hotkey', hwnd: editor.hwnd, keys: 'ctrl+v' });
      const pasted = await editor.take(server);
      assert.ok(pasted === text, `${pasted.length} of ${text.length} characters`);
    }
  });
}

test('the longest text arrives whole, and old programs get Latin-1', async () => {
  const text = '中文'.repeat(500_000);
  await server.ok('desktop_clipboard_write', { text });
  const file = join(scratch(), 'pasted');
  await display.run('sh', '-c', 'xclip -o -selection clipboard >"$0"', file);
  assert.ok(readFileSync(file, 'utf8') === text);
  await server.ok('desktop_clipboard_write', { text: 'é中' });
  await display.run('sh', '-c', 'xclip -o -selection clipboard -t STRING >"$0"', file);
  assert.equal(readFileSync(file, 'latin1'), 'é?');
  await server.ok('desktop_clipboard_write', { text: '' });
  assert.equal(await clipboardOf(display), '');
});

test("cleaning empties it, also of another program's text", async () => {
  display.start('sh', ['-c', 'printf theirs | xclip -quiet -selection clipboard']);
  await until(async () => (await clipboardOf(display).catch(() => '')) === 'theirs');
  await server.ok('desktop_clipboard_clean');
  await assert.rejects(clipboardOf(display), /not available/);
});

test("the desktop's clipboard manager is given the text when the server ends", async (t) => {
  const { client, screen } = await new Promise((resolve) =>
    x11.createClient({ display: display.env.DISPLAY }, (_, setup) => resolve(setup)),
  );
  t.after(() => client.terminate());
  const window = client.AllocID();
  client.CreateWindow(window, screen[0].root, 0, 0, 1, 1);
  const selection = await new Promise((resolve) =>
    client.InternAtom(false, 'CLIPBOARD_MANAGER', (_, atom) => resolve(atom)),
  );
  client.SetSelectionOwner(window, selection);
  await client.sync();
  let saved;
  client.on('event', async (request) => {
    if (request.name !== 'SelectionRequest') return;
    saved = await clipboardOf(display);
    client.SendEvent(request.requestor, 0, 0, { ...request, name: 'SelectionNotify', type: 31 });
  });
  const own = await startServer({ env: display.env });
  await own.ok('desktop_clipboard_write', { text: 'keep me' });
  await own.close();
  assert.equal(saved, 'keep me');
});
