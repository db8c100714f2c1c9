import { after, before } from 'node:test';
import { refOf, startServer } from '../harness/client.js';
import { startSite } from '../harness/site.js';

/** One server and one site for a test file, and short ways to use them. */
export function usePages({ args = [], routes = {}, folder, ...options } = {}) {
  const pages = {
    /** Opens a page of this HTML, and gives the answer with `ref(wanted)` on it. */
    async open(html, more = {}) {
      return pages.ok('navigate', { url: pages.site.page(html), ...more });
    },
    async ok(tool, given) {
      const result = await pages.server.ok(`browser_${tool}`, given);
      return Object.assign(result, { ref: (wanted) => refOf(result.all, wanted) });
    },
    async fails(tool, given, pattern) {
      const result = await pages.server.fails(`browser_${tool}`, given, pattern);
      return Object.assign(result, { ref: (wanted) => refOf(result.all, wanted) });
    },
    value: async (script) => (await pages.ok('evaluate', { script })).json,
  };
  before(async () => {
    pages.site = await startSite({ '/wait': answerLate, ...routes }, { folder });
    pages.server = await startServer({ args: ['--headless', '--tools', 'browser,devtools', ...args], ...options });
  });
  after(() => Promise.all([pages.server.close(), pages.site.close()]));
  return pages;
}

/** `/wait?ms=400&text=Done`. With no `ms`, it never answers. */
function answerLate(request, response) {
  const query = new URL(request.url, 'http://site').searchParams;
  if (query.has('ms')) setTimeout(() => response.end(query.get('text') ?? ''), Number(query.get('ms')));
}

/** A snapshot without its ref numbers, to compare with what is expected. */
export function lines(text) {
  return text
    .split('\n')
    .filter((line) => !line.startsWith('Page '))
    .map((line) => line.replace(/@\d+ /, ''));
}
