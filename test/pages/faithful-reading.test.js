// What is read from a page is what a person sees in it.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import sharp from 'sharp';
import { startOwnBrowser } from '../browser/rig.js';
import { scratch, startServer } from '../harness/client.js';
import { lines, usePages } from './harness.js';

const pages = usePages();
const snapshotOf = async (html) => lines((await pages.open(`<meta charset=utf-8>${html}`)).text).join('\n');
const extractOf = async (html) => {
  await pages.open(`<meta charset=utf-8>${html}`);
  return (await pages.ok('extract', {})).text;
};

for (const [tool, read] of Object.entries({ snapshot: snapshotOf, extract: extractOf })) {
  test(`${tool}: figures beside merged cells stay under their headings`, async () => {
    const text = await read(`<table><tr><th>Depot<th>May<th>June<tr><td rowspan=2>Leeds<td>11<td>12
      <tr><td>21<td>22<tr><td colspan=2>Sum<td>34</table>`);
    assert.match(text, /(Leeds|"|\|) *\| 21 \| 22/);
    assert.match(text, /Sum \| *(Sum)? *\| 34/);
  });

  test(`${tool}: raised cents do not run into the price`, async () =>
    assert.doesNotMatch(await read('<p>7<span style="vertical-align:super;font-size:.6em">49</span> kr'), /749/));

  test(`${tool}: a price struck out by CSS is marked`, async () =>
    assert.match(await read('<p><span style="text-decoration:line-through">£80</span> £55'), /~~£80~~/));

  test(`${tool}: a minus sign from CSS is kept`, async () =>
    assert.match(
      await read('<style>.debit::before{content:"-"}</style><p class=debit>17.50<p class=debit><b>$</b>8 today'),
      /-17\.50.*-\$8 today/s,
    ));

  test(`${tool}: a bar in a cell does not add a column`, async () =>
    assert.match(await read('<table><tr><th>Rule<th>Hits<tr><td>a | b<td>3</table>'), /a \\+\| b \| 3/));

  test(`${tool}: a select or an icon does not blank its cell`, async () => {
    const text = await read(`<table><tr><th>Job<th>State<th>Paid<tr><td>Roof
      <td><select><option>Open<option selected>Closed</select><td><img alt=Yes width=9 height=9 src="data:,"></table>`);
    assert.match(text, /Roof \| .*Closed.* \| .*Yes/);
  });

  test(`${tool}: code keeps its indentation, without its line numbers`, async () => {
    const text = await read(`<div style="display:flex;font-family:monospace"><div><div>1</div><div>2</div></div>
      <div style="white-space:pre"><div>while busy:</div><div>    wait()</div></div></div>`);
    assert.match(text, / {4}wait\(\)/);
    assert.doesNotMatch(text, /^"?2"?$/m);
  });

  test(`${tool}: a table that is a canvas's fallback content is read`, async () =>
    assert.match(
      await read('<canvas><table role=grid><tr><th>port<th>ships<tr><td>Turku<td>318</table></canvas>'),
      /Turku.*318/s,
    ));

  test(`${tool}: a labelled SVG shape is listed`, async () =>
    assert.match(
      await read(
        '<svg width=80 height=80><rect role=graphics-symbol aria-label="Turku: 318" width=30 height=70 /></svg>',
      ),
      /Turku: 318/,
    ));

  test(`${tool}: a page nested 2,000 deep is read`, async () => {
    const text = await read(`<body><script>let at = document.body;
      for (let i = 0; i < 2000; i++) at = at.appendChild(document.createElement('div'));
      at.textContent = 'Innermost'</script>`);
    assert.match(text, /Innermost/);
  });
}

test('a closed menu that shows only an icon has a ref', async () => {
  const text =
    await snapshotOf(`<p>A remark</p><div role=menu tabindex=0 aria-expanded=false style="cursor:pointer;width:24px"
    onclick="items.hidden=false"><svg aria-hidden=true class=icon-dots width=16 height=16><rect width=9 height=9 /></svg>
    <div id=items hidden><div role=menuitem>Quote</div></div></div>`);
  assert.match(text, /\[(menu|clickable|button)\]/);
});

test('a large picture with no alt is listed', async () => {
  const source = encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="600" height="400"/>');
  assert.match(await snapshotOf(`<p>Scan</p><img src="data:image/svg+xml,${source}">`), /\[img\]/);
});

test('two buttons of one name are told apart by their region', async () => {
  const text = await snapshotOf(`<div class=toolbar><button>Send</button></div>
    <p>Draft</p><div class=confirm-panel><p>Are you sure?</p><button>Send</button></div>`);
  assert.equal(new Set(text.split('\n').filter((line) => line.includes('"Send"'))).size, 2);
});

test('controls that are rendered again unchanged are not listed as changes', async () => {
  const page = await pages.open(`<div id=bar><button>Bold</button><button>Italic</button></div><p id=out></p>
    <button onclick="bar.innerHTML += ''; out.textContent = 'Stored'">Store</button>`);
  const { text } = await pages.ok('click', { selector: page.ref('"Store"') });
  assert.match(text, /Stored/);
  assert.doesNotMatch(text, /Bold|Italic/);
});

test('a full-page screenshot says that a scrolling pane holds more', async () => {
  await pages.open(`<body style="margin:0;overflow:hidden"><main style="height:100vh;overflow:auto">
    <p style="height:3000px">Top<p>Bottom</main>`);
  assert.match((await pages.ok('screenshot', { full_page: true })).all, /scroll/i);
});

test('a ref follows a control that is drawn again, and never comes to mean another', async () => {
  const page = await pages.open(`<div id=app></div><p id=out></p><script>
    let [items, asked] = [['Tea', 'Milk', 'Milk', 'Rice'], 'a.txt'];
    const draw = () => { app.innerHTML = '<ul>' + items.map((item) => '<li>' + item + ' <button>Drop</button>').join('')
      + '</ul><p>Delete ' + asked + '?</p><div><button>Yes</button></div><nav><button>Next</button></nav>' };
    app.onclick = ({ target }) => {
      if (target.textContent === 'Next') { items.splice(1, 1); asked = 'b.txt' } else out.textContent = 'Hit ' + target.parentNode.textContent;
      draw();
    };
    draw()</script>`);
  const [tea, milk, , rice] = [...page.text.matchAll(/(@\d+) \[button\] "Drop"/g)].map(([, ref]) => ref);
  await pages.ok('click', { text: 'Next' });
  for (const ref of [milk, page.ref('"Yes"')]) await pages.fails('click', { ref }, /stale/);
  assert.match((await pages.ok('click', { ref: rice })).text, /Hit Rice/);
  assert.match((await pages.ok('click', { ref: tea })).text, /Hit Tea/);
});

test("a price in a link's name is read as it is shown", async () => {
  const text = await snapshotOf('<a href=/a>Lamp <s>$30</s> $12<sup>99</sup></a><p>10<sup>3</sup> m');
  assert.equal(text, '[link] "Lamp ~~$30~~ $12.99"\n"10^3 m"');
});

test("a field in a table takes its column's heading as its name, and an icon does not double a name", async () => {
  const text =
    await snapshotOf(`<table><tr><th>Product<th hidden>Id<th>Quantity<tr><td>Desk<td hidden>7<td><input name=q></table>
    <a href=/e><img alt=Export width=9 height=9 src="data:,"> Export</a>`);
  assert.match(text, /\[textbox\] "Quantity"\n\[link\] "Export"$/);
});

test('a long run of nameless squares is one line', async () => {
  const text = await snapshotOf(
    `<style>i{display:inline-block;width:9px;height:9px;cursor:pointer}</style>${'<i class=day></i>'.repeat(365)}`,
  );
  assert.equal(text, '[clickable] "" hint="day" alike=365');
});

/** The colours at a picture's corners. */
async function cornersOf(given, server = pages.server) {
  const path = join(scratch(), 'part.png');
  const { all } = await server.ok('browser_screenshot', { ...given, path });
  const { data, info } = await sharp(path).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const at = (x, y) => data.subarray((y * info.width + x) * 3).toString('hex', 0, 3);
  return { all, colours: [...new Set([2, info.width - 3].flatMap((x) => [2, info.height - 3].map((y) => at(x, y))))] };
}

test('a picture of an element comes out from under a fixed bar, or says what covers it', async () => {
  await pages.open(`<header aria-label=Bar style="position:fixed;top:0;left:0;right:0;height:90px;background:red"></header>
    <div id=top style="height:200px;background:blue"></div><p style="height:900px"></p>
    <div id=low style="height:200px;background:blue"></div><p style="height:3000px"></p><script>scrollTo(0, 2500)</script>`);
  assert.deepEqual((await cornersOf({ selector: '#low' })).colours, ['0000ff']);
  assert.match((await cornersOf({ selector: '#top' })).all, /in front of a part of it: .*"Bar"/);
});

test('a picture of an element is right at 150% zoom', async () => {
  const profile = scratch();
  mkdirSync(join(profile, 'Default'));
  const zoom = { partition: { default_zoom_level: { x: Math.log(1.5) / Math.log(1.2) } } };
  writeFileSync(join(profile, 'Default/Preferences'), JSON.stringify(zoom));
  await using browser = await startOwnBrowser('about:blank', profile);
  await using server = await startServer({ args: ['--cdp-url', browser.ws] });
  const url = pages.site.page('<div style="margin:1500px 200px;width:100px;height:60px;background:blue"></div>');
  await server.ok('browser_navigate', { url });
  assert.equal((await server.ok('browser_evaluate', { script: 'devicePixelRatio' })).json, 1.5);
  assert.deepEqual((await cornersOf({ selector: 'div' }, server)).colours, ['0000ff']);
});

test("a site's menu is listed once, but for what is new in it, and a snapshot lists it again", async () => {
  const menu = (count) =>
    `<nav>${'ABCDEFG'.replace(/./g, '<a href=/$&>Shelf $&</a>')}<a href=/cart>Cart ${count}</a><input aria-label=Search></nav>`;
  assert.match(await snapshotOf(`${menu(0)}<p>One`), /Shelf G/);
  const second = ['[navigation] ""', ' [link] "Cart 1"', ' [textbox] "Search"', ' … 7 as on earlier pages', '"Two"'];
  assert.equal(await snapshotOf(`${menu(1)}<p>Two`), second.join('\n'));
  assert.match((await pages.ok('snapshot')).text, /Shelf G/);
});

test('what hangs below the view from a fixed bar is not read', async () => {
  const html = `<p>Page</p><div style="position:fixed;left:0;right:0;bottom:-100px;height:120px"><div style="height:20px">Console</div>
    <div style="height:100px"><button>Options</button></div></div>`;
  for (const read of [snapshotOf, extractOf]) assert.match(await read(html), /^"?Page"?\s+"?Console"?$/);
});

test('a changed field repeats neither its options nor a long value', async () => {
  await pages.open(`<select aria-label=Size><option>S<option>M</select><textarea aria-label=Essay>${'word '.repeat(300)}</textarea>
    <button onclick="document.querySelector('select').value = 'M'; document.querySelector('textarea').value += 'end'">Go</button>`);
  const [, size, essay] = lines((await pages.ok('click', { text: 'Go' })).text);
  assert.equal(size, '~ [combobox] "Size" value="M"');
  assert.match(essay, /^~ \[textbox\] "Essay" value="(word ){11}word…" changed_at=1500$/);
});

test('a price whose parts are flex items is one figure, and figures side by side stay apart', async () => {
  const row = (parts, style = '') =>
    `<div style="display:flex;${style}">${parts.map((part) => `<span style="font-size:${/^\d\d$/.test(part) ? 10 : 20}px">${part}</span>`).join('')}</div>`;
  const cents = row(['$', '129', '99']);
  const page =
    await pages.open(`${cents}${row(['1.299', ',50', '€'])}${row(['$125', '99'], 'gap:20px')}${row(['125', '500 €'])}
    ${row(['$', '125', '99'], 'flex-direction:column')}<a href=/a>${cents}</a><table><tr><th>Price<tr><td>${cents}</table>`);
  const expected = ['$129.99', '1.299,50€', '$125', '99', '125 500 €', '$', '125', '99'];
  assert.deepEqual(lines(page.text).slice(0, 9), [...expected.map((text) => `"${text}"`), '[link] "$129.99"']);
  const { text } = await pages.ok('extract', { format: 'text' });
  assert.deepEqual(text.split('\n'), [...expected, '$129.99', 'Price', '$129.99']);
});

test('a wide row keeps its columns and shows its selection, and a progress bar says its figure once', async () => {
  const bar = `<div style="position:relative">${'<div style="position:absolute;top:0">40%</div>'.repeat(2)}&nbsp;</div>`;
  const cells = `<td>notes<td>${bar}${'<td hidden>x<td style="min-width:200px">7'.repeat(15)}<td>end`;
  await pages.open(
    `<table><tr><th>Name<th>Done<tr onclick="className = 'selected'">${cells}</table>${'<i></i>'.repeat(1000)}`,
  );
  const { text } = await pages.ok('click', { text: 'notes' });
  assert.ok(text.includes(`[row] "notes | 40% | ${'7 | '.repeat(15)}end" class=selected`), text);
  assert.match((await pages.ok('extract', { format: 'csv' })).text, /\nnotes,40%,7,/);
});
