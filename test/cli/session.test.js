import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { COMMAND, refOf, scratch, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { startSite } from '../harness/site.js';
import { deskhand } from './run.js';

const site = await startSite();
after(() => site.close());
const COUNTER = '<input aria-label=Name><button onclick="n.textContent++">Add</button><p>Count <b id=n>0</b></p>';

/** Commands in one home. Its sessions end with the test. */
function shell(t) {
  const home = scratch();
  // The temporary folder is open to every command, so it must not hold the tests' own folders.
  const TMPDIR = scratch();
  const run = (words, options) =>
    deskhand(words, { home, ...options, env: { DESKHAND_HOME: join(home, 'data'), TMPDIR, ...options?.env } });
  const ok = async (...words) => {
    const result = await run(words);
    assert.equal(result.code, 0, result.all);
    return result.stdout;
  };
  const sessions = async () => JSON.parse(await ok('session', 'list', '--json'));
  t.after(async () => Promise.all((await sessions()).map(({ name }) => ok('session', 'stop', name))));
  return { home, run, ok, sessions };
}

function isRunning(pid) {
  return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

test('tabs and refs last from one command to the next, in sessions side by side', async (t) => {
  const { ok, run, sessions } = shell(t);
  const [page] = await Promise.all([
    ok('browser', 'navigate', site.page(COUNTER), '--confirm'),
    ok('browser', 'list-tabs'),
    ok('--session', 'Other', 'call', 'browser_navigate', '--url', site.page('<p>Elsewhere'), '--confirm'),
  ]);
  assert.match(await ok('browser', 'click', refOf(page, '"Add"'), '--confirm'), /Count 1/);
  assert.match(await ok('browser', '--confirm', 'click', 'Add'), /Count 2/);
  assert.match(await ok('browser', 'type', '--confirm', refOf(page, '"Name"'), '--', '--help me'), /value="--help me"/);
  assert.match(await ok('browser', 'type', 'input', '', '--confirm'), /"Name"(?! value)/);
  assert.match(await ok('call', 'browser_snapshot', '--session=other'), /Elsewhere/);
  assert.match((await run(['browser', 'click', 'a', 'b', 'c'])).stderr, /more words than parameters/);
  assert.match(await ok('browser', 'click', '--help'), /--within/);
  assert.match(await ok('browser'), /navigate URL \[FIND\]/);

  const [first, second] = await sessions();
  assert.deepEqual([first.name, second.name], ['default', 'other']);
  await ok('session', 'stop');
  await until(() => !isRunning(first.pid));
  assert.match(await ok('browser', 'snapshot', '--session', 'other'), /Elsewhere/);
  assert.equal((await run(['browser', 'click', refOf(page, '"Add"'), '--confirm'])).code, 1);
});

test('each command has its own gate, folders and secrets', async (t) => {
  const { home, ok, run } = shell(t);
  const secrets = join(home, 'secrets.txt');
  writeFileSync(secrets, 'PIN=80417-x\nPIN_HOSTS=127.0.0.1\n');
  await ok('browser', 'navigate', site.page(`${COUNTER}<input type=password><input type=file>`), '--confirm', 'off');
  assert.match((await run(['browser', 'click', 'Add'])).stderr, /confirm/);
  assert.match((await run(['browser', 'click', 'Add', '--confirm', '--read-only'])).stderr, /--read-only/);
  assert.match(
    (await run(['browser', 'click', 'Add', '--confirm'], { env: { DESKHAND_CONFIRM: 'ask' } })).stderr,
    /must agree/,
  );
  assert.match((await run(['browser', 'snapshot', '--tools', 'desktop'])).stderr, /group, which is off/);
  assert.match(await ok('browser', 'snapshot'), /Count 0/);

  await ok('browser', 'type', '[type=password]', '{{PIN}}', '--confirm', '--secrets', secrets);
  assert.equal((await run(['browser', 'type', '[type=password]', '{{PIN}}', '--confirm'])).code, 1);

  const projects = scratch();
  const [one, two] = ['one', 'two'].map((name) => join(projects, name));
  for (const cwd of [one, two]) {
    mkdirSync(cwd, { recursive: true });
    await run(['browser', 'screenshot', 'shot.png', '--confirm'], { cwd });
    assert.ok(existsSync(join(cwd, 'shot.png')));
  }
  const upload = ['browser', 'upload', '[type=file]', '../one/shot.png', '--confirm'];
  assert.equal((await run([...upload, '--allow-path', '../one'], { cwd: two })).code, 0);
  assert.match((await run(upload, { cwd: two })).stderr, /outside the allowed folders/);
});

test('a command with other host rules does not share the session, and says so', async (t) => {
  const { ok, run } = shell(t);
  const url = site.page('<p>Open to all');
  await ok('browser', 'navigate', url, '--confirm');
  const blocked = await run(['browser', 'navigate', url, '--confirm', '--block-host', '127.0.0.1']);
  assert.match(blocked.stderr, /started with another --block-host.*ran by itself.*--block-host/s);
  assert.equal(blocked.code, 1);
  assert.match(await ok('browser', 'snapshot'), /Open to all/);
});

test('Ctrl+C cancels a command and keeps the session; a killed session is said, and started again', async (t) => {
  const { home, ok, run, sessions } = shell(t);
  await ok('browser', 'navigate', site.page(COUNTER), '--confirm');
  const waiting = (name) => ['browser', 'evaluate', `fetch('/${name}'); new Promise(() => {})`, '--confirm'];
  const env = { PATH: process.env.PATH, HOME: home, DESKHAND_HOME: join(home, 'data') };
  const interrupted = spawn(COMMAND[0], [...COMMAND.slice(1), ...waiting('first')], { env });
  await until(() => site.requests.includes('/first'));
  interrupted.kill('SIGINT');
  await once(interrupted, 'exit');
  assert.match(await ok('browser', 'snapshot'), /Count 0/);

  const [{ pid }] = await sessions();
  const cut = run(waiting('second'));
  await until(() => site.requests.includes('/second'));
  process.kill(pid, 'SIGKILL');
  assert.match((await cut).stderr, /may have been sent/);
  assert.match(await ok('browser', 'navigate', site.page('<p>Again'), '--confirm'), /Again/);
});

test('the terminal of each command is guarded, whichever started the session', async (t) => {
  await using display = await startDisplay();
  const { home, run } = shell(t);
  const env = { ...display.env, DESKHAND_HOME: join(home, 'data') };
  await run(['desktop', 'windows-list'], { env });
  const out = join(home, 'out');
  const script = `"$@" desktop input type hello --hwnd $WINDOWID --confirm > ${out}.tmp 2>&1; mv ${out}.tmp ${out}; exec cat`;
  await display.open(
    'env',
    [
      `DESKHAND_HOME=${env.DESKHAND_HOME}`,
      'xterm',
      '-T',
      'agent',
      '-e',
      'sh',
      '-c',
      `sleep 1; ${script}`,
      'sh',
      ...COMMAND,
    ],
    'agent',
  );
  await until(() => existsSync(out));
  assert.match(readFileSync(out, 'utf8'), /--allow-own-windows/);
  assert.doesNotMatch(readFileSync(out, 'utf8'), /ran by itself/);
});

test('the skill is a short page, and its examples work', async (t) => {
  await using display = await startDisplay();
  const { home, ok } = shell(t);
  const [path] = /\S+SKILL\.md/.exec(await ok('install', 'skill'));
  const page = readFileSync(path, 'utf8');
  assert.ok(Buffer.byteLength(page) <= 3000, `${Buffer.byteLength(page)} bytes`);
  const url =
    site.page(`<title>Orders</title><input aria-label=City><button onclick="out.textContent = 'Found'">Search</button>
    <table><tr><th>Name<th>Action${[170, 17].map((n) => `<tr><td>Order ${n}<td><button onclick="out.textContent = 'Saved ${n}'">Edit</button>`).join('')}</table><p id=out></p>`);
  const examples = [...page.matchAll(/```sh\n(.*?)```/gs)].map(([, lines]) => lines).join('');
  const script = `deskhand() { ${/it is: `(.*)`/.exec(page)[1]} "$@"; }\n${examples.replace('localhost:3000', url)}`;
  const cwd = scratch();
  const env = { ...display.env, PATH: process.env.PATH, DESKHAND_HOME: join(home, 'data') };
  const { stdout } = await promisify(execFile)('sh', ['-ec', script], { env, cwd });
  assert.match(stdout, /value="Oslo".*Saved 17.*"Orders".*Hello.*Stopped the session/s);
  assert.match(readFileSync(join(cwd, 'orders.csv'), 'utf8'), /Order 170/);
});
