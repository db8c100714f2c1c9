import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import CDP from 'chrome-remote-interface';
import { build } from 'esbuild';

const here = import.meta.dirname;

/** The libraries are no dependency of the project, so they go into this folder, once for each lock file. */
function install() {
  const lock = readFileSync(join(here, 'package-lock.json'), 'utf8');
  const installed = join(here, 'node_modules/.installed');
  if (existsSync(installed) && readFileSync(installed, 'utf8') === lock) return;
  execFileSync('npm', ['ci', '--prefix', here, '--ignore-scripts', '--no-audit', '--no-fund'], { stdio: 'pipe' });
  writeFileSync(installed, lock);
}

/** Bundles each app into `folder` as NAME.js and NAME.css. */
export async function buildApps(folder, entries = 'apps/*') {
  install();
  const define = { 'process.env.NODE_ENV': '"production"' };
  await build({
    entryPoints: [join(here, entries)],
    outdir: folder,
    bundle: true,
    jsx: 'automatic',
    define,
    loader: { '.ttf': 'empty' },
  });
}

const COMPARED = new Set(
  (
    'button link checkbox radio switch textbox searchbox combobox option slider spinbutton tab treeitem menuitem ' +
    'menuitemcheckbox menuitemradio heading dialog alertdialog'
  ).split(' '),
);
const STATES = ['checked', 'disabled', 'expanded', 'selected', 'pressed'];

/** Chrome's own roles, names and states for the page at `url`. The options of a native select are on that select's line. */
async function chromeLines(browser, url) {
  const client = await CDP({
    target: (await browser.pages()).find((page) => page.url === url).webSocketDebuggerUrl,
    local: true,
  });
  const { nodes } = await client.Accessibility.getFullAXTree().finally(() => client.close());
  const native = new Set(nodes.flatMap(({ role, childIds }) => (role?.value === 'MenuListPopup' ? childIds : [])));
  return nodes
    .filter(({ ignored, role, nodeId }) => !ignored && COMPARED.has(role.value) && !native.has(nodeId))
    .map(({ role, name, properties }) => ({
      start: `[${role.value}] ${JSON.stringify(name.value)}`,
      states: STATES.filter((state) =>
        properties.some((each) => each.name === state && `${each.value.value}` === 'true'),
      ),
    }));
}

/** Chrome's names also have what styles add: capitals, and the marks around a label. */
const essence = (text) => text.toLowerCase().replace(/[\s*:\p{Co}]/gu, '');

/** What Chrome's accessibility tree has and a snapshot lacks. */
export async function missingFrom(snapshot, browser, url) {
  const ours = snapshot.split('\n').map((line) => line.replace(/^ *@\d+ /, ''));
  const theirs = await chromeLines(browser, url);
  assert.ok(theirs.length > 0);
  return theirs.flatMap(({ start, states }) => {
    const statesOf = (line) =>
      STATES.filter((state) =>
        line
          .replace(/"([^"\\]|\\.)*"/g, '')
          .split(' ')
          .includes(state),
      );
    const at = ours.findIndex(
      (line) =>
        essence(/^.*?"([^"\\]|\\.)*"/.exec(line)?.[0] ?? '') === essence(start) && `${statesOf(line)}` === `${states}`,
    );
    if (at >= 0) ours.splice(at, 1);
    return at >= 0 ? [] : [start, ...states].join(' ');
  });
}
