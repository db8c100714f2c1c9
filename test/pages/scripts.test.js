import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startServer } from '../harness/client.js';
import { usePages } from './harness.js';

const pages = usePages();
const FORM = `<form onsubmit="event.preventDefault(); out.textContent = 'Sent ' + [...new FormData(this).values()]">
  <label>Name * <input name=n></label><label>Land <select name=l onchange="setTimeout(() => town.add(new Option('Bergen')), 100)"><option>-<option>Norway</select></label>
  <label>Town <select name=t id=town></select></label><label><input type=checkbox name=c> Agree</label><button>Send</button></form><p id=out></p>`;
/** Each step's name and whether it was done, in the order in which they ran. */
function outcomes({ json: { done, failed = [] } }) {
  const all = done.map((step) => `${step.split(' ')[0]} true`);
  for (const { step, op } of failed.toSorted((a, b) => a.step - b.step)) all.splice(step - 1, 0, `${op} false`);
  return all;
}
const resultOf = async (script) => (await pages.ok('exec', { script })).json.result;

test('a whole form is one call, from the address to the result', async () => {
  const fields = { Name: 'Ana', Land: 'Norway', Town: 'Bergen', Agree: 'true' };
  const steps = [
    { op: 'navigate', url: pages.site.page(FORM) },
    ...Object.entries(fields).map(([label, text]) => ({ op: 'fill', label, text })),
    { op: 'click', text: 'Send' },
  ];
  const done = await pages.ok('exec', { steps });
  assert.deepEqual(
    outcomes(done),
    steps.map(({ op }) => `${op} true`),
  );
  assert.match(done.json.done[1], /^fill @\d+$/);
  assert.match(done.notices, /"Sent Ana,Norway,Bergen,on"/);
});

test('steps stop at the first failure, and none runs if one is malformed', async () => {
  await pages.open(FORM);
  const send = { op: 'click', text: 'Send' };
  await pages.fails(
    'exec',
    { steps: [send, { op: 'fill', selector: 'input' }] },
    /Step 2: fill needs text.*\nNo step was run/,
  );
  const stopped = await pages.fails(
    'exec',
    {
      steps: [{ op: 'fill', label: 'Name', text: '' }, { op: 'click', selector: '#none' }, send],
    },
    /#none/,
  );
  assert.deepEqual(outcomes(stopped), ['fill true', 'click false']);
  assert.deepEqual([stopped.json.failed[0].step, stopped.json.not_run], [2, 1]);
  assert.equal(await pages.value('out.textContent'), '');
  await pages.fails('exec', { steps: Array(201).fill(send) }, /steps.*200/);
  await pages.fails('exec', {}, /either steps or script/);
});

const fills = (texts) => Object.entries(texts).map(([id, text]) => ({ op: 'fill', selector: `#${id}`, text }));

test('in a run of fills, a field that listens to keys gets them, and Enter goes to the last', async () => {
  await pages.open(`<form onsubmit="out.textContent = [...new FormData(this).values(), heard]; return false">
    <input id=a name=a value=Old><textarea id=b name=b></textarea><input id=c name=c onkeypress="heard += event.key">
    <input id=d name=d type=email><input id=e name=e type=number><input id=f name=f><button>Send</button></form>
    <p id=out></p><script>heard = ''</script>`);
  const steps = [
    ...fills({ a: 'Zoë', b: '世界', c: 'xy', d: ' a@b.c ', e: '15', f: 'z' }),
    { op: 'press', key: 'Enter' },
  ];
  assert.match((await pages.ok('exec', { steps })).notices, /"Zoë,世界,xy,a@b.c,15,z,xy"/);
});

const UNFILLABLE = {
  'read-only': '<input id=b value=1 readonly>',
  disabled: '<fieldset disabled><input id=b value=1></fieldset>',
  hidden: '<input id=b value=1 hidden>',
  inert: '<p inert><input id=b value=1></p>',
  'behind a dialog': '</dialog><input id=b value=1><script>box.close(); box.showModal()</script>',
  'too short for the text': '<input id=b value=1 maxlength=2>',
  'for numbers': '<input id=b value=1 type=number>',
};
for (const [what, html] of Object.entries(UNFILLABLE)) {
  test(`a run of fills stops at a field that is ${what}, and leaves it as it was`, async () => {
    await pages.open(`<dialog id=box open><input id=a><input id=c>${html}`);
    const stopped = await pages.fails('exec', { steps: fills({ a: 'one', b: 'two', c: 'three' }) }, /refused/);
    assert.deepEqual(outcomes(stopped), ['fill true', 'fill false']);
    assert.deepEqual(await pages.value('[a.value, b.value, c.value]'), ['one', '1', '']);
  });
}

test('a form holds a filled field to its minimum length', async () => {
  await pages.open('<form><input id=a><input id=b minlength=5><input id=c><button>Send</button></form>');
  const steps = [...fills({ a: 'one', b: 'two', c: 'three' }), { op: 'click', text: 'Send' }];
  assert.match((await pages.ok('exec', { steps })).notices, /value="two" invalid=/);
});

test('a field is found by the label that only stands beside it', async () => {
  await pages.open(
    '<div><label>Phone:</label><input id=a></div><div><input type=checkbox id=b> <span>Agree</span></div><table><tr><td>Fax<td><input id=c></table>',
  );
  await pages.ok('exec', { script: `await h.fill('Phone', '5'); await h.fill('Agree', true); await h.fill('Fax', 6)` });
  assert.deepEqual(await pages.value('[a.value, b.checked, c.value]'), ['5', true, '6']);
});

test('a dialog stops the steps after the one that opened it', async () => {
  await pages.open('<button onclick="alert(1)">A</button>');
  const click = { op: 'click', text: 'A' };
  assert.deepEqual(outcomes(await pages.fails('exec', { steps: [click, click] }, /alert/)), [
    'click true',
    'click false',
  ]);
  await pages.ok('dialog', { action: 'accept' });
});

test('a script drives the page through h, and can decide by what it reads', async () => {
  await pages.open(FORM);
  const script = `await h.fill('[name=n]', 'Bo'); await h.scroll('down', 10); await h.scroll(-10); await h.wait(1);
    await h.click(/(@\\d+) \\[button/.exec(await h.snapshot())[1]); await h.wait('#out');
    return { said: await h.extract('#out') }`;
  assert.deepEqual(await resultOf(script), { said: 'Sent Bo,-' });
  assert.equal(await resultOf('async (h) => (await h.extract("#out")).length'), 9);
});

test('a script stops at a failure that it does not catch', async () => {
  await pages.open(FORM);
  assert.deepEqual(outcomes(await pages.fails('exec', { script: `h.click('#none'); h.click('button')` }, /#none/)), [
    'click false',
  ]);
  const caught = await pages.ok('exec', { script: `try { await h.click('#none') } catch {} await h.click('button')` });
  assert.deepEqual(outcomes(caught), ['click false', 'click true']);
  await pages.fails('exec', { script: 'await h.click(' }, /SyntaxError/);
});

test('a script has nothing but h', async () => {
  const reach =
    '[typeof process, typeof require, typeof fetch, typeof document, h.click.constructor("return typeof process")()]';
  assert.deepEqual(await resultOf(reach), Array(5).fill('undefined'));
});

test('a script is held to its limits of time, memory, depth and calls', async () => {
  const limits = {
    'for (;;) {}': /computed for more than/,
    'for (;;) await null': /computed for more than/,
    'const all = []; for (;;) all.push(new ArrayBuffer(8e6))': /out of memory/,
    'const down = () => down() + 1; down()': /stack/i,
    'for (;;) h.wait(0)': /1000 calls/,
    'await new Promise(() => {})': /never happen/,
  };
  for (const [script, pattern] of Object.entries(limits)) await pages.fails('exec', { script }, pattern);
  assert.equal(await resultOf('1 + 1'), 2);
});

test('evaluate takes an expression, statements or a function, and gives JSON', async () => {
  await pages.open('<p id=a>Hi</p><script>const taken = 1</script>');
  const results = [
    ['1 + 1;', 2],
    ['{ a: 1 }', { a: 1 }],
    ['const taken = 2; taken * 2', 4],
    ['const x = await Promise.resolve(3); return x', 3],
    ['function () { return a.textContent }', 'Hi'],
    ['async () => [taken] // a comment', [1]],
    ['new Promise((done) => setTimeout(done, 10, false))', false],
    ['undefined', null],
    ['[NaN, 2n, new Date(0), new Set([1]), a]', ['NaN', '2', '1970-01-01T00:00:00.000Z', [1], '<p id="a">Hi</p>']],
    ['const loop = {}; loop.self = loop; loop', { self: '[circular]' }],
  ];
  for (const [script, expected] of results) assert.deepEqual(await pages.value(script), expected, script);
  await pages.fails('evaluate', { script: 'missing.x' }, /threw "ReferenceError: missing is not defined"/);
  await pages.fails('evaluate', { script: 'Promise.reject("no")' }, /threw "no"/);
  await pages.fails('evaluate', { script: '1 +' }, /SyntaxError/);
});

test('the person who is asked is told the element and the site, and never a password', async () => {
  const asked = [];
  const elicit = ({ message, requestedSchema }) => {
    const [[name, { enum: choices }]] = Object.entries(requestedSchema.properties);
    return asked.push(message) > 1
      ? { action: 'decline' }
      : { action: 'accept', content: { [name]: choices.find((each) => /once/i.test(each)) } };
  };
  await using server = await startServer({ args: ['--headless', '--confirm', 'ask'], elicit });
  await server.ok('browser_navigate', {
    url: pages.site.page('<input type=password aria-label=Key><button id=b>Pay now</button>'),
  });
  await server.fails('browser_click', { selector: '#b' }, /./);
  await server.fails(
    'browser_exec',
    {
      steps: [
        { op: 'fill', label: 'Key', text: 'hunter2' },
        { op: 'click', selector: '#b' },
      ],
    },
    /./,
  );
  assert.match(asked[1], /click the button "Pay now" on 127\.0\.0\.1/);
  assert.match(asked[2], /type 7 characters into the textbox "Key", then click the button "Pay now"/);
});

test('words in lower case are a label or a text, unless they name tags', async () => {
  await pages.open(`<label>name <input id=a></label><label>address <input id=b></label><textarea id=c></textarea>
    <button onclick="this.textContent = [a.value, b.value, c.value]">sign up</button>`);
  const script = `await h.fill('name', 'Ana'); await h.fill('address', 'Oslo'); await h.fill('textarea', 'Hi');
    await h.click('sign up'); return h.extract('body button')`;
  assert.equal((await pages.ok('exec', { script })).json.result, 'Ana,Oslo,Hi');
});
