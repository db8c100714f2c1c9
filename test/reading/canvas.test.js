import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { startServer } from '../harness/client.js';
import { startSite } from '../harness/site.js';

// The title is the label that was hit: nothing but its pixels tells where that is.
const CHART = `<div style="height: 900px"></div><canvas width="700" height="300"></canvas><script>
  const canvas = document.querySelector('canvas');
  const pen = canvas.getContext('2d');
  pen.font = '16px sans-serif';
  let labels = [['Revenue', 40, 50], ['Costs', 300, 50], ['Details', 40, 200], ['Details', 500, 200]];
  function draw() {
    pen.clearRect(0, 0, 700, 300);
    for (const label of labels) pen.fillText(...label);
  }
  canvas.onclick = ({ offsetX, offsetY }) => {
    const hit = labels.find(([text, x, y]) =>
      offsetX >= x && offsetX <= x + pen.measureText(text).width && offsetY <= y + 3 && offsetY >= y - 16);
    document.title = String(hit);
    labels = labels.filter((label) => label !== hit);
    draw();
  };
  draw();
  canvas.scrollIntoView();
</script>`;

let server;
let site;

before(async () => {
  server = await startServer({ args: ['--headless', '--tools', '+devtools'] });
  site = await startSite();
});

after(async () => {
  await server.close();
  await site.close();
});

const refused = (args, pattern) => server.fails('browser_mouse', { action: 'click', ...args }, pattern);

async function hit(args) {
  await server.ok('browser_mouse', { action: 'click', ...args });
  return (await server.ok('browser_evaluate', { script: 'document.title' })).json;
}

test('text on a canvas is clicked in one call, and a near miss is not', async () => {
  await server.ok('browser_navigate', { url: site.page(CHART) });
  await refused({ text: 'Revenues' }, /nearest: "Revenue"/);
  assert.equal(await hit({ text: 'costs' }), 'Costs,300,50');
  await refused({ text: 'Costs' }, /not to be seen/);
});

test('several matches on a canvas are listed as refs, each of which ends with its text', async () => {
  await server.ok('browser_navigate', { url: site.page(CHART) });
  const [left, right] = (await refused({ text: 'Details' }, /2 places/)).all.match(/@\d+/g);
  assert.equal(await hit({ ref: right }), 'Details,500,200');
  await refused({ ref: right }, /stale/);
  assert.equal(await hit({ ref: left }), 'Details,40,200');
});
