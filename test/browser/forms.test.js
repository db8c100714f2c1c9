// Runs of fills in one call.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { usePages } from '../pages/harness.js';

const pages = usePages();
const IDS = ['a', 'b', 'c', 'd', 'e'];
const form = (more = {}) => IDS.map((id) => `<label>Field ${id} <input id=${id} ${more[id] ?? ''}></label>`).join('');
const fill = (target = (id) => ({ selector: `#${id}` })) =>
  pages.server.call('browser_exec', {
    steps: IDS.map((id) => ({ op: 'fill', ...target(id), text: `${id}-é-value` })),
    confirm: true,
  });
const values = () =>
  pages.value('[...document.querySelectorAll("input")].map(({ value }) => value[0] ?? "-").join("")');

test('by ref, selector or label, every field is filled and reported, and the last keeps the focus', async () => {
  for (const way of ['ref', 'selector', 'label']) {
    const { ref } = await pages.open(form({ c: 'value=old' }));
    const refs = IDS.map((id) => ref(`"Field ${id}"`));
    const targets = (id) => ({ ref: ref(`"Field ${id}"`), selector: `#${id}`, label: `Field ${id}` });
    const { json, notices } = await fill((id) => ({ [way]: targets(id)[way] }));
    assert.deepEqual(json, { done: refs.map((each) => `fill ${each}`) });
    assert.match(notices, /"Field c" value="c-é-value"/);
    assert.equal(await pages.value('document.activeElement.id'), 'e');
  }
});

test('the steps stop at a field that refuses or is ambiguous, with the later ones untouched', async () => {
  for (const [html, reason] of [
    [form({ d: 'readonly' }), /read-only/],
    [form({ d: 'maxlength=2' }), /at most 2/],
    [`${form()}<p id=d>Twin`, /2 elements match/],
  ]) {
    await pages.open(html);
    const { json } = await fill();
    assert.equal(json.failed[0].step, 4);
    assert.match(json.failed[0].error, reason);
    assert.equal(await values(), 'abc--');
  }
});

test("a field's listener has its say before the next is filled, and a password stays hidden", async () => {
  await pages.open(form({ b: 'onchange="d.disabled = true"' }));
  assert.match((await fill()).json.failed[0].error, /disabled/);
  await pages.open(form({ c: 'onblur="onblur = null; alert(1)"' }));
  assert.match((await fill()).all, /alert dialog/);
  await pages.ok('dialog', { action: 'accept' });
  assert.match(await values(), /^abc.-$/);
  await pages.open(form({ c: 'type=password' }));
  assert.doesNotMatch((await fill()).all + (await pages.ok('evaluate', { script: 'c.value' })).all, /c-é-value/);
});
