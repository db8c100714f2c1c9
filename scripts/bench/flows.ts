// Times a flow that enters issues in Gitea against a bare Playwright script, and watches its memory over many rows.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { issuesFor, recordIssue, workbookOf } from '../../test/apps/flows/issues.js';
import { REPOSITORY, startGitea } from '../../test/apps/gitea/app.js';
import { startAgent } from '../../test/apps/harness/agent.js';
import { invoiceRows, recordInvoice, startOffice } from '../../test/flows/office.js';
import { scratch } from '../../test/harness/client.js';
import { installBrowserPeers } from './browser/contenders.ts';
import { DESKHAND } from './client.ts';
import { markdownTable, ratioTable } from './measure.ts';
import type { Bench } from './run.ts';

type Gitea = Awaited<ReturnType<typeof startGitea>>;
type Issues = ReturnType<typeof issuesFor>;

export const bench: Bench = async ({ wants, runs, peers }) => {
  if (wants('issues')) await issues(runs ?? 100, peers);
  if (wants('memory')) await memory(runs ?? 10_000);
};

function runFlow(home: string, name: string, rows: string) {
  const [program = '', ...first] = DESKHAND;
  const words = ['flow', 'run', name, '--rows', rows, '--confirm', '--headless', '--home', home];
  return promisify(execFile)(program, [...first, ...words]);
}

async function issues(count: number, peers: boolean): Promise<void> {
  const wanted = issuesFor(count);
  /** Each contender gets a Gitea of its own, and a profile that is logged in. Its time includes starting the browser. */
  const seconds = async (prepare: (app: Gitea) => Promise<() => Promise<unknown>>) => {
    await using app = await startGitea();
    const work = await prepare(app);
    const start = performance.now();
    await work();
    const taken = (performance.now() - start) / 1000;
    const added = (await app.issues()).slice(-count);
    assert.deepEqual(
      added.map(({ title, body }: Issues[number]) => ({ title, body: body.replaceAll('\r\n', '\n') })),
      wanted,
    );
    return taken;
  };
  let printed = '';
  const figures = {
    Deskhand: await seconds(async (app) => {
      const agent = await startAgent();
      await recordIssue(agent, app).finally(agent.close);
      const rows = await workbookOf(wanted, scratch());
      return async () => {
        printed = (await runFlow(agent.home, 'issue', rows)).stdout;
      };
    }),
    'A Playwright script': peers ? await seconds((app) => playwrightScript(app, wanted)) : undefined,
  };
  console.log(ratioTable([{ name: `${count} issues into Gitea`, unit: 's', figures, target: 1 }]));
  console.log(`\nThe command printed ${Buffer.byteLength(printed)} bytes.\n`);
}

async function playwrightScript(app: Gitea, wanted: Issues) {
  const { modules, browser: executablePath } = installBrowserPeers();
  const { chromium } = createRequire(join(modules, 'peer.js'))('playwright-core');
  const profile = scratch();
  const first = await chromium.launchPersistentContext(profile, { executablePath });
  const [page] = first.pages();
  await page.goto(app.url('/user/login'));
  await page.getByLabel('Username or Email Address').fill(app.user.name);
  await page.getByLabel('Password').fill(app.user.password);
  await page.keyboard.press('Enter');
  await page.waitForURL(app.url('/'));
  const cookies = await first.cookies();
  await first.close();
  return async () => {
    const browser = await chromium.launchPersistentContext(profile, { executablePath });
    await browser.addCookies(cookies);
    const [page] = browser.pages();
    for (const { title, body } of wanted) {
      await page.goto(app.url(`${REPOSITORY}/issues/new`));
      await page.getByRole('textbox', { name: 'Title' }).fill(title);
      await page.getByRole('textbox', { name: 'Leave a comment' }).fill(body);
      await page.getByRole('button', { name: 'Create Issue' }).click();
      await page.waitForURL(/issues\/\d+$/, { waitUntil: 'domcontentloaded' });
    }
    await browser.close();
  };
}

async function memory(count: number): Promise<void> {
  await using office = await startOffice();
  const recorder = await startAgent();
  await recordInvoice(recorder, office).finally(recorder.close);
  const running = runFlow(recorder.home, 'invoice', invoiceRows(count));
  const samples: [number, number][] = [];
  using _sampling = setInterval(() => {
    if (office.invoices.length < ((samples.length + 1) * count) / 10 - count / 100) return;
    const status = readFileSync(`/proc/${running.child.pid}/status`, 'utf8');
    samples.push([office.invoices.length, Math.round(Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]) / 1024)]);
  }, 100);
  await running;
  assert.equal(office.invoices.length, count);
  console.log(
    markdownTable([
      ['Rows', ...samples.map(([rows]) => `${rows}`)],
      ["The command's memory, MB", ...samples.map(([, size]) => `${size}`)],
    ]),
  );
}
