// Runs each job at a usual size and at ten times that. Time and memory should grow no faster than the size.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { residentMegabytes } from '../../test/harness/processes.js';
import { startSite } from '../../test/harness/site.js';
import { DESKHAND, type Reply, Server } from './client.ts';
import { markdownTable, type Trial, time } from './measure.ts';
import type { Bench } from './run.ts';

const COMMAND = [...DESKHAND, '--tools', 'all', '--confirm', 'off', '--headless'];
const EDITOR = `<textarea></textarea><button onclick="this.nextSibling.textContent = 'Count ' + ++this.value" value="0">Add</button><p></p>`;

interface Fixture {
  server: Server;
  open(html: string): Promise<Reply>;
}

interface Job {
  name: string;
  usual: number;
  trial(size: number, fixture: Fixture): Promise<Trial<Reply>>;
}

const many = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, index) => make(index));
const prose = (size: number) => ''.padEnd(size, 'Ten times the text. ');
const shows = (text: string) => (reply: Reply) => assert.ok(reply.text.includes(text), reply.text.slice(-300));

const JOBS: Job[] = [
  {
    name: 'Characters typed into a field',
    usual: 100_000,
    async trial(size, { server, open }) {
      return {
        before: () => open(EDITOR),
        work: () => server.call('browser_type', { selector: 'textarea', text: prose(size) }),
        check: async () => {
          const script = 'document.querySelector("textarea").value.length';
          assert.equal((await server.call('browser_evaluate', { script })).first, String(size));
        },
      };
    },
  },
  {
    name: 'Characters in an answer',
    usual: 90_000,
    async trial(size, { server, open }) {
      await open(`${`<p>${prose(1000)}`.repeat(size / 1000)}<p>The end`);
      return { work: () => server.call('browser_extract', { max_chars: 1_000_000 }), check: shows('The end') };
    },
  },
  {
    name: 'Steps in one call',
    usual: 20,
    async trial(size, { server, open }) {
      const steps = many(size, () => ({ op: 'click', selector: 'button' }));
      return {
        before: () => open(EDITOR),
        work: () => server.call('browser_exec', { steps }),
        check: shows(`Count ${size}`),
      };
    },
  },
  {
    name: 'Tabs opened and listed',
    usual: 9,
    async trial(size, { server, open }) {
      return {
        before: () => server.attempt('browser_close').then(() => open(EDITOR)),
        async work() {
          for (let tab = 0; tab < size; tab++) await server.call('browser_new_tab');
          return server.call('browser_list_tabs', { max_chars: 100_000 });
        },
        check: ({ first }) => assert.equal(JSON.parse(first).length, size + 1),
      };
    },
  },
  {
    name: 'Console messages logged and read',
    usual: 1000,
    async trial(size, { server, open }) {
      await open(EDITOR);
      return {
        async work(run) {
          await server.call('browser_evaluate', {
            script: `for (let n = 1; n <= ${size}; n++) console.log('run ${run} message ' + n)`,
          });
          return server.call('browser_console', { max_chars: 1_000_000 });
        },
        check: (reply, run) => shows(`run ${run} message ${size}`)(reply),
      };
    },
  },
  {
    name: 'Cookies imported',
    usual: 200,
    async trial(size, { server }) {
      const file = join(server.folder, 'cookies.txt');
      writeFileSync(file, many(size, (n) => `.site${n % 100}.example\tTRUE\t/\tFALSE\t0\tname${n}\tvalue\n`).join(''));
      return { work: () => server.call('browser_import_cookies', { file }), check: shows(String(size)) };
    },
  },
  {
    name: 'Megapixels read, with 20 new labels in each',
    usual: 2,
    async trial(size, { server }) {
      const path = join(server.folder, 'picture.png');
      const label = (n: number, run: number) =>
        `<text x="${20 + (n % 10) * 195}" y="${40 + Math.floor(n / 10) * 250}">Order ${10_000 * (run + 1) + n}</text>`;
      return {
        before: (run) => {
          const labels = many(20 * size, (n) => label(n, run)).join('');
          const svg = `<svg width="2000" height="${500 * size}" font-family="sans-serif" font-size="16">${labels}</svg>`;
          return sharp(Buffer.from(svg)).flatten({ background: 'white' }).toFile(path);
        },
        work: () => server.call('desktop_perceive', { path, max_chars: 1_000_000 }),
        check: (reply, run) => shows(String(10_000 * (run + 1) + 20 * size - 1))(reply),
      };
    },
  },
];

export const bench: Bench = async ({ wants, runs = 3 }) => {
  await using site = await startSite();
  async function measure(job: Job, size: number) {
    await using server = await Server.start(COMMAND);
    const open = (html: string) => server.call('browser_navigate', { url: site.page(html) });
    const ms = await time(runs, await job.trial(size, { server, open }));
    return { size, ms, megabytes: residentMegabytes(server.pid) };
  }

  const rows = [];
  for (const job of JOBS.filter(({ name }) => wants(name))) {
    const [usual, large] = [await measure(job, job.usual), await measure(job, 10 * job.usual)];
    const pair = (key: keyof typeof usual) =>
      [usual, large].map((each) => Math.round(each[key]).toLocaleString('en')).join(' → ');
    rows.push([job.name, pair('size'), pair('ms'), `${(large.ms / usual.ms).toFixed(1)}x`, pair('megabytes')]);
  }
  console.log(markdownTable([['Job', 'Size', 'Time, ms', 'Growth', "The server's memory, MB"], ...rows]));
};
