import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { scratch, startServer } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { startSite } from '../harness/site.js';

const [root, outside, allowed, temporary, userHome] = Array.from({ length: 5 }, scratch);
const env = { TMPDIR: temporary, HOME: userHome };
const COOKIES = '127.0.0.1\tFALSE\t/\tFALSE\t0\tname\tvalue\n';
const OUTSIDE = /outside the allowed folders.*--allow-path/s;

function file(...parts) {
  const path = join(...parts);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, COOKIES);
  return path;
}

let site;
let display;
let server;
const secrets = join(root, 'secrets.env');
before(async () => {
  [site, display] = await Promise.all([startSite(), startDisplay({ size: '800x600' })]);
  writeFileSync(secrets, 'TOKEN=abc123def\n');
  const vision = {
    DESKHAND_VISION_BASE_URL: site.url('/v1'),
    DESKHAND_VISION_MODEL: 'm',
    DESKHAND_VISION_API_KEY: 'key-123456',
  };
  server = await startServer({
    args: ['--tools', 'all', '--headless', '--allow-path', allowed, '--secrets', secrets],
    env: { ...display.env, ...env, ...vision },
    home: join(root, 'deskhand'),
    cwd: outside,
    roots: [root, userHome],
  });
  await server.ok('browser_navigate', { url: site.page('<input type=file id=f>') });
});
after(() => Promise.all([server.close(), site.close(), display.close()]));

const upload = (file_path) => ['browser_upload', { selector: '#f', file_path }];
const readers = (path) => [
  upload(path),
  ['browser_drag_files', { selector: '#f', file_paths: [file(root, 'fine.txt'), path] }],
  ['browser_import_cookies', { file: path }],
  ['desktop_perceive', { path }],
  ['desktop_vision', { path }],
];

test('no tool reads outside the allowed folders, by a plain path, .., a link or a file URL', async () => {
  const target = file(outside, 'private.txt');
  symlinkSync(target, join(root, 'link.txt'));
  symlinkSync(outside, join(root, 'door'));
  const sibling = file(`${root}-sibling`, 'a.txt');
  const paths = [
    target,
    `${root}/../${target.split('/').slice(-2).join('/')}`,
    join(root, 'link.txt'),
    join(root, 'door/private.txt'),
  ];
  for (const path of [...paths, pathToFileURL(target).href, sibling]) {
    for (const [tool, args] of readers(path)) await server.fails(tool, args, OUTSIDE);
  }
  const { text } = await server.fails(...upload(target), OUTSIDE);
  for (const folder of [root, allowed, temporary]) assert.ok(text.includes(folder), text);
  assert.equal((await server.ok('browser_evaluate', { script: 'f.files.length' })).json, 0);
});

test('no tool writes outside them, not through a link to a file that does not exist yet either', async () => {
  const { hwnd } = await display.open('xterm', ['-T', 'Subject'], '^Subject$');
  const empty = scratch();
  symlinkSync(join(empty, 'new.png'), join(root, 'dangling.png'));
  const writers = [
    ['browser_screenshot'],
    ['browser_pdf'],
    ['desktop_screenshot'],
    ['desktop_window_screenshot', { hwnd }],
  ];
  for (const path of [join(empty, 'a.png'), join(root, 'dangling.png'), `../../../${empty.split('/').at(-1)}/b.png`]) {
    for (const [tool, args] of writers) await server.fails(tool, { ...args, path, overwrite: true }, OUTSIDE);
  }
  assert.deepEqual(readdirSync(empty), []);
  for (const [tool, args] of writers) {
    const path = file(root, `${tool}.${tool === 'browser_pdf' ? 'pdf' : 'png'}`);
    await server.fails(tool, { ...args, path }, /exists.*overwrite:true/s);
    assert.equal(readFileSync(path, 'utf8'), COOKIES);
    await server.ok(tool, { ...args, path, overwrite: true });
    assert.match(readFileSync(path, 'latin1'), /^.(PNG|PDF)/);
  }
});

test('profiles, the log, the secrets file and key folders are out of reach inside an allowed folder', async () => {
  await server.ok('profile_create', { name: 'work' });
  const key = file(root, '.ssh/id_ed25519');
  symlinkSync(key, join(root, 'innocent.txt'));
  const paths = [
    file(server.home, 'profiles/work/probe'),
    join(server.home, 'log.jsonl'),
    secrets,
    key,
    join(root, 'innocent.txt'),
    file(userHome, '.aws/credentials'),
    file(userHome, '.config/google-chrome/Default/Cookies'),
    file(temporary, 'deskhand-private-x/Cookies'),
  ];
  for (const path of paths) {
    await server.fails(...upload(path), /no tool can reach it/);
    await server.fails('desktop_screenshot', { path, overwrite: true }, /no tool can reach it/);
  }
});

test('roots, --allow-path, the temporary folder and the output folder work, with paths as people give them', async () => {
  const spaced = file(root, 'my notes é.txt');
  const given = [
    spaced,
    `"${spaced}"`,
    pathToFileURL(spaced).href,
    'my notes é.txt',
    file(allowed, 'a.txt'),
    file(temporary, 'b.txt'),
  ];
  for (const path of given) await server.ok(...upload(path));
  file(userHome, 'c.txt');
  await server.ok(...upload('~/c.txt'));
  await server.ok('desktop_screenshot', { path: 'shots/one.png' });
  assert.ok(existsSync(join(server.home, 'output/shots/one.png')));
  await server.ok(...upload('shots/one.png'));
  await server.fails(...upload(join(root, 'missing.txt')), /no file at/);
  await server.fails(...upload(root), /not a regular file/);
});

test("Deskhand's own data is readable by its owner alone", () => {
  const mode = (path) => (statSync(join(server.home, path)).mode & 0o777).toString(8);
  assert.deepEqual(['.', 'output', 'profiles', 'log.jsonl', 'output/shots/one.png'].map(mode), [
    '700',
    '700',
    '700',
    '600',
    '600',
  ]);
});

test('with no roots the working directory counts, unless it is the home folder', async () => {
  for (const [cwd, counts] of [
    [outside, true],
    [userHome, false],
  ]) {
    await using rootless = await startServer({ cwd, env: { ...display.env, ...env } });
    const result = await rootless.call('desktop_screenshot', { path: join(cwd, 'here.png'), confirm: true });
    assert.equal(existsSync(join(cwd, 'here.png')), counts, result.all);
  }
});
