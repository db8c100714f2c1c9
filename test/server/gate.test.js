import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { refOf, scratch, startServer } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { descendantsOf } from '../harness/processes.js';
import { startSite } from '../harness/site.js';

/** Written out, not derived from the definitions, so that a write that is declared as a read fails here. */
const READS = `desktop_screen_size desktop_windows_list desktop_window_info desktop_perceive desktop_snapshot
  browser_snapshot browser_wait_for browser_list_downloads browser_list_tabs
  profiles_list trash_list session_snapshot session_tabs browser_console browser_network flow_list`.split(/\s+/);

let site;
let display;
before(async () => {
  [site, display] = await Promise.all([startSite(), startDisplay({ size: '1024x768' })]);
});
after(() => Promise.all([site.close(), display.close()]));

/** Arguments that would make each tool write: the required ones, and those that turn a read into a write. */
async function everyWrite(folder) {
  await using lister = await startServer({ args: ['--tools', 'all'] });
  const { tools } = await lister.client.listTools();
  const named = { url: site.url('/written'), path: `${folder}/written.png`, reveal: true, live: true };
  const sample = (name, { type, enum: options }) =>
    named[name] ?? options?.[0] ?? { string: 'a', integer: 200, number: 200, boolean: true, array: ['a'] }[type];
  return tools
    .filter(({ name }) => !READS.includes(name))
    .map(({ name, inputSchema: { properties, required = [] } }) => {
      const given = Object.entries(properties).filter(([each]) => required.includes(each) || each in named);
      return [name, Object.fromEntries(given.map(([each, schema]) => [each, sample(each, schema)]))];
    });
}

const REFUSALS = {
  'without confirm:true': [[], [undefined, false, 'false', null, ''], /Nothing was done.*confirm:true/s],
  'under --read-only': [['--read-only'], [true], /Nothing was done.*--read-only/s],
  'under --confirm ask, with a client that cannot ask': [
    ['--confirm', 'ask'],
    [true],
    /Nothing was done.*elicitation/s,
  ],
};

for (const [when, [flags, confirms, pattern]] of Object.entries(REFUSALS)) {
  test(`${when}, no write of any group changes anything`, async () => {
    const folder = scratch();
    const writes = await everyWrite(folder);
    assert.ok(writes.length >= 52, `${writes.length} writes`);
    const pointer = await display.run('xdotool', 'getmouselocation');
    await using server = await startServer({ args: ['--tools', 'all', ...flags], env: display.env });
    for (const [name, args] of writes) {
      for (const confirm of confirms) await server.fails(name, { ...args, confirm }, pattern);
    }
    assert.deepEqual(descendantsOf(server.pid), []);
    assert.deepEqual(readdirSync(server.home), ['log.jsonl']);
    assert.deepEqual(readdirSync(folder), []);
    assert.ok(!site.requests.includes('/written'));
    assert.equal(await display.run('xdotool', 'getmouselocation'), pointer);
  });
}

test('reads need no confirmation, "true" confirms, and --confirm off needs none', async () => {
  await using server = await startServer({ env: display.env });
  assert.equal((await server.call('desktop_mouse', { action: 'position' })).isError, false);
  assert.ok((await server.call('desktop_screenshot')).image);
  await server.ok('desktop_mouse', { action: 'move', x: '10', y: '20', confirm: 'true' });
  await using open = await startServer({ args: ['--confirm', 'off'], env: display.env });
  assert.equal((await open.call('desktop_mouse', { action: 'move', x: 30, y: 40 })).isError, false);
  assert.match(await display.run('xdotool', 'getmouselocation'), /x:30 y:40/);
});

/** A server whose person gives the answers that the test lines up. */
async function asking(options) {
  const person = { asked: [], answers: [] };
  const elicit = async (question) => {
    person.asked.push(question);
    const answer = await (person.answers.shift() ?? (() => ({ action: 'decline' })))(question);
    return typeof answer === 'string' ? { action: 'accept', content: { answer } } : answer;
  };
  return { person, server: await startServer({ args: ['--confirm', 'ask', '--headless'], elicit, ...options }) };
}
const choices = (question) => question.requestedSchema.properties.answer.enum;
const once = () => 'Yes, once';
const always = (question) => choices(question).at(-1);
const SHOP = '<p id=n>0 paid</p><button onclick="n.textContent=parseInt(n.textContent)+1+\' paid\'">Pay now</button>';

test('ask names the element and the site, takes nothing but a yes, and remembers it for that site alone', async () => {
  const { person, server } = await asking();
  await using _ = server;
  const url = site.page(SHOP);
  person.answers.push(once);
  const ref = refOf((await server.ok('browser_navigate', { url })).all, 'Pay now');

  const noes = [
    { action: 'decline' },
    { action: 'cancel' },
    'No',
    'Yes',
    { action: 'accept', content: {} },
    { action: 'accept' },
  ];
  for (const no of [...noes, { action: 'decline', content: { answer: 'Yes, once' } }]) {
    person.answers.push(() => no);
    await server.fails('browser_click', { ref }, /./);
  }
  assert.match(person.asked.at(-1).message, new RegExp(`click .*"Pay now" on 127.0.0.1:${site.port}`));
  assert.deepEqual(person.asked.at(-1).requestedSchema.required, ['answer']);
  assert.match((await server.ok('browser_extract')).text, /0 paid/);

  person.answers.push(once, always);
  const before = person.asked.length;
  for (let click = 0; click < 4; click++) await server.ok('browser_click', { ref });
  assert.equal(person.asked.length, before + 2);
  assert.match((await server.ok('browser_extract')).text, /4 paid/);

  await server.fails('browser_navigate', { url: site.url('/other', 'localhost') }, /did not agree/);
  assert.ok(!site.requests.includes('/other'));
});

test('a grant for one site does not cover the steps or the script that go to another', async () => {
  const { person, server } = await asking();
  await using _ = server;
  person.answers.push(always);
  await server.ok('browser_navigate', { url: site.page(SHOP) });
  const url = site.url('/elsewhere', 'localhost');
  await server.fails('browser_exec', { steps: [{ op: 'navigate', url }] }, /did not agree/);
  assert.match((await server.call('browser_exec', { script: `await h.navigate('${url}')` })).all, /has not agreed/);
  assert.ok(!site.requests.includes('/elsewhere'));

  const shop = site.page(SHOP).replace('127.0.0.1', 'localhost');
  await server.ok('browser_navigate', { url: site.page(`<a href="${shop}">Shop</a>`) });
  const steps = [
    { op: 'click', text: 'Shop' },
    { op: 'click', text: 'Pay now' },
  ];
  assert.match((await server.call('browser_exec', { steps })).all, /has not agreed to actions on/);
  assert.doesNotMatch((await server.ok('browser_extract')).text, /1 paid/);
});

test('a yes is not carried over to an element that changed while the person read', async () => {
  const { person, server } = await asking();
  await using _ = server;
  const { promise: held, resolve: hold } = Promise.withResolvers();
  site.routes['/change'] = (_request, response) => hold(response);
  person.answers.push(once);
  await server.ok('browser_navigate', {
    url: site.page(`${SHOP}<button id=b onclick="n.textContent='deleted'">Keep</button>`),
  });
  person.answers.push(once);
  await server.ok('browser_evaluate', { script: 'void fetch("/change").then(() => b.textContent = "Delete all")' });
  person.answers.push(async () => {
    (await held).end();
    await server.ok('browser_wait_for', { text: 'Delete all' });
    return once();
  });
  await server.fails('browser_click', { selector: '#b' }, /did not agree/);
  assert.match(person.asked.at(-1).message, /"Delete all"/);
  assert.doesNotMatch((await server.ok('browser_extract')).text, /deleted/);
});

test('ask names a window by its title, and remembers a yes for that window alone', async () => {
  const first = await display.open('xterm', ['-T', 'Ledger', '-e', 'cat'], '^Ledger$');
  const second = await display.open('xterm', ['-T', 'Letters', '-e', 'cat'], '^Letters$');
  const { person, server } = await asking({ env: display.env });
  await using _ = server;
  person.answers.push(always);
  for (const text of ['a', 'b']) await server.ok('desktop_input', { mode: 'type', hwnd: first.hwnd, text });
  await server.fails('desktop_input', { mode: 'type', hwnd: second.hwnd, text: 'c' }, /did not agree/);
  assert.deepEqual(
    person.asked.map(({ message }) => /"(Ledger|Letters)"/.exec(message)[1]),
    ['Ledger', 'Letters'],
  );
});
