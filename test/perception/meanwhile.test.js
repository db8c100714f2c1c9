import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';
import { assertLocated, drawing, elementsIn, label, ledger, saved, textsOf } from './drawing.js';

let server;
before(async () => {
  server = await startServer();
});
after(() => server.close());

/** The processor time that the server has used, which does not grow with the machine's load. */
const ticks = () =>
  Number(
    readFileSync(`/proc/${server.pid}/stat`, 'utf8')
      .replace(/^.*\) /s, '')
      .split(' ')[11],
  );

test('browser calls are answered during recognition', async () => {
  const site = await startSite({ '/': '<h1>Still here</h1>' });
  await server.ok('browser_navigate', { url: site.url('/') }).finally(() => site.close());
  const { cells, picture } = ledger(1, 60);
  let elements;
  const reading = elementsIn(server, await saved(picture)).then((found) => {
    elements = found;
  });
  for (let calls = 0; calls < 5; calls++) assert.match((await server.ok('browser_snapshot')).text, /Still here/);
  assert.equal(elements, undefined);
  await reading;
  const found = new Set(textsOf(elements));
  assert.deepEqual(
    textsOf(cells).filter((text) => !found.has(text)),
    [],
  );
});

test('a cancelled reading stops, and the next is right', async () => {
  const [long, quarter] = await Promise.all([saved(ledger(2, 200).picture), saved(ledger(5, 50).picture)]);
  const labels = [label('Next picture', 20, 40)];
  const small = await saved(drawing(labels));
  const spentOn = async (work) => {
    const start = ticks();
    await work();
    return ticks() - start;
  };
  const onQuarter = await spentOn(() => elementsIn(server, quarter));
  const onCancelled = await spentOn(async () => {
    const [cancel, start] = [new AbortController(), ticks()];
    const cancelled = server.call('desktop_perceive', { path: long }, { signal: cancel.signal });
    await until(() => ticks() - start > onQuarter / 2);
    cancel.abort();
    await assert.rejects(cancelled, /abort/i);
    assertLocated(await elementsIn(server, small), labels);
  });
  assert.ok(onCancelled < 2 * onQuarter, `${onCancelled} ticks, against ${onQuarter} for a quarter of it`);
});
