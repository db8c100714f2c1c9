import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};

/**
 * A site on loopback. A route is HTML, or a `(request, response)` handler; other paths come from `folder`.
 * `url(path, 'localhost')` gives the same site under a second name, which is another origin and another process.
 */
export async function startSite(routes = {}, { folder } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request.url);
    const { pathname } = new URL(request.url, 'http://site');
    const route = routes[pathname];
    if (typeof route === 'function') return route(request, response);
    const file = pathname.endsWith('/') ? `${pathname}index.html` : pathname;
    const body = route ?? (folder && (await readFile(join(folder, decodeURIComponent(file))).catch(() => undefined)));
    response.writeHead(body === undefined ? 404 : 200, { 'content-type': TYPES[extname(file)] ?? TYPES['.html'] });
    response.end(body ?? 'Not found');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const close = async () => {
    server.close();
    server.closeAllConnections();
  };
  return {
    port,
    routes,
    requests,
    url: (path = '/', host = '127.0.0.1') => `http://${host}:${port}${path}`,
    /** Adds a page and gives its address. */
    page(html) {
      const path = `/page-${Object.keys(routes).length}`;
      routes[path] = `<!doctype html>${html}`;
      return this.url(path);
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
