// Builds awkward pages at random, and holds each answer against what the page really received.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { usePages } from '../pages/harness.js';

const pages = usePages();
const SEED = Number(process.env.DESKHAND_TEST_SEED ?? 12);
const RUNS = Number(process.env.DESKHAND_TEST_RUNS ?? 40);
const NAMES = ['Alder', 'Birch', 'Cedar', 'Elm', 'Fir', 'Hazel', 'Larch', 'Maple', 'Oak', 'Pine', 'Rowan', 'Yew'];

const ROWS = {
  button: (name) => `<button class=row data-name=${name} style="display:block">${name}</button>`,
  plain: (name) => `<div data-name=${name}>${name}</div>`,
  parts: (name) => `<div data-name=${name} style="display:flex;gap:90px"><span>${name}</span><span>2 kB</span></div>`,
  shape: (name) => `<svg width=200 height=24 display=block><text y=16 data-name=${name}>${name}</text></svg>`,
};
const WRAPPERS = {
  scroller: (inner) => `<div style="height:110px;overflow:auto">${inner}</div>`,
  sideways: (inner) =>
    `<div style="width:260px;overflow:auto"><div style="margin-left:700px;width:250px">${inner}</div></div>`,
  sticky: (inner) =>
    `<div style="height:150px;overflow:auto"><h3 style="position:sticky;top:0;margin:0;height:50px;background:tan">Head</h3>${inner}</div>`,
  far: (inner) => `<div style="padding:1400px 0">${inner}</div>`,
  scaled: (inner) => `<div style="transform:scale(.7) translate(30px, 20px)">${inner}</div>`,
};
/** Each of these may rightly keep a click from arriving. */
const OBSTACLES = {
  cover: '<div style="position:fixed;inset:0;z-index:9"></div>',
  coverOnHover: `<script>list.onpointerover = () => document.body.insertAdjacentHTML('beforeend', '<div style="position:fixed;inset:0"></div>')</script>`,
  shiftOnPress: `<script>list.onpointerdown = () => { list.style.paddingTop = '37px' }</script>`,
  redrawOnPress: `<script>list.onmousedown = () => { list.innerHTML += '' }</script>`,
  dropValue: `<script>note.onchange = () => { note.value = '' }</script>`,
};
const NUISANCES = {
  banner: '<div style="position:fixed;inset:auto 0 0;height:35vh;background:tan">Cookies</div>',
  header: '<div style="position:fixed;inset:0 0 auto;height:8px;background:tan"></div>',
  glass: '<div style="position:fixed;inset:0;pointer-events:none"></div>',
  shiftOnBlur: `<script>note.onblur = () => { list.style.marginTop = '45px' }</script>`,
  shiftAfterBlur: `<script>note.addEventListener('blur', () => setTimeout(() => { gap.style.height = '31px' }, 10))</script>`,
  shiftOnHover: `<script>list.addEventListener('pointerover', () => { list.style.borderTop = '29px solid' })</script>`,
};

const keyOf = (table) => fc.constantFrom(...Object.keys(table));
const layouts = fc.record({
  row: keyOf(ROWS),
  wrappers: fc.array(keyOf(WRAPPERS), { maxLength: 3 }),
  listener: fc.constantFrom('rows', 'list', 'box', 'document'),
  delay: fc.constantFrom(0, 0, 40, 300),
  nuisances: fc.subarray(Object.keys(NUISANCES), { maxLength: 3 }),
  obstacle: fc.option(keyOf(OBSTACLES), { freq: 2, nil: undefined }),
  fills: fc.boolean(),
  wanted: fc.constantFrom(...NAMES),
});

function pageOf({ row, wrappers, listener, delay, nuisances, obstacle }) {
  const list = `<div id=gap></div><div id=list>${NAMES.map(ROWS[row]).join('')}</div>`;
  const listeners = {
    rows: 'list.querySelectorAll("[data-name]")',
    list: '[list]',
    box: '[box]',
    document: '[document]',
  };
  return `<p><input id=note aria-label=Note> <output id=out></output></p>
    <div id=box>${wrappers.reduce((inner, name) => WRAPPERS[name](inner), list)}</div>
    <script>got = [];
      for (const each of ${listeners[listener]}) each.addEventListener('click', ({ target }) => {
        const name = target.closest('[data-name]')?.dataset.name;
        if (!name) return;
        got.push([name, note.value]);
        const show = () => { out.textContent = 'Opened ' + name };
        ${delay ? `setTimeout(show, ${delay})` : 'show()'};
      })</script>
    ${nuisances.map((name) => NUISANCES[name]).join('')}${OBSTACLES[obstacle] ?? ''}`;
}

test('a click is reported as done exactly when its own row got it, once', async () => {
  const holds = async (layout) => {
    const { wanted, fills, obstacle } = layout;
    await pages.open(pageOf(layout));
    const steps = [...(fills ? [{ op: 'fill', label: 'Note', text: 'urgent' }] : []), { op: 'click', text: wanted }];
    const { isError, all } = await pages.server.call('browser_exec', { steps, confirm: true });
    assert.deepEqual(await pages.value('got'), isError ? [] : [[wanted, fills ? 'urgent' : '']], all);
    assert.ok(isError ? obstacle : all.includes(`Opened ${wanted}`), all);
  };
  await fc.assert(fc.asyncProperty(layouts, holds), { seed: SEED, numRuns: RUNS, endOnFailure: true });
});
