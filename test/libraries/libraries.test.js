// Real component libraries, used by ref alone, and compared with Chrome's own accessibility tree.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startOwnBrowser } from '../browser/rig.js';
import { refOf, scratch, startServer } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { lines } from '../pages/harness.js';
import { buildApps, missingFrom } from './rig.js';

let browser;
let site;
let server;

before(async () => {
  const folder = scratch();
  await buildApps(folder);
  [site, browser] = await Promise.all([startSite({}, { folder }), startOwnBrowser('about:blank')]);
  const args = ['--cdp-url', browser.ws, '--tools', 'browser,devtools', '--effect-timeout-ms', '20000'];
  server = await startServer({ args });
});
after(async () => {
  await server.close();
  await Promise.all([site.close(), browser.close()]);
});

async function open(name, lastToBeDrawn) {
  const url = site.page(
    `<meta charset=utf-8><link rel=stylesheet href=${name}.css><body><script src=${name}.js></script>`,
  );
  const ok = async (tool, args) => (await server.ok(`browser_${tool}`, args)).all;
  const snapshot = () => ok('snapshot', { full: true });
  const sees = (text) => ok('wait_for', { text, timeout_ms: 30_000 });
  const ref = async (wanted) => refOf(await snapshot(), wanted);
  await ok('navigate', { url });
  await sees(lastToBeDrawn);
  return {
    ok,
    ref,
    sees,
    snapshot,
    click: async (wanted, more) => ok('click', { ref: await ref(wanted), ...more }),
    type: async (wanted, text, more) => ok('type', { ref: await ref(wanted), text, ...more }),
    value: async (script) => JSON.parse(await ok('evaluate', { script })),
    agreesWithChrome: async () => assert.deepEqual(await missingFrom(await snapshot(), browser, url), []),
  };
}

test('MUI, a React kit', async () => {
  const page = await open('mui', 'More');
  await page.agreesWithChrome();
  assert.deepEqual(lines(await page.snapshot()).slice(2, 8), [
    '[textbox] "Name" required',
    '"As on your passport"',
    '[textbox] "Account" value="A-1" readonly',
    '[textbox] "Notes"',
    '[combobox] "Size" collapsed',
    '[combobox] "Unit" value="Kilos" options=["Kilos","Pounds"]',
  ]);
  const fields = {
    Name: 'Zoë',
    Notes: 'a\nb',
    Size: 'Large',
    Unit: 'Pounds',
    Agree: 'true',
    Alerts: 'false',
    Volume: '70',
  };
  for (const [name, text] of Object.entries(fields)) await page.type(`"${name}"`, text);
  await server.fails('browser_type', { ref: await page.ref('"Account"'), text: 'B' }, /read-only/);
  assert.match(await page.type('"Town"', 'Ber'), /\[option\] "Bergen"\n.*\[option\] "Berlin"/);
  for (const wanted of ['"Berlin"', '"Cash"', '"2 Stars"', 'deleteIcon']) await page.click(wanted);
  assert.deepEqual(JSON.parse(await page.value('document.querySelector("output").value')), {
    ...{ name: 'Zoë', notes: 'a\nb', size: 'l', unit: 'lb', agree: true, alerts: false, volume: 70 },
    ...{ town: 'Berlin', pay: 'cash', stars: 2, chip: 'deleted' },
  });
  assert.match(await page.click('[tab] "Closed"'), /\[tab\] "Closed" selected/);
  assert.match(await page.click('[button] "Terms"'), /"Terms" expanded\n\+ "No refunds"/);
  await page.agreesWithChrome();
  assert.match(await page.click('"More"'), /\[menuitem\] "Archive" disabled/);
  assert.match(await page.click('[menuitem] "Delete"'), /\[dialog\] "Delete it\?" modal/);
  await server.fails('browser_click', { ref: await page.ref('"More"') }, /covered by:\n.*"Delete it\?"/);
  assert.match(await page.click('"Yes"'), /"Deleted"/);
});

test('Shoelace, a web-component kit', async () => {
  const page = await open('shoelace', 'Two are open');
  await page.agreesWithChrome();
  const fields = { Name: 'Ana', Notes: 'n', Size: 'Large', Agree: 'true', Alerts: 'false', Cash: 'true', Volume: '70' };
  for (const [name, text] of Object.entries(fields)) await page.type(`"${name}"`, text);
  assert.match(await page.click('"Send"'), /"name=Ana&notes=n&size=l&agree=on&pay=cash&volume=70"/);
  assert.match(await page.type('"Stars"', '4'), /\[slider\] "Stars" value="4" min=0 max=5/);
  assert.match(await page.click('[tab] "Closed"'), /"None is closed"/);
  assert.match(await page.click('"Terms"'), /"No refunds"/);
  assert.match(await page.click('hint="chevron-right"'), /\[treeitem\] "Pear"/);
  await page.click('"More"');
  assert.match(await page.click('[menuitem] "Delete"'), /\[dialog\] "Delete it\?"[\s\S]*"For good\."/);
  await page.agreesWithChrome();
});

test('AG Grid, with virtual rows', async () => {
  const page = await open('grid', 'Order 1');
  await page.agreesWithChrome();
  const first = await page.ref('[gridcell] "Order 1"');
  assert.match(await page.ok('snapshot', { find: 'Order 5000' }), /^Nothing matches.*\n.*scroll/);
  await page.ok('scroll', { direction: 'down', amount: 1e6, ref: await page.ref(/\[grid\].*rows=5001/) });
  await page.sees('Order 5000');
  await server.fails('browser_click', { ref: first }, /stale/);
  const row = await page.ok('snapshot', { find: 'Order 5000' });
  assert.match(await page.ok('click', { ref: refOf(row, /\[checkbox\].*row selection/) }), /"Chose Order 5000"/);
  const editing = await page.ok('click', { ref: refOf(row, '"Town 1"'), clicks: 2 });
  await page.ok('type', { ref: refOf(editing, '[textbox]'), text: 'Oslo', submit: true });
  await page.sees('Order 5000 goes to Oslo');
  assert.match(await page.click('[columnheader] "Total"'), /"Total" ascending/);
  const orders = [...(await page.snapshot()).matchAll(/gridcell\] "Order (\d+)"/g)].map(([, number]) => Number(number));
  assert.deepEqual(
    orders,
    orders.toSorted((a, b) => a - b),
  );
});

test('Vaadin Grid, whose reused rows are filled through slots', async () => {
  const page = await open('vaadin', 'Order 1');
  assert.doesNotMatch(await page.snapshot(), /\[clickable\] ""/);
  const second = await page.ref('"Select Row 2"');
  assert.match(await page.click(/\[columnheader\].*Order/), /ascending[\s\S]*"Order 1000"/);
  await server.fails('browser_click', { ref: second }, /stale/);
  await page.click('"Select Row 2"');
  assert.deepEqual(await page.value('document.querySelector("vaadin-grid").selectedItems'), [{ order: 'Order 10' }]);
});

test('Choices, which does not follow its native select, and the xterm.js terminal', async () => {
  const page = await open('widgets', 'Red');
  for (const _twice of [1, 2]) await page.type('[combobox]', 'Green');
  assert.equal(await page.value('choices.getValue(true)'), 'Green');
  await page.ok('type', { selector: 'select', text: 'Blue' });
  assert.equal(await page.value('choices.getValue(true)'), 'Blue');
  for (const text of ['ls ', '-LA']) assert.doesNotMatch(await page.type('"Terminal input"', text), /altered/);
  assert.equal(await page.value('received'), 'ls -LA');
});

test('Quill, CodeMirror, flatpickr, IMask and Sortable', async () => {
  const page = await open('editors', 'let old');
  await page.agreesWithChrome();
  const code = 'if (a) {\n  b("x");\n\n}';
  assert.ok((await page.type('let old', code)).includes(`value=${JSON.stringify(code)}`));
  await page.type('Old words', 'Grüße\n世界');
  await page.ok('press', { key: 'Control+a' });
  assert.match(await page.click('"bold"'), /"bold" pressed/);
  assert.deepEqual(await page.value('[view.state.doc.toString(), quill.root.innerHTML]'), [
    code,
    '<p><strong>Grüße</strong></p><p><strong>世界</strong></p>',
  ]);
  assert.match(await page.type('"Phone"', '5551234567'), /value="\(555\) 123-4567"/);
  assert.match(await page.click('"Arrival"'), /"March 10, 2027" class=selected/);
  await page.click('next-month');
  assert.match(await page.click('"April 2, 2027"'), /"Arrival" value="2027-04-02"/);
  await page.ok('drag', { from: await page.ref('"Tea"'), to: await page.ref('"Rice"') });
  assert.notEqual(await page.value('list.firstChild.textContent'), 'Tea');
});
