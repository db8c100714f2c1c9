import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../harness/client.js';
import { usePages } from './harness.js';

const secrets = join(scratch(), 'secrets.env');
writeFileSync(secrets, 'PIN=s3cret-4711\nPIN_HOSTS=localhost\n');
const pages = usePages({ args: ['--secrets', secrets] });
const type = (text, more = {}) => pages.ok('type', { selector: '#a', text, ...more });
const refuses = (text, pattern) => pages.fails('type', { selector: '#a', text }, pattern);

async function holds(html, text, expected = text) {
  await pages.open(html);
  await type(text);
  assert.deepEqual(await pages.value('a.value ?? a.innerText'), expected);
}

test('typing replaces the value with any text, and an empty text clears it', async () => {
  for (const listener of ['', 'onkeydown="0"']) {
    await holds(`<input id=a value=old ${listener}>`, 'Zoë "中文" 👩‍🔧 <b>');
    await holds(`<textarea id=a ${listener}>old</textarea>`, 'one\r\n\ttwo\n', 'one\n\ttwo\n');
    await holds(`<input id=a type=email value=old ${listener}>`, '');
  }
  await holds('<textarea id=a onkeyup="0"></textarea>', 'long '.repeat(1500));
  await holds(`<input id=a readonly onfocus="this.removeAttribute('readonly')">`, 'open');
  await holds('<input id=a>', 'copied\n', 'copied');
  await holds('<input id=a type=number value=1>', '-2.5');
  await holds('<div id=a contenteditable><p>old</p><p>text</p></div>', 'new');
});

test('key and input listeners fire for each character, and the focus stays', async () => {
  await pages.open(`<input id=a><script>seen = [];
    for (const type of ['keydown', 'input', 'keyup', 'blur']) a.addEventListener(type, (e) => seen.push(e.isTrusted && (e.key ?? e.type)))</script>`);
  await type('a!');
  assert.deepEqual(await pages.value('seen'), ['a', 'input', 'a', '!', 'input', '!']);
});

test('a field with no listener for keys still fires a real change as the focus leaves, and can be undone', async () => {
  await pages.open('<input id=a value=old onchange="seen = event.isTrusted && value"><input>');
  await type('new');
  await pages.ok('press', { key: 'Tab' });
  assert.equal(await pages.value('seen'), 'new');
  await pages.ok('press', { key: 'Control+z' });
  assert.equal(await pages.value('a.value'), 'old');
});

test('a mask is obeyed, and the answer shows what it made of the text', async () => {
  await pages.open(`<input id=a oninput="if (value.length === 2) value += '/'">`);
  assert.match((await type('1227')).all, /value="12\/27"/);
});

test('suggestions that come after a pause are in the answer', async () => {
  await pages.open(
    `<input id=a oninput="clearTimeout(window.t); t = setTimeout(() => { hits.innerHTML = '<li role=option>' + a.value + 'lo' }, 300)"><ul id=hits role=listbox></ul>`,
  );
  assert.match((await type('Os')).text, /\[option\] "Oslo"/);
});

test('the boxes of a one-time code are filled from the first', async () => {
  await pages.open(`<p id=code>${'<input maxlength=1 oninput="this.nextSibling?.focus()">'.repeat(4)}</p>`);
  await pages.ok('type', { selector: 'input:first-child', text: '4711' });
  assert.equal(await pages.value('[...code.children].map((box) => box.value).join("")'), '4711');
});

test('a select takes a label or a value, and lists its options otherwise', async () => {
  const select = '<select id=a><option value=no>Norway<option value=se>Sweden<option disabled>Mars</select>';
  await holds(select, 'sweden', 'se');
  await holds(select, 'se');
  await refuses('Peru', /no option "Peru".*\n.*\["Norway","Sweden","Mars"\]/);
  await refuses('Mars', /disabled/);
  await pages.open(select.replace('id=a', 'id=a multiple'));
  assert.match((await type('Norway, se')).text, /value="Norway, Sweden"/);
});

test('dates and times are taken as people write them, unless that could mean two things', async () => {
  for (const text of ['2027-03-31', '31.03.2027', '3/31/2027', 'March 31, 2027'])
    await holds('<input id=a type=date>', text, '2027-03-31');
  await refuses('03/04/2027', /takes a date such as/);
  await refuses('2027-02-30', /takes a date such as/);
  for (const text of ['2027-03', '3/2027', 'March 2027']) await holds('<input id=a type=month>', text, '2027-03');
  await holds('<input id=a type=time>', '2:30 PM', '14:30');
  await holds('<input id=a type=datetime-local>', '2027-03-31 14:30', '2027-03-31T14:30');
  await holds('<input id=a type=range>', '70');
  await refuses('700', /takes a number on its scale/);
});

test('a group of radio buttons takes the label of one', async () => {
  const radios = ['Card', 'Cash'].map((name) => `<label><input type=radio name=p value=${name}>${name}</label>`);
  await pages.open(`<form id=f><fieldset id=a><legend>Payment</legend>${radios.join('')}</fieldset></form>`);
  await pages.ok('exec', { steps: [{ op: 'fill', label: 'Payment', text: 'cash' }] });
  assert.equal(await pages.value('f.p.value'), 'Cash');
  await refuses('Gold', /No option.*"Gold"\.\n.*"Card"/);
});

test('a check box is set, not toggled', async () => {
  await pages.open('<input id=a type=checkbox>');
  for (const text of ['true', 'true', 'false']) {
    await type(text);
    assert.equal(String(await pages.value('a.checked')), text);
  }
  await refuses('maybe', /true or false/);
});

test('what does not take the text is an error, never a success', async () => {
  const cases = [
    ['<input id=a readonly value=x>', /read-only/],
    ['<input id=a disabled>', /disabled/],
    ['<p id=a>Text</p>', /takes no text/],
    ['<input id=a maxlength=3>', /at most 3 characters/],
    ['<input id=a type=number>', /takes a number/],
    ['<input id=a onkeydown="return false">', /did not let/],
    ['<input id=a value=x oninput="value = `x`">', /did not let/],
    ['<input id=a type=checkbox onclick="return false">', /did not let/],
    ['<input id=a onfocus="b.focus()"><input id=b>', /cannot take the focus/],
  ];
  for (const [html, pattern] of cases) {
    await pages.open(html);
    await refuses('true', pattern);
  }
  assert.equal(await pages.value('b.value'), '');
});

test('submit presses Enter, and a form that the browser holds back says why', async () => {
  await pages.open(`<form action="${pages.site.page('<h1>Results</h1>')}"><input id=a name=q type=email></form>`);
  assert.match((await type('ana', { submit: true })).text, /invalid=".*@/);
  assert.match((await type('ana@b.c', { submit: true })).text, /q=ana%40b\.c[\s\S]*"Results"/);
});

test('select-all and Backspace empty a field, by the name that either system gives the chord', async () => {
  for (const key of ['Control+a', 'Meta+A', 'ctrl + a']) {
    await holds('<input id=a>', 'some text');
    await pages.ok('press', { key });
    await pages.ok('press', { key: 'Backspace' });
    assert.equal(await pages.value('a.value'), '');
  }
  await pages.fails('press', { key: 'hello' }, /key: expected a key.*"hello"/);
});

test('a key says where it moved the focus', async () => {
  await holds('<input id=a><button>Next</button>', 'x');
  assert.match((await pages.ok('press', { key: 'Tab' })).text, /^Pressed Tab\n~ @\d+ \[button\] "Next" focused$/);
});

test('a password is in no answer or log, even when the page shows it', async () => {
  const next = pages.site.page('Welcome');
  const answers = [
    await pages.open(`<form action="${next}"><label>Password <input id=a name=p type=password value="prefilled"></label></form>
      <div role=button>Key <input type=password value=prefilled></div><button onclick="a.type = 'text'">Show</button>`),
    await pages.ok('click', { text: 'Show' }),
    await pages.ok('snapshot', { full: true }),
    await pages.ok('extract'),
    await pages.ok('snapshot', { find: 'Password' }),
    await type('tr0ub4dor&3', { submit: true }),
  ];
  assert.match(answers[0].text, /\[textbox\] "Password" filled/);
  assert.ok(pages.site.requests.some((url) => url.includes('p=tr0ub4dor')));
  const { home } = pages.server;
  const logs = readdirSync(home, { recursive: true }).filter((name) => name.endsWith('.jsonl'));
  assert.ok(logs.length > 0);
  const said = [...answers.map(({ all }) => all), ...logs.map((name) => readFileSync(join(home, name), 'utf8'))];
  assert.doesNotMatch(said.join('\n'), /prefilled|tr0ub4dor/);
  await pages.open(`<form action="${next}"><input id=a name=p type=password></form>`);
  assert.doesNotMatch((await type('swordfish', { submit: true })).all, /swordfish/);
  await pages.open(
    `<form action="${next}"><input name=key type=password value="open sesame"><button>Go</button></form>`,
  );
  const sent = [await pages.ok('click', { text: 'Go' }), await pages.ok('list_tabs')];
  assert.ok(pages.site.requests.some((url) => url.endsWith('key=open+sesame')));
  assert.doesNotMatch(sent.map(({ all }) => all).join('\n'), /sesame/);
});

test("a secret is typed only where the field's own frame has a host named for it", async () => {
  const field = (id) => `<input id=${id} oninput="fetch('/typed-${id}-' + value)">`;
  const allowed = (url) => url.replace('127.0.0.1', 'localhost');
  await pages.ok('navigate', {
    url: allowed(pages.site.page(`${field('a')}<iframe src="${pages.site.page(field('b'))}"></iframe>`)),
  });
  assert.match((await type('{{PIN}}')).text, /value="\{\{PIN\}\}"/);
  assert.ok(pages.site.requests.includes('/typed-a-s3cret-4711'));
  await pages.fails('type', { selector: '#b', text: '{{PIN}}' }, /may not be typed on "127\.0\.0\.1"/);
  for (const args of [
    { steps: [{ op: 'fill', selector: '#b', text: '{{PIN}}' }] },
    { script: 'await h.fill("#b", "{{PIN}}")' },
  ]) {
    await pages.fails('exec', args, /may not be typed/);
  }
  assert.ok(!pages.site.requests.some((url) => url.startsWith('/typed-b')));

  await pages.open(`<iframe src="${allowed(pages.site.page(field('c')))}"></iframe>`);
  assert.doesNotMatch(
    (await pages.ok('exec', { script: 'await h.fill("#c", "{{PIN}}"); return h.extract()' })).all,
    /s3cret/,
  );
  assert.ok(pages.site.requests.includes('/typed-c-s3cret-4711'));
});

test('a page that logs a field at every key is not shown the start of a secret by itself', async () => {
  const html = '<input id=a oninput="console.log(value)" onkeyup="document.title = value.length">';
  await pages.ok('navigate', { url: pages.site.page(html).replace('127.0.0.1', 'localhost') });
  assert.match((await type('{{PIN}}')).text, /\[title\] "11"/);
  assert.doesNotMatch((await pages.ok('console')).all, /s3c/);
});
