import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startServer } from '../harness/client.js';

async function listed(...args) {
  await using server = await startServer({ args });
  return (await server.client.listTools()).tools;
}

function assertFlat(schema, place) {
  const allowed = ['type', 'description', 'enum', 'items', 'properties', 'required'];
  assert.deepEqual(
    Object.keys(schema).filter((key) => !allowed.includes(key)),
    [],
    place,
  );
  assert.equal(typeof schema.type, 'string', place);
  if (schema.type === 'array') assertFlat(schema.items, place);
  if (schema.type !== 'object') return;
  for (const [name, field] of Object.entries(schema.properties)) assertFlat(field, `${place}.${name}`);
}

test('the default list has 45 tools, the five newest last, in 22 KB, and the browser tools fit in 12 KB', async () => {
  const tools = await listed();
  assert.deepEqual(
    tools.slice(40).map(({ name }) => name),
    ['desktop_exec', 'desktop_extract', 'flow_list', 'flow_save', 'flow_run'],
  );
  const all = Buffer.byteLength(JSON.stringify({ tools }));
  assert.ok(all <= 22_000, `${all} bytes`);
  const browser = await listed('--tools', 'browser');
  assert.equal(browser.length, 24);
  const bytes = Buffer.byteLength(JSON.stringify({ tools: browser }));
  assert.ok(bytes <= 12_000, `${bytes} bytes`);
  assert.ok(browser.every(({ inputSchema }) => !('profile' in inputSchema.properties)));
});

test('every tool has a flat schema, a short name, and annotations that agree with its gate', async () => {
  const tools = await listed('--tools', 'all');
  assert.equal(new Set(tools.map(({ name }) => name)).size, 71);
  for (const { name, description, inputSchema, annotations } of tools) {
    assertFlat(inputSchema, name);
    assert.ok(`mcp__deskhand__${name}`.length < 60 && description.length > 0 && description.length < 500, name);
    assert.equal('confirm' in inputSchema.properties, !annotations.readOnlyHint, name);
    assert.ok(!inputSchema.required?.includes('confirm'), name);
    if (name.startsWith('browser_')) assert.ok('profile' in inputSchema.properties, name);
  }
});

test('--read-only lists no write, and no parameter that would make one', async () => {
  const tools = await listed('--tools', 'all', '--read-only');
  assert.ok(tools.every(({ annotations }) => annotations.readOnlyHint));
  const params = Object.fromEntries(tools.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties)]));
  assert.ok(!params.browser_click && !params.desktop_mouse && !params.desktop_vision && !params.proxy_check);
  assert.ok(!params.browser_screenshot.includes('path') && !params.browser_cookies_get.includes('reveal'));
  assert.ok(params.desktop_perceive.includes('path'));
});
