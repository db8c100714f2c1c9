import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, resolve } from 'node:path';
import { scratch } from '../../../test/harness/client.js';
import { buildApps } from '../../../test/libraries/rig.js';

const BUNDLES = scratch();
const FOLDERS: Record<string, string> = {
  bundles: BUNDLES,
  python: '/usr/share/doc/python3/html',
  swagger: resolve(import.meta.dirname, '../../../node_modules/swagger-ui-dist'),
};
const TYPES: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };
const KINDS = ['Lamp', 'Chair', 'Kettle', 'Blanket', 'Speaker', 'Backpack', 'Notebook'];
const COLOURS = ['Amber', 'Slate', 'Olive', 'Coral', 'Ivory'];

export const FIELDS = [
  'Given name',
  'Family name',
  'Email',
  'Phone',
  'Company',
  'Street',
  'City',
  'Region',
  'Postcode',
  'Country',
];
export const PASSWORD = 'tr0ub4dor-and-3';
export const productName = (index: number) => `${COLOURS[index % 5]} ${KINDS[index % 7]} ${10_000 + index}`;
export const orderName = (index: number) => `ORD-${100_000 + index}`;

const repeat = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, i) => make(i)).join('');
const STATUS = '<p id="status" role="status" style="position:sticky;top:0;margin:0;background:#fff">Nothing yet</p>';
const say = (text: string) => `document.getElementById('status').textContent = ${text}`;
const DONE = say("'It worked'");

const product = (index: number) => `<li><h3><a href="/product/${index}">${productName(index)}</a></h3>
  <p>A well-made everyday thing, in stock and sent within ${1 + (index % 4)} days.</p><p>$${10 + (index % 90)}.99</p>
  <button aria-label="Add ${productName(index)}">Add to cart</button></li>`;

const order = (index: number) => `<tr><td>${orderName(index)}<td>Customer ${index * 7}<td>2026-0${1 + (index % 9)}-14
  <td>$${index % 500}.00<td><button>Open</button>`;

const operation = (index: number) => [
  `/things${index}/{id}`,
  {
    get: {
      summary: `Read thing ${index}`,
      parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }],
      responses: { 200: { description: `The thing numbered ${index}` } },
    },
  },
];

const PAGES: Record<string, (size: number) => string> = {
  small:
    () => `${STATUS}<h1>Counter</h1><a href="/small">Home</a> <button onclick="${say("'Count ' + ++count")}">Add one</button>
    <script>let count = 0</script>`,
  listing: (size) => `<style>ul{display:grid;grid-template-columns:repeat(4,1fr);list-style:none}</style>${STATUS}
    <h1>Shop</h1><ul>${repeat(size, product)}</ul><script>let count = 0;
    document.querySelector('ul').addEventListener('click', ({ target }) => {
      if (target.matches('button')) ${say("'Count ' + ++count + ': added ' + target.ariaLabel.slice(4)")};
    })</script>`,
  form: () => `<div id="root" data-fields="${FIELDS.join()}"></div><script src="/bundles/form.js"></script>`,
  // Shown once it is parsed: Chrome would lay a growing table out again and again, for longer than the peers wait.
  table: (size) =>
    `<h1>Orders</h1><table id="orders" hidden><tr><th>Order<th>Customer<th>Date<th>Total<th>Action${repeat(size, order)}</table>
    <script>orders.hidden = false</script>`,
  api: (size) => {
    const paths = Object.fromEntries(Array.from({ length: size }, (_, index) => operation(index)));
    const spec = JSON.stringify({ openapi: '3.0.0', info: { title: 'Things', version: '1' }, paths });
    return `<link rel="stylesheet" href="/swagger/swagger-ui.css"><div id="ui"></div><script src="/swagger/swagger-ui-bundle.js"></script>
      <script>SwaggerUIBundle({ dom_id: '#ui', validatorUrl: null, spec: ${spec} })</script>`;
  },
  button: () => `${STATUS}<button onclick="${DONE}">Proceed</button>`,
  shadow: () => `${STATUS}<div id="host"></div><script>const root = host.attachShadow({ mode: 'closed' });
    root.innerHTML = '<button>Proceed</button>'; root.firstChild.onclick = () => ${DONE}</script>`,
  frame: () =>
    `<iframe id="inner"></iframe><script>inner.src = 'http://localhost:' + location.port + '/button'</script>`,
  listener: () => `${STATUS}<div id="go">Proceed</div><script>go.addEventListener('click', () => ${DONE})</script>`,
  late: () => `${STATUS}<button onclick="fetch('/slow').then(() => ${DONE})">Proceed</button>`,
  covered: () => `${STATUS}<button onclick="${DONE}">Proceed</button>
    <div id="cookie-banner" style="position:fixed;inset:0;background:#0008">We use cookies</div>`,
  password: () => `<label>Password <input type="password" value="${PASSWORD}"></label><button>Proceed</button>`,
};

/** Serves `/NAME?SIZE` from the pages above, and the real sites under `/python/` and `/swagger/`. */
export async function servePages() {
  await buildApps(BUNDLES, 'bench/form.jsx');
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url ?? '/', 'http://site');
    const [, name = '', ...rest] = pathname.split('/');
    if (name === 'slow') return void setTimeout(() => response.end('{}'), 400);
    if (name === 'favicon.ico') return void response.writeHead(404).end();
    const folder = FOLDERS[name];
    const page = PAGES[name]?.(Number(search.slice(1)));
    const body = folder
      ? await readFile(join(folder, ...rest)).catch(() => '')
      : `<!doctype html><title>${name}</title>${page ?? ''}`;
    response.writeHead(200, { 'content-type': TYPES[extname(pathname)] ?? 'text/html; charset=utf-8' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]() {
      server.close().closeAllConnections();
    },
  };
}
