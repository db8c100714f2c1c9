import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { startSite } from '../harness/site.js';
import { deskhand } from './run.js';

const visionAt = (site) => ({
  DESKHAND_VISION_API_KEY: 'sk-private-key',
  DESKHAND_VISION_MODEL: 'seer',
  DESKHAND_VISION_BASE_URL: site.url('/v1'),
});
const endpoint = (status, body) =>
  startSite({
    '/v1/chat/completions': (_, response) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
  });

test("on a working machine every check passes, and the person's profile and log are left alone", async () => {
  await using display = await startDisplay();
  await using site = await endpoint(200, { choices: [{ message: { content: 'HELLO' }, finish_reason: 'stop' }] });
  await display.open('mousepad', [], 'Mousepad');
  const home = scratch();
  const { code, stdout } = await deskhand(['doctor', '--json', '--home', home], {
    env: { ...display.env, ...visionAt(site) },
  });
  assert.deepEqual(
    JSON.parse(stdout).filter(({ verdict }) => verdict !== 'ok'),
    [],
  );
  assert.equal(code, 0);
  assert.equal(site.requests.length, 1);
  assert.deepEqual(
    readdirSync(home).filter((name) => name !== 'runtime'),
    [],
  );
});

test('each failure is reported with its remedy', async () => {
  await using site = await endpoint(401, { error: { message: 'Wrong key sk-private-key' } });
  const models = scratch();
  writeFileSync(join(models, 'det.onnx'), 'cut off');
  const flags = ['--browser-path', '/missing/chrome', '--models-dir', models, '--allow-path', '/missing/folder'];
  const { code, stdout } = await deskhand(['doctor', '--json', ...flags], { env: visionAt(site) });
  const failed = JSON.parse(stdout).filter(({ verdict }) => verdict === 'FAIL');
  const details = Object.fromEntries(failed.map(({ check, detail }) => [check, detail]));
  assert.equal(code, 1);
  assert.deepEqual(Object.keys(details), ['folders', 'browser', 'display', 'models', 'vision']);
  assert.match(details.folders, /--allow-path/);
  assert.match(details.browser, /--browser-path/);
  assert.match(details.display, /DISPLAY/);
  assert.match(details.models, /det\.onnx/);
  assert.match(details.vision, /401/);
  assert.doesNotMatch(stdout, /sk-private-key/);
});

test('the report has the versions and each result, and nothing private', async () => {
  await using site = await endpoint(401, { error: { message: 'Wrong key sk-private-key for "Tax return.ods"' } });
  const home = scratch();
  mkdirSync(join(home, 'Divorce papers'));
  const flags = ['--allow-path', join(home, 'Divorce papers'), '--cdp-url', 'ws://127.0.0.1:1/?token=grid-token'];
  const { all } = await deskhand(['doctor', '--report', ...flags], { home, env: visionAt(site) });
  const path = /Wrote (.*)/.exec(all)[1];
  const text = readFileSync(path, 'utf8');
  const report = JSON.parse(text);
  assert.match(`${report.deskhand} ${report.node} ${report.system}`, /^\d[\d.]+ \d[\d.]+ linux/);
  assert.ok(report.changed_settings.includes('cdp-url'));
  const checks = Object.fromEntries(report.checks.map(({ check, verdict, detail }) => [check, `${verdict} ${detail}`]));
  assert.match(checks.models, /^ok/);
  assert.match(checks.vision, /^FAIL .*401/);
  for (const word of ['sk-private-key', 'Tax return', 'Divorce', 'grid-token', home])
    assert.ok(!text.includes(word), word);

  const again = await deskhand(['doctor', '--report', path, '--tools', 'profiles'], { home });
  assert.match(again.all, /Cannot write the report/);
  assert.equal(readFileSync(path, 'utf8'), text);
});
