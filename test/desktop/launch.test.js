import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { scratch, startServer } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';

let display;
let server;
const folder = scratch();
const launch = (more) => ({ steps: [{ op: 'launch', ...more }] });
const start = (env) =>
  startServer({ env: { ...display.env, TMPDIR: scratch(), ...env }, args: ['--allow-path', folder] });

function write(name, content, mode) {
  writeFileSync(join(folder, name), content, { mode });
  return join(folder, name);
}

function install(id, keys) {
  const applications = join(display.env.HOME, '.local/share/applications');
  mkdirSync(applications, { recursive: true });
  writeFileSync(join(applications, `${id}.desktop`), `[Desktop Entry]\nType=Application\n${keys}\n`);
}

before(async () => {
  display = await startDisplay({ size: '1280x800' });
  server = await start();
});
after(async () => {
  await server.close();
  await display.close();
});

test('a program opens a document with its accessibility on, and outlives the server', async () => {
  const path = write('-a b $(c).txt', 'first words');
  const own = await start({ NO_AT_BRIDGE: '1' });
  const { all } = await own.ok('desktop_exec', launch({ app: 'featherpad', path }));
  assert.match(all, /\[textbox\] .*value="first words"/);
  await own.close();
  const steps = [
    { op: 'window', window: 'a b' },
    { op: 'type', text: 'new ' },
    { op: 'menu', text: 'File > Save' },
  ];
  await server.ok('desktop_exec', { steps: [...steps, { op: 'window', action: 'close' }] });
  assert.equal(readFileSync(path, 'utf8').trimEnd(), 'new first words');
});

test("a document alone opens in the person's chosen application, also when that is running", async () => {
  mkdirSync(join(display.env.HOME, '.config'), { recursive: true });
  const choice = '[Default Applications]\ntext/plain=org.xfce.mousepad.desktop\n';
  writeFileSync(join(display.env.HOME, '.config/mimeapps.list'), choice);
  for (const word of ['apples', 'pears']) {
    const { all } = await server.ok('desktop_exec', launch({ path: write(`${word}.txt`, `many ${word}`) }));
    assert.match(all, new RegExp(`${word}.txt - Mousepad.*many ${word}`, 's'));
  }
});

test('scripts, programs, shortcuts and files elsewhere are refused, and nothing runs', async () => {
  const mark = join(folder, 'ran');
  const script = `#!/bin/sh\ntouch ${mark}\n`;
  symlinkSync(write('run.sh', script, 0o755), join(folder, 'link.txt'));
  const paths = [
    join(folder, 'run.sh'),
    join(folder, 'link.txt'),
    write('notes.txt', script, 0o755),
    write('plain', `touch ${mark}\n`, 0o755),
    write('setup.EXE', 'x'),
    write('picture.png', readFileSync('/bin/true'), 0o755),
    write('app.desktop', `[Desktop Entry]\nExec=touch ${mark}\n`),
  ];
  for (const path of paths) await server.fails('desktop_exec', launch({ path }), /"refused".*opens only documents/);
  const elsewhere = join(scratch(), 'private.txt');
  writeFileSync(elsewhere, 'x');
  await server.fails('desktop_exec', launch({ app: 'Mousepad', path: elsewhere }), /"refused"/);
  for (const app of ['/bin/touch', `xterm -e touch ${mark}`, 'sh']) {
    await server.fails('desktop_exec', launch({ app }), /"refused".*No installed application is called/);
  }
  await server.fails('desktop_exec', launch({ app: 'XTerm', path: write('a.txt', '') }), /cannot be given a file/);
  assert.equal(existsSync(mark), false);
});

test('a near miss, a tie, a missing program and one with no window each say so', async () => {
  install('gone', 'Name=Gone Away\nExec=/nowhere/gone');
  install('quiet', 'Name=Quiet Away\nExec=sh -c "exit 0"');
  await server.fails('desktop_exec', launch({ app: 'Mouspad' }), /Most like it: \\"Mousepad\\"/);
  await server.fails('desktop_exec', launch({ app: 'Away' }), /fits \\"Gone Away\\", \\"Quiet Away\\"/);
  await server.fails('desktop_exec', launch({ app: 'Gone Away' }), /"failed".*could not be started/);
  await server.fails('desktop_exec', launch({ app: 'Quiet Away', timeout_ms: 1000 }), /"unconfirmed".*shown no window/);
});
