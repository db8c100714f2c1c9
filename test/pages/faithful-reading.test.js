// What is read from a page is what a person sees in it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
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
    assert.match(await read('<style>.debit::before{content:"-"}</style><p class=debit>17.50'), /-17\.50/));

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
