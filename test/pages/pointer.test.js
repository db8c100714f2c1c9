import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import sharp from 'sharp';
import { scratch } from '../harness/client.js';
import { usePages } from './harness.js';

const pages = usePages();
const OUT = `<p id=out></p><script>const say = (text) => { out.textContent = text };
  const read = async (files) => say(await Promise.all([...files].map(async (file) => file.name + ':' + await file.text())))</script>`;
const folder = scratch();
const [one, two] = ['één.txt', 'two.txt'].map((name, index) => {
  writeFileSync(join(folder, name), `body${index}`);
  return join(folder, name);
});
const comesToSay = (text) => pages.ok('wait_for', { text, timeout_ms: 20_000 });

test('a file goes to an input, hidden or not, and through a button that opens one', async () => {
  const input = '<input type=file id=f onchange="read(files)"';
  const ways = [
    [`${input}>`, '#f'],
    [`${input} hidden>`, '#f'],
    [`${input} hidden><label for=f>Choose</label>`, 'label'],
    [`${input} hidden><button onclick="f.click()">Choose</button>`, 'button'],
    [
      `<button onclick="const i = document.createElement('input'); i.type = 'file'; i.onchange = () => read(i.files); i.click()">Choose</button>`,
      'button',
    ],
  ];
  for (const [html, selector] of ways) {
    await pages.open(OUT + html);
    await pages.ok('upload', { selector, file_path: one });
    await comesToSay('één.txt:body0');
  }
  assert.match((await pages.ok('click', { selector: 'button' })).notices, /file chooser.*browser_upload/);
});

test('several files go to an input that takes several, and none to one that does not', async () => {
  await pages.open(`${OUT}<input id=single type=file><input id=many type=file multiple hidden onchange="read(files)">
    <button onclick="many.click()">Choose</button>`);
  const both = { file_path: one, more_paths: [two] };
  await pages.fails('upload', { selector: '#single', ...both }, /takes one file/);
  assert.equal(await pages.value('single.files.length'), 0);
  await pages.ok('upload', { selector: 'button', ...both });
  await comesToSay('één.txt:body0,two.txt:body1');
});

test('an upload is refused for a file out of bounds, and fails where no chooser opens', async () => {
  await pages.open('<input type=file><button>Nothing</button>');
  await pages.fails('upload', { selector: 'input', file_path: '/etc/hostname' }, /outside the allowed folders/);
  await pages.fails(
    'drag_files',
    { selector: 'input', file_paths: [one, '/etc/hostname'] },
    /outside the allowed folders/,
  );
  assert.equal(await pages.value('document.querySelector("input").files.length'), 0);
  await pages.fails('upload', { selector: 'button', file_path: one }, /opened no file input/);
});

test('files are really dropped, and only where the page takes them', async () => {
  await pages.open(
    `${OUT}<h1>Not here</h1><div id=zone ondragover="return false" ondrop="read(event.dataTransfer.files); return false">Here</div>`,
  );
  await pages.fails('drag_files', { selector: 'h1', file_paths: [one] }, /does not accept dropped files/);
  await pages.ok('drag_files', { selector: '#zone', file_paths: [one, two] });
  await comesToSay('één.txt:body0,two.txt:body1');
  assert.equal((await pages.ok('list_tabs')).json.length, 1);
});

test('a drag carries an HTML drag, and moves what follows the pointer', async () => {
  await pages.open(`${OUT}<p id=a draggable=true ondragstart="event.dataTransfer.setData('text', 'parcel')">A</p>
    <p id=b ondragover="return false" ondrop="say('Got ' + event.dataTransfer.getData('text')); return false">B</p>
    <p id=c onpointerdown="moves = 0; return false">C</p><p id=d onpointerup="say(moves > 3 && 'Moved')">D</p>
    <script>onpointermove = ({ buttons }) => buttons && window.moves++</script>`);
  assert.match((await pages.ok('drag', { from: '#a', to: '#b' })).text, /"Got parcel"/);
  assert.match((await pages.ok('drag', { from: '#c', to: '#d' })).text, /"Moved"/);
  await pages.fails('drag', { from: '#a', to: '#d' }, /took no drop/);
});

const CANVAS = `<body style="margin:0"><canvas id=c width=600 height=300 style="display:block" onclick="say('At ' + event.offsetX + ',' + event.offsetY)"
  onwheel="say('Wheel ' + event.deltaY); return false"></canvas>${OUT}<script>const pen = c.getContext('2d'); pen.font = '24px sans-serif';
  pen.fillText('Launch', 400, 200); pen.fillText('Cancel', 50, 60); pen.fillText('Cancel', 50, 260)</script>`;
const clickedAt = ({ text }) => /"At (\d+),(\d+)"/.exec(text).slice(1).map(Number);

test('the mouse works by position, and by text that is only drawn', async () => {
  await pages.open(CANVAS);
  assert.deepEqual(clickedAt(await pages.ok('mouse', { action: 'click', x: 30, y: 40 })), [30, 40]);
  assert.deepEqual((await pages.ok('mouse', { action: 'position' })).json, { x: 30, y: 40 });
  assert.match((await pages.ok('mouse', { action: 'scroll', direction: 'up', amount: 2 })).text, /"Wheel -200"/);
  await pages.fails('mouse', { action: 'click', x: 9000, y: 1 }, /outside the view/);
  const [x, y] = clickedAt(await pages.ok('mouse', { action: 'click', text: 'Launch' }));
  assert.ok(x > 400 && x < 490 && y > 178 && y < 204, `${x},${y}`);
  const several = await pages.fails('mouse', { action: 'click', text: 'Cancel' }, /2 places match/);
  assert.ok(clickedAt(await pages.ok('mouse', { action: 'click', ref: several.ref(/at=\d+,2\d\d/) }))[1] > 230);
});

async function pictureOf(source) {
  const { data, info } = await sharp(source.image ? Buffer.from(source.image.data, 'base64') : source)
    .raw()
    .toBuffer({ resolveWithObject: true });
  const isRed = (x, y) =>
    data[(y * info.width + x) * info.channels] > 200 && data[(y * info.width + x) * info.channels + 1] < 60;
  return { ...info, isRed };
}

test('a screenshot shows the view, an element or the whole page, in a size that models take', async () => {
  await pages.open(
    `<body style="margin:0">${OUT}<div style="height:3000px"></div><div id=red style="width:200px;height:100px;background:red" onclick="say('At ' + event.offsetX + ',' + event.offsetY)"></div>`,
  );
  const view = await pictureOf(await pages.ok('screenshot'));
  assert.deepEqual([view.width, view.height], await pages.value('[innerWidth, innerHeight]'));
  const whole = await pages.ok('screenshot', { full_page: true });
  const strip = await pictureOf(whole);
  assert.ok(strip.height <= 1568 && strip.isRed(20, strip.height - 20));
  assert.match(whole.text, /shrunk/);

  const red = await pictureOf(await pages.ok('screenshot', { selector: '#red' }));
  assert.ok(red.width === 200 && red.height === 100 && red.isRed(2, 2) && red.isRed(197, 97));
  await pages.fails('mouse', { action: 'click', x: 10, y: 20 }, /space is needed/);
  const [x, y] = clickedAt(await pages.ok('mouse', { action: 'click', x: 10, y: 20, space: 'screenshot' }));
  assert.ok(Math.abs(x - 10) <= 1 && Math.abs(y - 20) <= 1);

  const path = join(folder, 'page.png');
  await pages.ok('screenshot', { path, full_page: true });
  assert.ok((await pictureOf(path)).height >= 3100);
  await pages.fails('screenshot', { path }, /exists/);
});

test('a file goes to the transparent input that lies over a button', async () => {
  const over = '<input type=file style="position:absolute;inset:0;opacity:0" onchange="read(files)">';
  await pages.open(`${OUT}<input type=file><div style="position:relative"><button>Pick</button>${over}</div>`);
  await pages.ok('upload', { selector: 'button', file_path: two });
  await comesToSay('two.txt:body1');
});
