import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../harness/client.js';
import { usePages } from '../pages/harness.js';
import { pdfOf } from '../pages/pdf-files.js';

const pages = usePages();
const LOG = '<script>got = []</script>';
const got = () => pages.value('got');
const NAMES = ['amber', 'birch', 'cedar', 'daisy', 'elder', 'fern'];

const LISTS = {
  'under a header': (rows) => `<div><b>Name</b> <b>Size</b></div><ul>${rows('li')}</ul>`,
  'of plain boxes': (rows) => rows('div'),
  'in wrappers, with a footer': (rows) => `<div><div>${rows('div')}</div></div><small>Six files</small>`,
};
for (const [how, content] of Object.entries(LISTS)) {
  test(`where one box listens for a list ${how}, each row has a ref and its words are clicked`, async () => {
    const rows = (tag) => NAMES.map((name) => `<${tag} title=${name}><span>${name}.md</span> 2 kB</${tag}>`).join('');
    const page = await pages.open(
      `${LOG}<div onclick="got.push(event.target.closest('[title]').title)">${content(rows)}</div>`,
    );
    await pages.ok('click', { text: 'birch.md' });
    await pages.ok('click', { ref: page.ref('"elder.md') });
    assert.deepEqual(await got(), ['birch', 'elder']);
  });
}

test('a row that is scrolled out of its list is brought in, whoever listens', async () => {
  for (const own of ['', 'onclick="0"']) {
    const rows = Array.from({ length: 14 }, (_, n) => `<div style="height:30px" ${own}>Seat ${n}</div>`);
    await pages.open(`${LOG}<main style="height:600px" onclick="got.push(event.target.textContent)">
      <div style="height:120px;overflow:auto">${rows.join('')}</div></main>`);
    for (const text of ['Seat 11', 'Seat 1']) await pages.ok('click', { text });
    assert.deepEqual(await got(), ['Seat 11', 'Seat 1']);
  }
});

test("what a parent's own overlay covers is not clicked", async () => {
  await pages.open(`<style>main::after { content: ''; position: absolute; inset: 0 }</style>
    <main><p onclick="0">Open</p></main>`);
  await pages.fails('click', { text: 'Open' }, /covered/);
});

test('a click arrives once where leaving a field moves the button', async () => {
  const field =
    '<input aria-label=Code onblur="note.hidden = false"><p id=note hidden style="height:90px">Accepted</p>';
  const button = `<p><button onclick="top.got.push('paid')">Pay</button>`;
  for (const html of [button, `<iframe src="${pages.site.page(button)}"></iframe>`]) {
    await pages.open(LOG + field + html);
    await pages.ok('exec', {
      steps: [
        { op: 'fill', label: 'Code', text: 'X1' },
        { op: 'click', text: 'Pay' },
      ],
    });
    assert.deepEqual(await got(), ['paid']);
  }
});

test('an option that leaving the field takes away was not clicked', async () => {
  await pages.open(`<input id=a onblur="menu.hidden = true"><div id=menu role=listbox><p role=option>Oslo</div>`);
  await pages.ok('type', { selector: '#a', text: 'O' });
  await pages.fails('click', { text: 'Oslo' }, /got the press.*no click/);
});

test('a dialog that leaving a field opens is not taken for the click', async () => {
  await pages.open(`${LOG}<input id=a onchange="alert('Check')"><button onclick="got.push(1)">Pay</button>`);
  await pages.ok('type', { selector: '#a', text: 'x' });
  await pages.fails('click', { text: 'Pay' }, /no click/);
  await pages.ok('dialog', { action: 'accept' });
  assert.deepEqual(await got(), []);
});

test('lines, curves and rings are clicked on their stroke', async () => {
  await pages.open(`${LOG}<svg width=400 height=300 fill=none stroke=black stroke-width=3 onclick="got.push(event.target.id)">
    <line id=flat x1=10 x2=300 y1=10 y2=10 /><path id=upright d="M390 10V200" /><path id=curve d="M10 200Q100 -90 200 200" />
    <g id=group transform="translate(300 150) scale(2)"><circle id=ring r=30 /></g></svg>`);
  for (const id of ['flat', 'upright', 'curve', 'ring', 'group']) await pages.ok('click', { selector: `#${id}` });
  assert.deepEqual(await got(), ['flat', 'upright', 'curve', 'ring', 'ring']);
});

test('hold_ms keeps the button down', async () => {
  await pages.open(
    `<button onpointerdown="down = performance.now()" onpointerup="held = performance.now() - down">Talk`,
  );
  await pages.ok('click', { text: 'Talk', hold_ms: 400 });
  assert.ok((await pages.value('held')) >= 350);
});

const LONG = '<p style="height:2000px">Terms</p>';
const FIXED = 'position:fixed;background:white;overflow:auto';
const MODALS = {
  native: `<dialog id=box style="height:200px">${LONG}</dialog><script>box.showModal()</script>`,
  'that scrolls with its backdrop': `<div id=box style="${FIXED};inset:0"><div role=dialog aria-modal=true>${LONG}</div></div>`,
  'at the side, with no role': `<div style="position:fixed;inset:0"></div><div id=box style="${FIXED};inset:0 0 0 80%">${LONG}</div>`,
};
for (const [kind, html] of Object.entries(MODALS)) {
  test(`a modal dialog, ${kind}, is scrolled and not the page behind`, async () => {
    await pages.open(`<div id=pane style="height:90vh;overflow:auto">${LONG}</div>${LONG}${html}`);
    await pages.ok('scroll', { direction: 'down', amount: 300 });
    assert.deepEqual(await pages.value('[box.scrollTop, pane.scrollTop, scrollY]'), [300, 0, 0]);
  });
}

test('nothing is scrolled behind a modal dialog that does not scroll', async () => {
  await pages.open(
    `${LONG}<iframe srcdoc='${LONG}'></iframe><dialog id=box>Sure?</dialog><script>box.showModal()</script>`,
  );
  assert.match((await pages.ok('scroll', { direction: 'down' })).text, /^Did not scroll/);
  assert.deepEqual(await pages.value('[scrollY, frames[0].scrollY]'), [0, 0]);
});

test('in one panel, a whole name beats a piece of one that stands nearer to the within text', async () => {
  const button = (html) => `<button onclick="got.push(textContent)">${html}</button>`;
  await pages.open(`${LOG}${button('Ship')}<section aria-label=Panel><div>${button('Ship ')}</div>
    <div><p>All packed?</p>${button('Ship: <small>Today</small>')}</div></section>`);
  await pages.ok('click', { text: 'Ship', within: 'All packed?' });
  assert.deepEqual(await got(), ['Ship ']);
});

test("a PDF's pages are scrolled, and not its thumbnails", async () => {
  const pdf = pdfOf(Array.from({ length: 12 }, (_, n) => `Page ${n}`));
  pages.site.routes['/long.pdf'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdf);
  await pages.ok('navigate', { url: pages.site.url('/long.pdf') });
  await pages.ok('wait_for', { text: 'Thumbnail for page 2', timeout_ms: 30_000 });
  await pages.ok('scroll', { direction: 'down', amount: 4000 });
  await until(async () => /"Page number" value="[3-6]"/.test((await pages.ok('snapshot')).text), 'a later page');
});
