import assert from 'node:assert/strict';
import { test } from 'node:test';
import { usePages } from '../pages/harness.js';

const pages = usePages();
const WARNS = /warns of unsaved work.*discard:true/s;
const FIELDS = '<textarea id=t></textarea><select id=s><option>a<option>b</select>';
const HANDLERS = {
  preventDefault: 'addEventListener("beforeunload", (event) => dirty && event.preventDefault())',
  returnValue: 'addEventListener("beforeunload", (event) => { if (dirty) event.returnValue = "Sure?" })',
  returned: 'onbeforeunload = () => dirty ? "Sure?" : undefined',
};
const editor = (handler = HANDLERS.preventDefault) =>
  `${FIELDS}<script>dirty = false; oninput = () => dirty = true; ${handler}</script>`;
const selectedTab = async () => (await pages.ok('list_tabs')).json.find(({ selected }) => selected).target_id;
const edit = () => pages.ok('type', { selector: '#t', text: 'draft' });

test('navigating, going back or forward and closing are refused while the page warns, unless discard is given', async () => {
  const url = pages.site.page('Elsewhere');
  for (const [tool, args] of [
    ['navigate', () => ({ url })],
    ['back', () => ({})],
    ['forward', () => ({})],
    ['close', async () => ({ target_id: await selectedTab() })],
    ['close', () => ({})],
  ]) {
    await pages.ok('new_tab', { url });
    await pages.open(editor());
    await pages.open('Later');
    await pages.ok('back');
    await edit();
    await pages.fails(tool, await args(), WARNS);
    assert.equal(await pages.value('t.value'), 'draft', tool);
    assert.match((await pages.ok(tool, { ...(await args()), discard: true })).text, /Elsewhere|Later|Closed/);
  }
});

test('a navigate step stops its batch, and takes discard', async () => {
  await pages.open(editor());
  const step = { op: 'navigate', url: pages.site.page('Elsewhere') };
  const { json } = await pages.fails('exec', { steps: [{ op: 'fill', selector: '#s', text: 'b' }, step] }, WARNS);
  assert.equal(json.failed[0].outcome, 'refused');
  assert.match((await pages.ok('exec', { steps: [{ ...step, discard: true }] })).all, /Elsewhere/);
});

test('each way to warn keeps the browser open, from a frame or a tab that is not selected, until the work is saved', async () => {
  for (const handler of Object.values(HANDLERS)) {
    const frame = pages.site.page(editor(handler)).replace('127.0.0.1', 'localhost');
    const { ref } = await pages.open(`<iframe src="${frame}"></iframe>`);
    await pages.ok('type', { ref: ref('[textbox]'), text: 'draft' });
    const target_id = await selectedTab();
    await pages.ok('new_tab');
    await pages.fails('close', {}, new RegExp(`${target_id} warns`));
    await pages.ok('close', { target_id, discard: true });
  }
  await pages.open(editor());
  await edit();
  await pages.value('dirty = false');
  assert.match((await pages.ok('close')).text, /Closed the browser/);
});
