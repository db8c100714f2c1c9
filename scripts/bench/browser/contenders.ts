import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser } from '../../../src/browser/sources/launch/find.ts';
import { DESKHAND, type Server } from '../client.ts';
import { installPeers } from '../peers.ts';

const BROWSER_PEERS = {
  '@playwright/mcp': '0.0.88',
  'chrome-devtools-mcp': '1.13.0',
  'agent-browser': '0.41.2',
};

/** The fastest way that a server offers to do each thing. It may use accessible names, but no CSS selectors. */
export interface Routes {
  /** Loads a page, reading as little as it can. */
  open(url: string): Promise<unknown>;
  /** Loads a page and reads it, with refs. */
  read(url: string): Promise<string>;
  /** Everything on the current page. */
  fullSnapshot(): Promise<string>;
  /** The part of the current page around a text. */
  find(text: string): Promise<string>;
  /** Clicks, and returns what changed. */
  click(ref: string): Promise<string>;
  /** Loads a page, clicks the button of that name, and returns what changed. */
  openAndClick(url: string, button: string): Promise<string>;
  /** Fills fields, clicks a button, and returns what changed. */
  submit(fields: { ref: string; value: string }[], button: string): Promise<string>;
  screenshot(): Promise<Buffer | undefined>;
  /** Saves the page's table as CSV, and returns what the file holds. It may use a script written for the page. */
  saveTable?(): Promise<string>;
  quit?(): Promise<unknown>;
}

export interface Contender {
  name: string;
  command: string[];
  env?: NodeJS.ProcessEnv;
  /** Finds the ref in a line of its snapshots. */
  ref: RegExp;
  /** A daemon does its work, so the rows for memory and for the size of the tool list are not comparable. */
  daemon?: boolean;
  /** A variant of another contender, measured only on the tasks that send input. */
  inputTasksOnly?: boolean;
  routes(server: Server): Routes;
}

const textOf = (server: Server) => async (name: string, args?: object) => (await server.call(name, args)).text;

const TABLE_SCRIPT = `() => [...document.querySelector('table').rows]
  .map((row) => [...row.cells].map((cell) => '"' + cell.innerText.replaceAll('"', '""') + '"').join(',')).join('\\n')`;

async function savedBy({ folder }: Server, save: (path: string) => Promise<unknown>): Promise<string> {
  const path = join(folder, 'table.csv');
  try {
    await save(path);
    return readFileSync(path, 'utf8');
  } finally {
    rmSync(path, { force: true });
  }
}

export const deskhand: Contender = {
  name: 'Deskhand',
  command: [...DESKHAND, '--tools', 'browser', '--headless'],
  ref: /(@\d+)/,
  routes(server) {
    const call = (name: string, args?: object) => textOf(server)(`browser_${name}`, { ...args, confirm: true });
    return {
      open: (url) => call('navigate', { url, snapshot: false }),
      read: (url) => call('navigate', { url }),
      fullSnapshot: () => call('snapshot', { full: true, max_chars: 1_000_000 }),
      find: (find) => call('snapshot', { find }),
      click: (ref) => call('click', { ref }),
      openAndClick: async (url, text) =>
        (await call('navigate', { url, snapshot: false })) + (await call('click', { text })),
      submit: (fields, button) =>
        call('exec', {
          steps: [...fields.map(({ ref, value }) => ({ op: 'fill', ref, text: value })), { op: 'click', ref: button }],
        }),
      screenshot: async () => (await server.call('browser_screenshot')).image,
      saveTable: () => savedBy(server, (path) => call('extract', { path })),
    };
  },
};

function playwrightRoutes(server: Server): Routes {
  const call = (name: string, args?: object) => textOf(server)(`browser_${name}`, args);
  const open = (url: string) => call('navigate', { url });
  const click = async (target: string) => {
    const answer = await call('click', { target });
    // Playwright omits the changes when they are large compared with the page.
    return answer.includes('Snapshot changes') ? answer : call('snapshot');
  };
  return {
    open,
    read: (url) => open(url).then(() => call('snapshot')),
    fullSnapshot: () => call('snapshot'),
    find: (text) => call('find', { text }),
    click,
    openAndClick: (url, button) => open(url).then(() => click(`role=button[name="${button}"]`)),
    async submit(fields, button) {
      await call('fill_form', {
        fields: fields.map(({ ref, value }) => ({ target: ref, name: ref, type: 'textbox', value })),
      });
      return click(button);
    },
    screenshot: async () => (await server.call('browser_take_screenshot')).image,
    saveTable: () => savedBy(server, (filename) => call('evaluate', { function: TABLE_SCRIPT, filename })),
  };
}

function devtoolsRoutes(server: Server): Routes {
  const call = (name: string, args?: object) => textOf(server)(name, { pageId: 1, ...args });
  const open = (url: string) => call('navigate_page', { url });
  const fullSnapshot = () => call('take_snapshot');
  const read = (url: string) => open(url).then(fullSnapshot);
  const click = (uid: string) => call('click', { uid, includeSnapshot: true });
  return {
    open,
    read,
    fullSnapshot,
    find: fullSnapshot,
    click,
    openAndClick: async (url, button) => click(refOf(await read(url), /uid=(\S+)/, button)),
    async submit(fields, button) {
      await call('fill_form', { elements: fields.map(({ ref, value }) => ({ uid: ref, value })) });
      return click(button);
    },
    screenshot: async () => (await server.call('take_screenshot', { pageId: 1 })).image,
  };
}

function agentBrowserRoutes(server: Server): Routes {
  const call = (name: string, args?: object) => textOf(server)(`agent_browser_${name}`, args);
  // A batch answers in JSON, with each snapshot as one string in it.
  const batch = async (...commands: string[][]) =>
    (await call('batch', { commands, omitCommand: true })).replaceAll('\\n', '\n').replaceAll('\\"', '"');
  const delta = ['snapshot', '--delta'];
  const fullSnapshot = () => call('snapshot', { interactive: false });
  return {
    open: (url) => call('open', { url }),
    read: (url) => batch(['open', url], delta),
    fullSnapshot,
    find: fullSnapshot,
    click: (ref) => batch(['click', `@${ref}`], delta),
    openAndClick: (url, button) =>
      batch(['open', url], ['find', 'role', 'button', 'click', '--name', button], ['find', 'role', 'status', 'text']),
    submit: (fields, button) =>
      batch(...fields.map(({ ref, value }) => ['fill', `@${ref}`, value]), ['click', `@${button}`], delta),
    screenshot: async () => (await server.call('agent_browser_screenshot')).image,
    quit: () => call('close'),
  };
}

/** The ref on the first line that holds `name`, a control's line if there is one. */
export function refOf(snapshot: string, pattern: RegExp, name: string): string {
  const lines = snapshot.split('\n').filter((line) => line.includes(name) && pattern.test(line));
  const ref = pattern.exec(lines.find((line) => /button|textbox/.test(line)) ?? lines[0] ?? '')?.[1];
  if (ref === undefined) throw new Error(`no ref for ${name}`);
  return ref;
}

/** Installs the peers. Each gets the browser that Deskhand would find, with its background traffic off. */
export function installBrowserPeers(): { modules: string; browser: string } {
  const modules = installPeers('browser', BROWSER_PEERS);
  const browser = join(modules, '..', 'quiet-browser');
  const quiet = [
    '--disable-background-networking --disable-component-update --disable-sync --no-pings',
    "'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'",
  ].join(' ');
  const sandbox = process.getuid?.() === 0 ? '--no-sandbox' : '';
  writeFileSync(browser, `#!/bin/sh\nexec "${findBrowser({ browserPath: undefined })}" ${quiet} ${sandbox} "$@"\n`, {
    mode: 0o755,
  });
  return { modules, browser };
}

export function peerContenders(): Contender[] {
  const { modules, browser } = installBrowserPeers();
  const native = join(modules, `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  chmodSync(native, 0o755);
  const playwright = {
    command: [process.execPath, join(modules, '@playwright/mcp/cli.js'), '--headless', '--executable-path', browser],
    ref: /ref=(\w+)/,
    routes: playwrightRoutes,
  };
  const devtools = join(modules, 'chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js');
  return [
    { name: 'Playwright', ...playwright },
    {
      name: 'Playwright, no settling',
      inputTasksOnly: true,
      ...playwright,
      command: [...playwright.command, '--timeout-settle', '0'],
    },
    {
      name: 'DevTools',
      command: [
        process.execPath,
        devtools,
        '--no-usage-statistics',
        '--no-performance-crux',
        '--headless',
        '--executablePath',
        browser,
      ],
      ref: /uid=(\S+)/,
      routes: devtoolsRoutes,
    },
    {
      name: 'agent-browser',
      command: [native, 'mcp', '--tools', 'core,debug'],
      env: {
        AGENT_BROWSER_EXECUTABLE_PATH: browser,
        AGENT_BROWSER_NO_VERSION_CHECK: '1',
        AGENT_BROWSER_IDLE_TIMEOUT_MS: '60000',
      },
      ref: /ref=(\w+)/,
      daemon: true,
      routes: agentBrowserRoutes,
    },
  ];
}
