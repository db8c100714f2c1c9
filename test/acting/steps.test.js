import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../harness/client.js';
import { usePages } from '../pages/harness.js';

const folder = scratch();
const pages = usePages({ args: ['--allow-path', folder] });
const run = (...steps) => pages.ok('exec', { steps });

test('type goes in at the caret and replaces nothing', async () => {
  for (const html of [
    '<input id=a value=ad>',
    '<textarea id=a onkeyup=0>ad</textarea>',
    '<p id=a contenteditable>ad',
  ]) {
    await pages.open(html);
    await run(
      { op: 'press', selector: '#a', key: 'End' },
      { op: 'press', key: 'ArrowLeft' },
      { op: 'type', text: 'b' },
    );
    assert.match((await pages.ok('type', { text: 'c' })).text, /^Typed into @\d+ \[textbox\]/);
    await pages.ok('exec', { script: 'await h.type("!")' });
    assert.equal(await pages.value('a.value ?? a.innerText'), 'abc!d');
  }
});

test('type is refused where nothing takes text, and fails where the page drops it', async () => {
  await pages.open(
    '<button id=b onclick="clicked = 1">Pay</button><input id=a onkeydown="return false"><p id=tree role=tree tabindex=0>',
  );
  await pages.fails('type', { text: 'a b' }, /Nothing has the focus/);
  await pages.value('b.focus()');
  await pages.fails('type', { text: 'a b' }, /takes no text/);
  assert.equal(await pages.value('window.clicked ?? 0'), 0);
  await pages.value('tree.focus()');
  await pages.fails('type', { text: 'a' }, /takes no text/);
  await pages.value('a.focus()');
  await pages.fails('type', { text: 'x' }, /did not let/);
});

test('a password that is typed at the caret is in no answer', async () => {
  await pages.open('<input id=a type=password oninput="document.title = value">');
  await pages.ok('click', { selector: '#a' });
  assert.doesNotMatch((await pages.ok('type', { text: 'tr0ub4dor&3' })).all, /tr0ub4dor/);
  assert.equal(await pages.value('a.value.length'), 11);
});

test('repeat presses a key that often', async () => {
  await pages.open('<input id=a type=number value=1 autofocus>');
  await pages.ok('click', { selector: '#a' });
  assert.match((await pages.ok('press', { key: 'ArrowUp', repeat: 4 })).text, /^Pressed ArrowUp 4 times/);
  await pages.ok('exec', { script: 'await h.press("ArrowUp", { repeat: 2 })' });
  assert.equal(await pages.value('a.value'), '7');
});

test('a batch answers the dialogs that its steps open, and goes on', async () => {
  await pages.open(`<button onclick="if (confirm('Sure?')) setTimeout(() => out.append(prompt('Name?')), 50)">Rename</button>
    <button onclick="out.append('!')">Next</button><p id=out></p>`);
  const accept = { op: 'dialog', action: 'accept' };
  const { all } = await run(
    { op: 'click', text: 'Rename' },
    accept,
    { ...accept, prompt_text: 'Ana' },
    { op: 'click', text: 'Next' },
  );
  assert.match(all, /"Ana!"/);
  assert.doesNotMatch(all, /is open/);
  await pages.ok('exec', { script: 'await h.click("Rename"); await h.dialog("dismiss"); await h.click("Next")' });
  assert.equal(await pages.value('out.textContent'), 'Ana!!');
});

test('a dialog stops a batch that does not answer it, and the next batch can', async () => {
  await pages.open(`<button onclick="kept = confirm('Sure?')">Delete</button>`);
  const click = { op: 'click', text: 'Delete' };
  await pages.fails('exec', { steps: [click, click] }, /confirm dialog/);
  await pages.fails('exec', { steps: [{ op: 'dialog', action: 'maybe' }] }, /accept or dismiss/);
  await run({ op: 'dialog', action: 'dismiss' });
  assert.equal(await pages.value('kept'), false);
  await pages.fails('exec', { steps: [{ op: 'dialog', action: 'accept' }] }, /No dialog is open/);
});

test('drag takes words, and an offset from the centre', async () => {
  await pages.open(`<body onmouseup="at = [event.x, event.y]" style="margin:0"><style>p { user-select: none; margin: 0; width: 100px; height: 100px }</style>
    <p>Table</p><p id=bin>done pile</p><table><tr><td>Other</table>`);
  await run({ op: 'drag', from: 'Table', to: 'done pile', dx: 20, dy: -10 });
  assert.deepEqual(await pages.value('at'), [70, 140]);
  await pages.ok('drag', { from: '#bin', dx: 200 });
  assert.deepEqual(await pages.value('at'), [250, 150]);
  await pages.fails('drag', { from: '#bin', dx: 9000 }, /outside the view/);
});

test('a role and a container name an element for a fill, a key and an upload', async () => {
  const file = join(folder, 'a.txt');
  writeFileSync(file, 'a');
  const row = (name) =>
    `<tr><td>${name}<td><input><td><input type=file aria-label=Scan><td><a href=# onclick="opened = '${name}'">Open</a>`;
  await pages.open(`<table>${row('First order')}${row('Second order')}</table>`);
  const within = 'Second order';
  await run(
    { op: 'fill', role: 'textbox', within, text: 'x' },
    { op: 'upload', label: 'Scan', role: 'button', within, file_path: file },
    { op: 'press', label: 'Open', role: 'link', within, key: 'Enter' },
  );
  assert.deepEqual(
    await pages.value('[opened, ...[...document.querySelectorAll("input")].map((each) => each.value)]'),
    [...[within, '', ''], ...['x', 'C:\\fakepath\\a.txt']],
  );
});
