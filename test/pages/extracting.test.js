// Data out of a page: tables as rows, PDFs, canvases, and files.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { constants, deflateRawSync } from 'node:zlib';
import sharp from 'sharp';
import { scratch } from '../harness/client.js';
import { usePages } from './harness.js';
import { pdfOf, pdfPageOf } from './pdf-files.js';

const folder = scratch();
const secrets = join(scratch(), 'secrets.env');
writeFileSync(secrets, `KEY='tiger"lily,4271'\nKEY_HOSTS=127.0.0.1\nBAR='otter|creek|5519'\n`);
const pages = usePages({ args: ['--secrets', secrets] });
const open = (html) => pages.open(`<meta charset=utf-8>${html}`);
const read = (name) => readFileSync(join(folder, name), 'utf8');
const to = (name) => ({ path: join(folder, name) });

const SALES = `<table><thead><tr><th rowspan=2>Region<th colspan=2>Sales<tr><th>Q1<th>Q2</thead>
  <tr><td rowspan=2><a href=/n>North</a><td>-10<td>=1+1<tr><td>1,200<td>a "b"<tr hidden><td>x<tr><td colspan=2>Total<td>60</table>`;
const SALES_CSV = `Region,Sales Q1,Sales Q2\nNorth,-10,'=1+1\nNorth,"1,200","a ""b"""\nTotal,,60\n`;

test('a table with merged cells is CSV, JSON or text', async () => {
  await open(`<h1>Report</h1>${SALES}`);
  assert.equal((await pages.ok('extract', { format: 'csv' })).text, SALES_CSV);
  const { json } = await pages.ok('extract', { format: 'json' });
  assert.deepEqual(json[1], { Region: 'North', 'Sales Q1': '1,200', 'Sales Q2': 'a "b"' });
  assert.match(
    (await pages.ok('extract', { format: 'text' })).text,
    /^Report\nRegion\tSales\t\n.*\nNorth\t-10\t=1\+1\n/,
  );
});

test('styles that change a figure count in a long table too', async () => {
  const rows = Array.from(
    { length: 60 },
    (_, i) => `<tr${i === 50 ? ' class=debit' : ''}><td>${i}<td>5<td${i === 55 ? ' class=old' : ''}>7`,
  );
  await open(
    `<style>.debit td:nth-child(2)::before{content:"-"}.old{text-decoration:line-through}</style><table>${rows.join('')}</table>`,
  );
  assert.match(
    (await pages.ok('extract', { format: 'csv' })).text,
    /^49,5,7\n50,-5,7\n51,5,7\n(.*\n){3}55,5,~~7~~\n56,5,7$/m,
  );
});

test('among tables of a like size none is guessed, and a ref or a selector picks one', async () => {
  await open(
    `<table><caption>Old</caption><tr><td>1<td>2</table><iframe srcdoc="<table><tr><td>3<td>4</table>"></iframe>`,
  );
  const refused = await pages.fails('extract', { format: 'csv' }, /There are 2 tables/);
  assert.equal((await pages.ok('extract', { ref: refused.ref('"3 | 4"'), format: 'csv' })).text, '3,4\n');
  assert.equal((await pages.ok('extract', { selector: 'iframe', format: 'csv' })).text, '3,4\n');
  await open('<p>Words');
  await pages.fails('extract', { format: 'json' }, /no table/);
});

test('a header that is a table of its own, above the scrolling body, is the header', async () => {
  await open(`<div><div><table width=300><thead><tr><th>Town<th>Ships</table></div>
    <div style="height:40px;overflow:auto"><table width=300><tr><td>Oslo<td>3<tr><td>Turku<td>4</table></div></div>`);
  assert.equal((await pages.ok('extract', { format: 'csv' })).text, 'Town,Ships\nOslo,3\nTurku,4\n');
});

test('path gets all of it, with secrets masked, and the answer only the count and the start', async () => {
  const rows = Array.from(
    { length: 5000 },
    (_, i) => `<tr><td>${i}<td>${i === 4000 ? 'tiger"lily,4271' : 'Some town'}`,
  );
  await open(`<table><tr><th>Id<th>Town${rows.join('')}</table>`);
  const { all } = await pages.ok('extract', to('all.csv'));
  assert.match(all, /^Saved 5000 rows and a header to .*"Id,Town\\n0,Some town/);
  assert.ok(all.length < 300, all);
  assert.match(read('all.csv'), /\n4000,\{\{KEY\}\}\n[\s\S]*\n4999,Some town\n$/);
  await pages.fails('extract', to('all.csv'), /exists/);
  await pages.ok('extract', { ...to('all.csv'), overwrite: true });
  await pages.ok('extract', to('all.md'));
  assert.match(read('all.md'), /\{\{KEY\}\}[\s\S]*\| 4999 \|/);
  await pages.fails('extract', { path: '/etc/rows.csv' }, /outside the allowed folders/);
  await pages.fails('extract', { ...to('unconfirmed.csv'), confirm: false }, /confirm:true/);
  assert.ok(!existsSync(join(folder, 'unconfirmed.csv')));
});

test('evaluate and exec write their result: a string as it is, and rows as CSV', async () => {
  await open(SALES);
  await pages.ok('evaluate', { script: `[{ a: -1, b: '=x' }, { c: null, a: 'tiger"lily,4271' }]`, ...to('rows.csv') });
  assert.equal(read('rows.csv'), `a,b,c\n-1,'=x,\n{{KEY}},,\n`);
  await pages.ok('evaluate', { script: '({ a: [1] })', ...to('one.json') });
  assert.deepEqual(JSON.parse(read('one.json')), { a: [1] });
  const { json } = await pages.ok('exec', { script: `return h.extract({ format: 'csv' })`, ...to('text.csv') });
  assert.match(json.result, /^Saved 4 lines/);
  await pages.ok('exec', { script: `return h.extract({ format: 'json' })`, ...to('records.csv') });
  await pages.ok('exec', { steps: [{ op: 'extract', format: 'csv' }], ...to('steps.csv') });
  await pages.ok('exec', { steps: [{ op: 'extract', ...to('step.csv') }] });
  for (const name of ['text', 'records', 'steps', 'step']) assert.equal(read(`${name}.csv`), SALES_CSV, name);
  const failed = await pages.fails('exec', { script: 'throw new Error("No")', ...to('none.csv') }, /No/);
  assert.match(failed.all, /was not written/);
  await pages.fails('exec', { script: 'await h.extract(); return null', ...to('none.csv') }, /returned nothing/);
  assert.ok(!existsSync(join(folder, 'none.csv')));
});

test('a named reading is plain text', async () => {
  await open('<ul><li><h2># <a href=/a>A|1</a> <code>b</code></h2></ul><input aria-label=Copy>');
  const steps = [
    { op: 'extract', selector: 'li', as: 'code' },
    { op: 'fill', label: 'Copy', text: '$'.concat('{code}') },
  ];
  await pages.ok('exec', { steps });
  assert.equal(await pages.value('document.querySelector("input").value'), '# A|1 b');
});

test('a textarea and a listing give their exact text', async () => {
  const code = 'def f():\n\n\treturn  1\n';
  const lines = code
    .split('\n')
    .slice(0, -1)
    .map((line, at) => `<tr><td><span data-n=${at + 1}></span><td><code>${line}\n</code>`);
  await open(
    `<style>span::after{content:attr(data-n)}code{white-space:pre-wrap}</style><textarea>${code}</textarea><table>${lines.join('')}</table>`,
  );
  assert.equal((await pages.ok('extract', { selector: 'textarea' })).text, code);
  assert.equal((await pages.ok('extract', { selector: 'table', format: 'text' })).text, code.trimEnd());
  assert.equal((await pages.ok('snapshot', { selector: 'table' })).text, '"def f():"\n"\\treturn  1"');
});

test('a canvas is read by recognition, and is otherwise said to be unread', async () => {
  await open(`<p>Stock</p><canvas width=400 height=120></canvas><script>const pen = document.querySelector('canvas').getContext('2d');
    pen.font = '18px sans-serif';
    [['Town', 'Ships'], ['Bergen', '412'], ['Turku', '318']].forEach((row, y) => row.forEach((text, x) => pen.fillText(text, 20 + x * 200, 30 + y * 32)))</script>`);
  assert.match((await pages.ok('extract')).notices, /canvas.*ocr:true/);
  assert.equal(
    (await pages.ok('extract', { ocr: true, format: 'text' })).text,
    'Stock\nTown Ships\nBergen 412\nTurku 318',
  );
  assert.equal((await pages.ok('extract', { ocr: true, format: 'csv' })).text, 'Town,Ships\nBergen,412\nTurku,318\n');
});

const REPORT = pdfOf(['First page', 'Second page', '', 'Last page']);

test('a PDF is read by page, whether shown, embedded or on disk', async () => {
  pages.site.routes['/report.pdf'] = (request, response) =>
    request.headers.cookie === 'in=1'
      ? response.setHeader('content-type', 'application/pdf').end(REPORT)
      : response.writeHead(403).end();
  await open('<script>document.cookie = "in=1"</script>');
  await pages.ok('navigate', { url: pages.site.url('/report.pdf') });
  const shown = await pages.ok('extract');
  assert.match(shown.text, /^## Page 1 of 4\n\nFirst page\n\n## Page 2 of 4\n\nSecond page[\s\S]*Last page$/);
  assert.match(shown.notices, /No text on page 3/);
  assert.deepEqual((await pages.ok('extract', { pages: 2, format: 'json' })).json, [{ page: 2, text: 'Second page' }]);
  await pages.fails('extract', { pages: '9' }, /no page 9: the PDF has 4/);
  await pages.fails('extract', { pages: 'last' }, /pages: expected/);
  const blob = `<iframe></iframe><script>fetch('/report.pdf').then((r) => r.blob()).then((b) => { document.querySelector('iframe').src = URL.createObjectURL(b) })</script>`;
  for (const tag of [
    '<embed src=/report.pdf>',
    '<object data=/report.pdf></object>',
    '<iframe src=/report.pdf></iframe>',
    blob,
  ]) {
    await open(`<p>Above</p>${tag}<p>Below`);
    const { text } = await pages.ok('extract', { pages: '4-', format: 'text' });
    assert.equal(text, 'Above\n[Page 4 of 4]\nLast page\nBelow', tag);
  }
  const file = join(folder, 'report.pdf');
  writeFileSync(file, REPORT);
  await pages.ok('extract', { file, pages: '1,4', ...to('report.txt') });
  assert.equal(read('report.txt'), '[Page 1 of 4]\nFirst page\n\n[Page 4 of 4]\nLast page');
});

test('a PDF that Chrome printed, and one in Japanese with no font of its own, are read', async () => {
  await open('<h1>Größe €5</h1><table width=100%><tr><td>Oslo<td>12<tr><td>Turku<td>318</table>');
  const file = join(folder, 'printed.pdf');
  await pages.ok('pdf', { path: file });
  assert.match((await pages.ok('extract', { file, format: 'text' })).text, /Größe €5\nOslo\t12\nTurku\t318$/);
  writeFileSync(file, pdfOf(['請求書'], { japanese: true }));
  assert.match((await pages.ok('extract', { file })).text, /請求書/);
});

test('a damaged, locked or huge PDF gets an error that says so', async () => {
  const file = join(folder, 'bad.pdf');
  const cases = [
    [REPORT.subarray(0, 200), /damaged/],
    [Buffer.from('<html>'), /not a PDF/],
    [Buffer.alloc(0), /not a PDF/],
    [pdfOf(['Pay slip'], { locked: true }), /locked with a password/],
  ];
  for (const [bytes, message] of cases) {
    writeFileSync(file, bytes);
    await pages.fails('extract', { file }, message);
  }
  truncateSync(file, 101 * 1024 * 1024);
  await pages.fails('extract', { file }, /larger than 100 MB/);
});

test('rows hold what is seen: no words for screen readers, no repeated header, and spaces where they are kept', async () => {
  const heading = '<tr><th>Post<th>Tags<th>Paid<th>Code';
  await open(`<style>.sr{position:absolute;width:1px;height:1px;overflow:hidden}</style><table>${heading}
    <tr><td><img alt=Edit src="data:,"> Edit <p style="position:relative;left:-9999em">Trash</p><td>—<span class=sr>No tags</span>
    <td><i class="fa fa-check"></i><td><code style="white-space:pre">  a  b</code>${heading}</table>`);
  assert.equal((await pages.ok('extract', { format: 'csv' })).text, 'Post,Tags,Paid,Code\nEdit,—,check,  a  b\n');
});

test('an editor whose text is out of reach gives the lines in view, and says so', async () => {
  const page =
    await open(`<div class=monaco-editor data-uri=a><div class=margin>7</div><textarea class=inputarea></textarea>
    <div class=view-lines><div class=view-line>if&nbsp;a:</div><div class=view-line>&nbsp;&nbsp;b</div></div></div>`);
  assert.match(page.text, /\n@\d+ \[textbox\] "" value="if a:\\n {2}b" partial$/);
  const { text, notices } = await pages.ok('extract', { ref: page.ref('[textbox]') });
  assert.equal(text, 'if a:\n  b');
  assert.match(notices, /only the lines in view/);
});

test('a PDF that answers a form is not taken for what its address gives', async () => {
  pages.site.routes['/made.pdf'] = ({ method }, response) =>
    response.setHeader('content-type', 'application/pdf').end(pdfOf([method]));
  await open('<form method=post action=/made.pdf><button>Make</button></form>');
  await pages.ok('click', { text: 'Make' });
  await pages.fails('extract', {}, /answer to a form/);
  await pages.ok('navigate', { url: pages.site.url('/made.pdf?again') });
  assert.match((await pages.ok('extract')).text, /GET/);
});

test('a virtual list is not taken for the whole list', async () => {
  const list = (height) =>
    `<div style="height:100px;overflow:auto"><div style="height:${height}">${'<p>Item'.repeat(20)}</div></div>`;
  await open(list('30000px'));
  assert.match((await pages.ok('extract')).notices, /only the items near its view/);
  await open(list('auto'));
  assert.doesNotMatch((await pages.ok('extract')).notices, /only the items/);
});

test('a row that is struck out is marked, and one that is collapsed is left out', async () => {
  await open(`<table><tr><td>1<td><ul><li>p<li>q</ul><tr style="text-decoration:line-through"><td>2<td>r
    <tr style="visibility:collapse"><td>3<td>s</table>`);
  assert.equal((await pages.ok('extract', { format: 'csv' })).text, '1,p q\n~~2~~,~~r~~\n');
});

test('quoting or escaping a cell uncovers no secret', async () => {
  const answers = [await open('<table><tr><td>tiger"lily,4271<td>otter|creek|5519<td>Town</table>')];
  for (const format of ['markdown', 'text', 'csv', 'json']) {
    answers.push(await pages.ok('extract', { format }));
    answers.push(await pages.ok('exec', { script: `return h.extract({ format: '${format}' })` }));
    await pages.ok('extract', { format, ...to(`masked-${format}`) });
    answers.push({ all: read(`masked-${format}`) });
  }
  for (const { all } of answers) assert.match(all, /\{\{KEY\}\}.*\{\{BAR\}\}.*Town/);
});

/** 200 rows of uneven heights between two spacers, with no ARIA. `scroller` is the script's name for what scrolls. */
const spacedTable = (
  scroller,
) => `<table style="border-spacing:0;overflow-anchor:none"><thead><tr><th>Row</thead><tbody id=body></tbody>
  <tfoot><tr><td>Sum</table><script>
  const tops = Array.from({ length: 201 }, (_, i) => i * 50 + (i % 3) * 12);
  const row = (from, to, cell = '') => '<tr style="height:' + (tops[to] - tops[from]) + 'px">' + cell;
  function draw() {
    const first = Math.max(0, tops.findLastIndex((top) => top < -body.getBoundingClientRect().top) - 1);
    const shown = Array.from({ length: Math.min(24, 200 - first) }, (_, i) => first + i);
    body.innerHTML = row(0, first) + shown.map((i) => row(i, i + 1, '<td>' + i)).join('') + row(first + shown.length, 200);
  }
  ${scroller}.addEventListener('scroll', draw); draw()</script>`;

test('a virtual table with a footer is read whole, whether the page, a pane or a frame scrolls it', async () => {
  const among = (table) => `<h1 style="height:300px">Above</h1>${table}<p style="height:2000px">Below</p>`;
  const pane = (content) => `<div id=pane style="height:400px;overflow:auto">${content}</div>`;
  const frame = `<iframe height=500 src="${pages.site.page(pane(spacedTable('pane'))).replace('127.0.0.1', 'localhost')}"></iframe>`;
  for (const html of [among(spacedTable('window')), pane(among(spacedTable('pane'))), frame]) {
    await open(html);
    const { text, notices } = await pages.ok('extract', { format: 'csv' });
    assert.deepEqual(text.split('\n'), ['Row', ...Array.from({ length: 200 }, (_, i) => `${i}`), 'Sum', '']);
    assert.doesNotMatch(notices, /Only/);
  }
});

test('a table that appends rows as it is scrolled is read whole, or says that it was not', async () => {
  pages.site.routes['/rows'] = ({ url }, response) => response.writeHead(url.endsWith('broken80') ? 503 : 200).end();
  const growing = (trigger, wait) => `<table><thead><tr><th>Row<tbody id=body></table><p id=end>End</p><script>
    let busy;
    const add = () => { for (let i = 0; i < 40 && body.rows.length < 130; i++) body.insertRow().innerHTML = '<td height=40>' + body.rows.length };
    const more = async () => { if (busy) return; busy = true; if (await ${wait}) add(); busy = false };
    add(); ${trigger}</script>`;
  const onScroll = 'onscroll = () => end.getBoundingClientRect().top < innerHeight && more()';
  const observer = 'new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && more()).observe(end)';
  const fetching = (name) => `fetch('/rows?${name}' + body.rows.length).then(({ ok }) => ok)`;
  const all = Array.from({ length: 130 }, (_, at) => at + 1).join('\n');
  for (const [html, format] of [
    [growing(onScroll, 'new Promise((done) => setTimeout(done, 120, true))'), 'csv'],
    [growing(observer, fetching('')), 'csv'],
    [growing(observer, fetching('')), 'text'],
  ]) {
    await open(html);
    const { text, notices } = await pages.ok('extract', { format });
    assert.ok(text.startsWith(`Row\n${all}\n`), text);
    assert.doesNotMatch(notices, /Only|may have more/);
    assert.equal(await pages.value('scrollY'), 0);
  }
  await open(growing(observer, fetching('broken')));
  assert.equal((await pages.ok('extract', { selector: 'tr:nth-child(3) td' })).text, '3');
  assert.equal(await pages.value('body.rows.length'), 40);
  assert.match((await pages.ok('extract', { format: 'csv' })).notices, /Only 80 rows were read/);
});

test('a scanned page is said to be unread, and with ocr is recognised whichever way it is stored', async () => {
  const paper = await sharp(
    Buffer.from(`<svg width="800" height="800"><rect width="800" height="800" fill="white"/>
      <text x="60" y="100" font-size="28" font-family="sans-serif">Invoice 4812 is due in March</text></svg>`),
  ).toBuffer();
  const size = '/Width 800 /Height 800';
  const jpeg = async (image) => [
    `${size} /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode`,
    await image.jpeg().toBuffer(),
  ];
  const bits = Buffer.alloc(80_000);
  for (const [at, grey] of (await sharp(paper).extractChannel(0).raw().toBuffer()).entries())
    bits[at >> 3] |= (grey >> 7) << (7 - (at & 7));
  const draw = (matrix) => `q ${matrix} cm /I Do Q BT /F 9 Tf 50 20 Td (Copy 1) Tj ET`;
  const file = join(folder, 'scan.pdf');
  for (const pdf of [
    pdfPageOf(draw('500 0 0 500 0 300'), { image: await jpeg(sharp(paper)) }),
    pdfPageOf(draw('500 0 0 -500 0 800'), { image: await jpeg(sharp(paper).flip().rotate(90)), entries: '/Rotate 90' }),
    pdfPageOf(draw('500 0 0 500 0 300'), { image: [`${size} /ImageMask true`, bits] }),
  ]) {
    writeFileSync(file, pdf);
    const unread = await pages.ok('extract', { file, format: 'json' });
    assert.equal(unread.json[0].text, 'Copy 1\n[a picture that was not read]');
    assert.match(unread.notices, /Page 1 of the PDF is a picture.*ocr:true/);
    const { json } = await pages.ok('extract', { file, format: 'json', ocr: true });
    assert.match(json[0].text, /^Copy 1\n\[recognised from a picture\]\nInvoice 4812 is due in March/);
  }
});

test('a small PDF that unpacks to gigabytes is refused, and the server goes on', async () => {
  const block = deflateRawSync(Buffer.alloc(2 ** 24, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  const packed = Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(120).fill(block), deflateRawSync('')]);
  const file = join(folder, 'packed.pdf');
  writeFileSync(file, pdfPageOf(packed, { filter: '/Filter /FlateDecode' }));
  await pages.fails('extract', { file }, /unpacks to more than 1024 MB/);
  writeFileSync(file, REPORT);
  assert.match((await pages.ok('extract', { file })).text, /First page/);
});
