import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { scratch } from '../harness/client.js';
import { editRecord, startAccountSite, startProfileServer } from './rig.js';

let site;
let server;
const names = async (driver) => (await driver.ok('profiles_list', { max_chars: 1e6 })).json.map(({ name }) => name);

before(async () => {
  site = await startAccountSite();
  server = await startProfileServer(site);
});
after(() => Promise.all([server.close(), site.close()]));

test('a profile is created, listed and never overwritten', async () => {
  await server.ok('profile_create', { name: 'Straße', group: 'shop', tags: 'a, b', note: 'first' });
  await server.fails('profile_create', { name: 'STRASSE', note: 'second' }, /already exists/);
  await server.fails('profile_create', { name: 'Default' }, /already exists/);
  const [{ created, ...listed }] = (await server.ok('profiles_list', { tag: 'B' })).json;
  const meta = { group: 'shop', tags: ['a', 'b'], note: 'first', last_launched: null };
  assert.deepEqual(listed, { name: 'Straße', os: 'linux', engine: listed.engine, proxy: null, status: 'idle', meta });
  assert.ok(Date.parse(created) <= Date.now());
  const folder = join(server.home, 'profiles', 'strasse');
  assert.deepEqual(
    [folder, join(folder, 'profile.json')].map((path) => statSync(path).mode & 0o777),
    [0o700, 0o600],
  );
});

test('names in any script work, and unfit ones are refused with the reason', async () => {
  for (const name of ['客'.repeat(120), '😀'.repeat(120), 'ana@example.com', 'ends.', '__proto__', '--flag']) {
    await server.ok('profile_create', { name });
    assert.ok((await names(server)).includes(name));
  }
  const unfit = {
    '../up': /starts with a dot/,
    'a/b': /holds one of/,
    'nul.txt': /Windows device/,
    'a\tb': /control/,
    ['x'.repeat(121)]: /longer than 120/,
    ' ': /empty/,
  };
  for (const [name, reason] of Object.entries(unfit)) await server.fails('profile_create', { name }, reason);
  await server.fails('profile_delete', { name: '..' }, /starts with a dot/);
  await server.fails('profile_create', { name: 'x', engine: 'netscape' }, /"netscape" is unknown. Installed: .*chrom/);
});

test('settings merge, and an unset option changes nothing', async () => {
  const before = (await server.ok('profile_create', { name: 'merge', group: 'g', tags: ['t'], note: 'n' })).json;
  const after = (
    await server.ok('profile_settings', { name: 'MERGE', note: 'new', group: '', tags: null, force_dark: 'true' })
  ).json;
  assert.deepEqual(after, { ...before, force_dark: true, meta: { ...before.meta, note: 'new' } });
  const { meta } = (await server.ok('profile_settings', { name: 'merge', tags: [], group: ' ' })).json;
  assert.deepEqual([meta.tags, meta.group], [[], null]);
  await server.fails('profile_settings', { name: 'nobody', note: 'x' }, /no profile named "nobody"/);
});

test('the trash keeps every copy, and restores the newest or the one asked for', async () => {
  for (const note of ['old', 'new']) {
    await server.ok('profile_create', { name: 'Twice', note });
    await server.ok('profile_delete', { name: 'twice' });
  }
  const [newest, oldest] = (await server.ok('trash_list')).json;
  assert.deepEqual([newest.name, oldest.name, newest.deleted_at > oldest.deleted_at], ['Twice', 'Twice', true]);
  const note = async () => (await server.ok('profile_settings', { name: 'twice' })).json.meta.note;
  await server.ok('profile_restore', { name: 'twice' });
  assert.equal(await note(), 'new');
  await server.fails('profile_restore', { name: 'twice' }, /already exists/);
  await server.ok('profile_delete', { name: 'twice' });
  await server.fails('profile_restore', { name: 'twice', id: '../../profiles/merge' }, /holds no profile/);
  await server.ok('profile_restore', { name: 'twice', id: oldest.id });
  assert.equal(await note(), 'old');
});

test('a damaged profile hides no other, and a newer format is refused by name and left as it is', async () => {
  await using own = await startProfileServer(site);
  for (const name of ['cut', 'future', 'whole']) await own.ok('profile_create', { name });
  writeFileSync(join(own.home, 'profiles/cut/profile.json'), '{"password": "s3cret" oops');
  mkdirSync(join(own.home, 'profiles/empty'));
  writeFileSync(join(own.home, 'profiles/notes.txt'), '');
  editRecord(own.home, 'future', (record) => Object.assign(record, { format: 2 }));
  const future = readFileSync(join(own.home, 'profiles/future/profile.json'), 'utf8');

  const { json, all } = await own.ok('profiles_list');
  assert.deepEqual(
    json.map(({ name, status }) => `${name} ${status}`),
    ['cut unreadable', 'empty unreadable', 'future unreadable', 'whole idle'],
  );
  assert.doesNotMatch(all, /s3cret/);
  await own.fails('profile_start', { name: 'cut' }, /"cut" is damaged/);
  for (const tool of ['profile_start', 'profile_settings'])
    await own.fails(tool, { name: 'future' }, /"future" has format 2.*format 1/);
  assert.equal(readFileSync(join(own.home, 'profiles/future/profile.json'), 'utf8'), future);
  await own.ok('profile_delete', { name: 'cut' });
  assert.equal((await own.ok('trash_list')).json[0].name, 'cut');
});

test('two servers share the store: one wins each name, and no edit is lost', async () => {
  await using other = await startProfileServer(site, { home: server.home });
  for (let round = 0; round < 10; round++) {
    const name = `shared${round}`;
    const made = await Promise.all([server, other].map((each) => each.call('profile_create', { name, confirm: true })));
    assert.deepEqual(made.map(({ isError }) => isError).sort(), [false, true]);
    await Promise.all([
      server.ok('profile_settings', { name, group: 'g' }),
      other.ok('profile_settings', { name, note: 'n' }),
    ]);
    const { meta } = (await server.ok('profile_settings', { name })).json;
    assert.deepEqual([meta.group, meta.note], ['g', 'n']);
  }
});

test('calls sent together keep their order', async () => {
  const tools = ['profile_create', 'profile_delete', 'profile_restore', 'profile_settings'];
  const answers = await Promise.all([
    ...tools.map((tool) => server.ok(tool, { name: 'piped' })),
    server.ok('profiles_list', { max_chars: 1e6 }),
  ]);
  assert.ok(answers.at(-1).json.some(({ name }) => name === 'piped'));
});

test('a kill in the middle of creating, editing, deleting and restoring loses nothing', async () => {
  const home = scratch();
  const created = [];
  for (const [round, delay] of fc.sample(fc.integer({ min: 0, max: 60 }), { seed: 7, numRuns: 12 }).entries()) {
    await using victim = await startProfileServer(site, { home });
    const listed = (await victim.ok('profiles_list', { max_chars: 1e6 })).json;
    const trashed = (await victim.ok('trash_list')).json;
    assert.deepEqual(
      listed.filter(({ status }) => status !== 'idle'),
      [],
    );
    const kept = [...listed, ...trashed].map(({ name }) => name);
    for (const name of created) assert.equal(kept.filter((each) => each === name).length, 1, name);
    for (const { name } of trashed) await victim.ok('profile_restore', { name });
    if (round > 0) await victim.ok('profile_settings', { name: created.at(-1), note: 'its lock was taken over' });

    const begun = Promise.withResolvers();
    const churn = async (lane) => {
      for (let count = 0; ; count++) {
        const name = `p${round}-${lane}-${count}`;
        await victim.ok('profile_create', { name });
        begun.resolve(created.push(name));
        await victim.ok('profile_settings', { name, note: 'x'.repeat(5000) });
        await victim.ok('profile_delete', { name });
        await victim.ok('profile_restore', { name });
      }
    };
    const lanes = Promise.allSettled([0, 1, 2, 3].map(churn));
    await begun.promise;
    await sleep(delay);
    process.kill(victim.pid, 'SIGKILL');
    for (const { reason } of await lanes) assert.match(reason.message, /closed|connected/i);
  }
  assert.ok(readdirSync(join(home, 'profiles')).length > 12);
});
