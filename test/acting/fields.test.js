import assert from 'node:assert/strict';
import { test } from 'node:test';
import { usePages } from '../pages/harness.js';

const pages = usePages();
const run = (...steps) => pages.ok('exec', { steps });
const fill = (label, text) => ({ op: 'fill', label, text });
const SEND = { op: 'click', text: 'Send' };
const sendButton = (value) => `<p><button onclick="sent.push(${value})">Send</button><script>sent = []</script>`;

test("an editor's empty block is typed into, and no key deletes or selects it", async () => {
  await pages.open(`<p contenteditable>Before</p><p id=a contenteditable role=document aria-label=Block
    onkeydown="if (event.key === 'Backspace' || event.ctrlKey) this.remove()">&#xFEFF;<span contenteditable=false></span></p>`);
  await run(fill('Block', 'New words'));
  assert.equal(await pages.value('a.textContent.trim()'), 'New words');
});

test('a widget that takes its keys through a clipped textarea is typed into', async () => {
  await pages.open(`<textarea hidden aria-label=Query></textarea><div id=box style="height:70px">
    <div style="height:0;width:2px;overflow:hidden"><textarea oninput="shown.append(value); value = ''"></textarea></div><pre id=shown></pre></div>`);
  await run(fill('Query', 'SELECT 2'));
  assert.equal(await pages.value('shown.textContent'), 'SELECT 2');
});

const BOXES = {
  'of one digit': ['maxlength=1', 6, 1],
  'with no length of their own': ['style="width:30px"', 6, 1],
  'of three digits': ['maxlength=3', 2, 3],
};
for (const [kind, [attributes, count, size]] of Object.entries(BOXES)) {
  test(`boxes ${kind}, which pass the focus on a little later, get the whole code`, async () => {
    const box = `<input ${attributes} oninput="if (value.length >= ${size}) setTimeout(() => this.nextSibling?.focus(), 15)">`;
    await pages.open(`<p id=code>${box.repeat(count)}</p>`);
    assert.doesNotMatch(
      (await pages.ok('type', { selector: ':first-child:is(input)', text: '804417' })).all,
      /altered/,
    );
    const held = await pages.value('[...code.children].map((each) => each.value)');
    assert.deepEqual(held, '804417'.match(new RegExp(`.{${size}}`, 'g')));
  });
}

test('boxes that do not pass the focus on, and a field that loses it midway, are a failure', async () => {
  await pages.open(`<p>${'<input maxlength=1>'.repeat(4)}</p>`);
  await pages.fails('type', { selector: 'input:first-child', text: '4711' }, /altered/);
  await pages.open('<input id=a oninput="if (value.length > 1) b.focus()"><p><input id=b>');
  await pages.fails('type', { selector: '#a', text: 'abcd' }, /altered/);
});

test('a value in another format passes without a word, and one with another meaning fails', async () => {
  const becomes = async (text, held) => {
    await pages.open(`<input id=a oninput="if (value === '${text}') value = '${held}'">`);
    const { all, isError } = await pages.server.call('browser_type', { selector: '#a', text, confirm: true });
    assert.equal(/altered/.test(all), Boolean(isError), all);
    return !isError;
  };
  for (const pair of [
    ['5551234567', '+1 (555) 123-4567'],
    ['1234.5', '$1,234.50'],
    ['1234,5', '1.234,50 €'],
    ['de89 3704 0044', 'DE8937040044'],
    ['1.2.2027', '01/02/2027'],
    ['2027-03-31', 'Mar 31, 2027'],
    ['12', '12 kg'],
  ])
    assert.ok(await becomes(...pair), `${pair}`);
  for (const pair of [
    ['1.5', '15'],
    ['-5', '5'],
    ['1234', '12.34'],
    ['12345.67', '1,234,567'],
    ['1/2', '12'],
    ['1.11.2027', '11.12.027'],
    ['ana.b@c.de', 'anab@c.de'],
    ['Ana Maria', 'AnaMaria'],
    ['Zoë', 'Zo'],
  ])
    assert.ok(!(await becomes(...pair)), `${pair}`);
});

test('a slider that commits as it is let go has the value', async () => {
  for (const event of ['onpointerup', 'onmouseup', 'onchange']) {
    await pages.open(`<input type=range aria-label=Amount value=5 ${event}="kept = value">${sendButton('kept')}`);
    await run(fill('Amount', '37'), SEND);
    assert.deepEqual(await pages.value('sent'), ['37']);
  }
});

test('an option that two groups hold is refused, and is chosen by its group', async () => {
  const groups = ['Maine', 'Oregon'].map((name) => `<optgroup label=${name}><option>Portland<option>${name} City`);
  await pages.open(`<select id=a>${groups.join('')}</select>`);
  await pages.fails('type', { selector: '#a', text: 'Portland' }, /"Maine > Portland", "Oregon > Portland"/);
  await pages.ok('type', { selector: '#a', text: 'Oregon > Portland' });
  assert.equal(await pages.value('a.selectedIndex'), 2);
});

test('values are all that a multiple choice then holds', async () => {
  const names = ['Salt, coarse', 'Oil', 'Rice'];
  await pages.open(`<select id=a multiple>${names.map((name) => `<option selected>${name}`).join('')}</select>
    <fieldset><legend>Extras</legend>${names.map((name) => `<label><input type=checkbox ${name === 'Oil' ? 'checked' : ''}>${name}</label>`).join('')}</fieldset>
    <ul role=listbox aria-label=Sides aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
    ${names.map((name) => `<li role=option aria-selected=${name !== 'Rice'}>${name}`).join('')}</ul><input id=b>`);
  const values = ['Salt, coarse', 'Rice'];
  await pages.ok('type', { selector: '#a', values });
  await run({ op: 'fill', label: 'Extras', values }, { op: 'fill', label: 'Sides', values });
  const chosen = `[...document.querySelectorAll(':checked,[aria-selected=true]')].map((each) => (each.labels?.[0] ?? each).textContent.trim())`;
  assert.deepEqual(await pages.value(chosen), [...values, ...values, ...values]);
  await pages.fails('type', { selector: '#b', values }, /takes one value/);
});

/** It keeps only what was picked from its list, and shows that again when it is left. */
const searchable = (onLeave = 'restore()') => `<label>Port <input id=port role=combobox value=Kiel onblur="${onLeave}"
  oninput="setTimeout(suggest, 80)"></label><div id=list role=listbox style="position:absolute;left:300px"
  onmousedown="event.preventDefault(); picked = event.target.textContent; restore()"></div>
  <p><input aria-label=Name>${sendButton('picked')}<script>picked = 'Kiel';
  restore = () => { port.value = picked; list.innerHTML = '' };
  suggest = () => { list.innerHTML = ['Kiel', 'Riga East', 'Riga'].filter((each) => each.includes(port.value)).map((each) => '<p role=option>' + each).join('') }</script>`;

test('the one exact option of a searchable select is chosen', async () => {
  await pages.open(searchable());
  await run(fill('Port', 'Riga'), fill('Name', 'Ana'), SEND);
  assert.deepEqual(await pages.value('sent'), ['Riga']);
});

test('a field that has lost its value stops the form from being sent', async () => {
  for (const onLeave of ['restore()', 'setTimeout(restore, 120)']) {
    for (const between of [[], [fill('Name', 'Ana')]]) {
      await pages.open(searchable(onLeave));
      await pages.fails('exec', { steps: [fill('Port', 'Rig'), ...between, SEND] }, /no longer holds.*Port.*Kiel/s);
      assert.deepEqual(await pages.value('sent'), []);
    }
  }
  await pages.open(`<form onsubmit="sent.push(1); return false"><input id=a aria-label=Town>
    <input aria-label=Land oninput="a.value = ''">${sendButton('')}</form>`);
  const steps = [fill('Town', 'Riga'), { ...fill('Land', 'Latvia'), submit: true }];
  await pages.fails('exec', { steps }, /no longer holds.*Town/s);
  assert.deepEqual(await pages.value('sent'), []);
});

test('a value that becomes a chip, or that a button clears, is not lost', async () => {
  await pages.open(`<div><input aria-label=Tags onblur="this.before(value); value = ''"></div>
    <p><input id=a aria-label=Filter><button onclick="a.value = ''">Clear</button>${sendButton('1')}`);
  await run(fill('Tags', 'red'), fill('Filter', 'x'), { op: 'click', text: 'Clear' }, SEND);
  assert.deepEqual(await pages.value('sent'), [1]);
});

test("a search box's suggestion is not followed", async () => {
  await pages.open(`<form role=search><input id=a role=combobox oninput="list.hidden = false"></form>
    <ul id=list role=listbox hidden><li role=option onclick="followed = 1">tea</ul>`);
  await pages.ok('type', { selector: '#a', text: 'tea' });
  assert.equal(await pages.value('window.followed ?? 0'), 0);
});

const drawn = (onPick) => `<legend for=native>Client</legend><select id=native hidden></select>
  <div><span id=shown role=combobox tabindex=0 aria-controls=list onclick="popup.hidden = false; draw(); query.focus()">None</span></div>
  <div id=popup hidden><input id=query oninput="setTimeout(draw, 100)"><div id=list role=listbox onclick="popup.hidden = true; ${onPick}"></div></div>
  <script>draw = () => { list.innerHTML = Array.from({ length: 500 }, (_, n) => 'Client ' + n).filter((each) => each.includes(query.value))
    .slice(0, 12).map((each) => '<div role=option>' + each + '</div>').join('') }</script>`;

test("a drawn select's search box is used, and its choice is read back", async () => {
  await pages.open(drawn('shown.textContent = event.target.textContent'));
  await run(fill('Client', 'Client 41'));
  assert.equal(await pages.value('shown.textContent'), 'Client 41');
  await pages.fails('exec', { steps: [fill('Client', 'Client 900')] }, /No option/);
  for (const onPick of ['', "shown.textContent = 'Client 410'"]) {
    await pages.open(drawn(onPick));
    await pages.fails('exec', { steps: [fill('Client', 'Client 41')] }, /does not show/);
  }
});

test('a list that renders only its view is scrolled through, and chips that are not wanted are taken away', async () => {
  await pages.open(`<div><span class=pill tabindex=0 onkeydown="this.remove()">Old</span><span class=pill>Older<i aria-label="Drop Older" class=remove onclick="parentNode.remove()">×</i></span>
    <span id=field role=combobox aria-label=Items aria-controls=list onclick="list.hidden = false; ariaExpanded = true; draw()">▾</span></div><input>
    <div id=list role=listbox hidden style="height:100px;overflow:hidden" onscroll="draw()"
      onclick="field.insertAdjacentHTML('beforebegin', '<span class=pill>' + event.target.textContent + '</span>')"></div>
    <script>draw = () => { const first = Math.floor(list.scrollTop / 20);
      list.innerHTML = '<div style="box-sizing:border-box;height:2000px;padding-top:' + first * 20 + 'px">' +
        Array.from({ length: 6 }, (_, n) => '<div role=option style="height:20px">Item ' + (first + n) + '</div>').join('') }</script>`);
  await run({ op: 'fill', label: 'Items', values: ['Item 42', 'Item 7'] });
  assert.deepEqual(await pages.value('[...document.querySelectorAll(".pill")].map((each) => each.textContent)'), [
    'Item 42',
    'Item 7',
  ]);
});

test('an editor that follows only keys and pastes gets the text into its own model', async () => {
  await pages.open(`<div id=a contenteditable onkeyup="model = innerText"
    onpaste="event.preventDefault(); model = innerText = event.clipboardData.getData('text/plain')"></div>`);
  for (const text of ['One', 'One\ntwo']) {
    await pages.ok('type', { selector: '#a', text });
    assert.equal(await pages.value('model'), text);
  }
});

test("a group's name labels the one field in it", async () => {
  await pages.open('<div role=group aria-label=Volume><input id=a aria-label=Handle></div>');
  await run(fill('Volume', '3'));
  assert.equal(await pages.value('a.value'), '3');
});

test("a row's label that a select and a field share is a tie", async () => {
  await pages.open(
    '<table><tr><th>Price<td><select><option><option>now</select><td><input><tr><th>Other<td>x<td>y</table>',
  );
  await pages.fails('exec', { steps: [fill('Price', 'now')] }, /2 elements match/);
});

test('a drawn slider gets each key only once it has rendered the last', async () => {
  // As in React, a key's handler starts from the value of the last render, which comes in a later task.
  await pages.open(`<div id=s role=slider tabindex=0 aria-label=Amount aria-valuenow=0 aria-valuemax=400>Amount</div><script>
    let keys = 0;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => { s.ariaValueNow = data };
    s.onkeydown = ({ key }) => { keys++; port2.postMessage(Number(s.ariaValueNow) + (key === 'ArrowUp' ? 5 : -5)) }</script>`);
  await run(fill('Amount', '200'));
  assert.deepEqual(await pages.value('[s.ariaValueNow, keys]'), ['200', 40]);
  await pages.fails('type', { selector: '#s', text: '198' }, /took .* to \d+, not to 198/);
});

test('what a button adds to text that was typed at the caret is not taken for a lost value', async () => {
  await pages.open(`<textarea id=a aria-label=Page></textarea><input aria-label=Summary>
    <button onclick="a.value += '{{pic}}'">Picture</button>${sendButton('a.value')}`);
  await run({ op: 'click', text: 'Page' }, { op: 'type', text: 'See ' }, { op: 'click', text: 'Picture' });
  await run(fill('Summary', 'first'), SEND);
  assert.deepEqual(await pages.value('sent'), ['See {{pic}}']);
});

test('a field may show another record once that is picked in a table', async () => {
  await pages.open(`<table><tr><th>Name<tr onmousedown="a.value = 'Low'"><td>Second</table>
    <select id=a aria-label=Priority><option>Low<option>High</select>`);
  for (const button of ['left', 'right']) await run(fill('Priority', 'High'), { op: 'click', text: 'Second', button });
  assert.equal(await pages.value('a.value'), 'Low');
});

test('a tick that a later field undoes stops the form, and one that another box changes does not', async () => {
  const form = `<form onsubmit="return false"><label><input type=checkbox id=a checked>Watch</label>
    <label><input type=checkbox onchange="a.checked = true">All</label>
    <select aria-label=Type onchange="a.checked = true"><option>Both<option>Send only</select></form>${sendButton('a.checked')}`;
  await pages.open(form);
  const steps = [fill('Watch', 'false'), fill('Type', 'Send only'), SEND];
  await pages.fails('exec', { steps }, /no longer holds.*Watch.* checked/);
  assert.deepEqual(await pages.value('sent'), []);
  await run(fill('Watch', 'false'), fill('All', 'true'), SEND);
  assert.equal((await pages.value('sent')).length, 1);
});
