import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { startSite } from '../harness/site.js';
import { usePages } from '../pages/harness.js';

const pages = usePages({ args: ['--effect-timeout-ms', '20000'] });

test("Python's documentation: search, open the result, and extract a signature", async () => {
  await using docs = await startSite({}, { folder: '/usr/share/doc/python3/html' });
  const home = await pages.ok('navigate', { url: docs.url('/') });
  await pages.ok('type', { ref: home.ref('[textbox] "Quick search"'), text: 'asyncio.gather', submit: true });
  const found = await pages.ok('wait_for', { selector: 'a[href$="#asyncio.gather"]', timeout_ms: 40_000 });
  const opened = await pages.ok('click', { ref: found.ref('[link] "asyncio.gather"') });
  assert.match(opened.text, /asyncio-task\.html[\s\S]*Run[\s\S]*concurrently/);
  const { text } = await pages.ok('extract', { selector: '[id="asyncio.gather"]' });
  assert.match(text, /asyncio\.gather\(\*aws, return_exceptions=False\)/);
});

test('Swagger UI: expand an operation, fill its parameters, execute it, and read the response', async () => {
  const parameters = [
    { name: 'id', in: 'path', required: true, schema: { type: 'integer' } },
    { name: 'unit', in: 'query', schema: { type: 'string', enum: ['kg', 'lb'] } },
  ];
  const get = { summary: 'Weigh a parcel', parameters, responses: { 200: { description: 'Its weight' } } };
  const json = (body) => (request, response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(body(request)));
  const routes = {
    '/': `<link rel=stylesheet href=swagger-ui.css><div id=ui></div><script src=swagger-ui-bundle.js></script>
      <script>SwaggerUIBundle({ dom_id: '#ui', url: '/openapi.json', validatorUrl: null })</script>`,
    '/openapi.json': json(() => ({
      openapi: '3.0.0',
      info: { title: 'Parcels', version: '1' },
      paths: { '/parcels/{id}': { get } },
    })),
    '/parcels/42': json(({ url }) => ({ weight: `17 ${url.split('unit=')[1]}` })),
  };
  await using api = await startSite(routes, {
    folder: resolve(import.meta.dirname, '../../node_modules/swagger-ui-dist'),
  });
  const home = await pages.ok('navigate', { url: api.url('/') });
  const expanded = await pages.ok('click', { ref: home.ref('Weigh a parcel') });
  const trying = await pages.ok('click', { ref: expanded.ref('"Try it out"') });
  const steps = [
    { op: 'fill', ref: trying.ref('[textbox] "id"'), text: '42' },
    { op: 'fill', ref: expanded.ref(/\[combobox\].*"kg"/), text: 'lb' },
    { op: 'click', ref: trying.ref('"Execute"') },
  ];
  assert.match((await pages.ok('exec', { steps })).notices, /weight.*17 lb/);
});
