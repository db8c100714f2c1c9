import assert from 'node:assert/strict';
import { test } from 'node:test';
import { usePages } from '../pages/harness.js';

const person = { asked: [], answer: 'Yes, once' };
const elicit = ({ message, requestedSchema }) => {
  person.asked.push(message);
  person.choices = requestedSchema.properties.answer.enum;
  return { action: 'accept', content: { answer: person.choices.find((each) => each.startsWith(person.answer)) } };
};
const pages = usePages({ args: ['--confirm', 'ask'], elicit });
const PAY = `<button onclick="fetch('/paid-' + location.hostname)">Pay</button>`;
const elsewhere = (html) => pages.site.page(html).replace('127.0.0.1', 'localhost');
const click = (text) => ({ op: 'click', text });

function assertAsked(...parts) {
  for (const part of parts) assert.ok(person.asked.at(-1).includes(part), `${part} is not in: ${person.asked.at(-1)}`);
}

test('every write of a batch is shown, with the site where it happens', async () => {
  await pages.open(PAY);
  const { port } = pages.site;
  const url = elsewhere('<input id=a><input id=password type=password>');
  const note = 'word '.repeat(100);
  const steps = [
    ...Array(25).fill({ op: 'wait', ms: 1 }),
    click('Pay'),
    { op: 'navigate', url },
    { op: 'fill', selector: '#a', text: note },
    { op: 'fill', selector: '#password', text: 'hunter2' },
  ];
  await pages.ok('exec', { steps });
  assertAsked(
    `click the button "Pay" on 127.0.0.1:${port}; then open "${url}", then type "${note}"`,
    `7 characters into the element "#password" on localhost:${port}.`,
  );
  assert.deepEqual(person.choices, ['No', 'Yes, once']);
});

test('a script, the files that are written and each option are shown whole', async () => {
  await pages.open(PAY);
  const script = `${'void 0; '.repeat(200)}1`;
  await pages.ok('evaluate', { script, path: 'title.json', overwrite: true });
  assertAsked(script, 'save the result as "title.json", replacing');
  await pages.ok('exec', { script });
  assertAsked(script);
  await pages.server.call('browser_exec', {
    steps: [
      { ...click('Pay'), clicks: 2, modifiers: ['Shift'] },
      { op: 'extract', path: 'page.md' },
    ],
  });
  assertAsked('clicks: 2', 'modifiers: ["Shift"]', 'path: "page.md"');
  await pages.ok('navigate', { url: pages.site.url(`/?${'q'.repeat(500)}=end`), discard: true });
  assertAsked('=end" and discard any unsaved work');
});

test('what cannot be shown whole is refused, and nobody is asked', async () => {
  await pages.open(`<input id=a>${PAY}`);
  const asked = person.asked.length;
  const long = 'x'.repeat(5000);
  for (const [tool, args] of [
    ['evaluate', { script: `"${long}"` }],
    ['exec', { script: `return "${long}"` }],
    ['type', { selector: '#a', text: long }],
    ['exec', { steps: Array(200).fill(click('Pay')) }],
  ])
    await pages.fails(tool, args, /must be shown all.*the limit is 4000/s);
  assert.equal(person.asked.length, asked);
});

test('after a yes, a step does not act on a site or an element other than the one shown for it', async () => {
  const shop = elsewhere(PAY);
  const start = () => pages.open(`<a href="${shop}">Shop</a>`);
  for (const batch of [
    { steps: [click('Shop'), click('Pay')] },
    // The second site is shown here, but for another step.
    { steps: [click('Shop'), click('Pay'), { op: 'navigate', url: shop }] },
    { script: 'await h.click("Shop"); await h.click("Pay")' },
  ]) {
    await start();
    await pages.fails('exec', batch, /has not agreed to actions on \\"localhost/);
  }
  pages.site.routes['/moved'] = (_request, response) => response.writeHead(302, { location: shop }).end();
  await pages.fails(
    'exec',
    { steps: [{ op: 'navigate', url: pages.site.url('/moved') }, click('Pay')] },
    /has not agreed/,
  );
  assert.ok(!pages.site.requests.includes('/paid-localhost'));

  await pages.open(
    `<button onclick="b.textContent = 'Delete all'">Next</button><button id=b onclick="fetch('/deleted')">Keep</button>`,
  );
  await pages.fails('exec', { steps: [click('Next'), { op: 'click', selector: '#b' }] }, /Keep.*is now .*Delete all/);
  assert.ok(!pages.site.requests.includes('/deleted'));

  await pages.ok('exec', { script: `await h.navigate('${shop}'); await h.click('Pay')` });
  assertAsked(`and act on localhost:${pages.site.port}`);
});

test('"always" for the site that a batch ends on does not cover its steps on another', async () => {
  const url = elsewhere(PAY);
  person.answer = 'Yes, always';
  await pages.ok('navigate', { url });
  const asked = person.asked.length;
  await pages.ok('evaluate', { script: `"${'x'.repeat(5000)}".length` });
  assert.equal(person.asked.length, asked);
  person.answer = 'Yes, once';
  await pages.open(PAY);
  person.answer = 'No';
  await pages.fails('exec', { steps: [click('Pay'), { op: 'navigate', url }] }, /did not agree/);
});

test('text at the caret is not shown if it goes into a password field, and then goes nowhere else', async () => {
  person.answer = 'Yes, once';
  const form = '<label>User <input id=user autofocus></label><label>Key <input id=key type=password></label>';
  const [type, tab] = [(text) => ({ op: 'type', text }), { op: 'press', key: 'Tab' }];
  for (const [html, steps] of [
    [form, [click('User'), type('ana'), tab, type('hunter2')]],
    [form, [click('Key'), type('hunter2'), { op: 'press', key: 'Shift+Tab' }, type('ana')]],
    [`<iframe src="${pages.site.page(form)}"></iframe>`, [click('User'), type('ana'), click('Key'), type('hunter2')]],
  ]) {
    await pages.open(html);
    await pages.ok('exec', { steps });
    assertAsked('type "ana" into whatever', '7 characters into the password field');
  }
  await pages.ok('type', { text: 'hunter3' });
  assertAsked('7 characters into the password field');

  await pages.open(`${form}<script>key.onfocus = () => user.focus()</script>`);
  await pages.fails('exec', { steps: [click('Key'), type('unseen')] }, /agreed to this step on the password field/);
  assert.equal(await pages.value('user.value.length'), 0);
});
