// The peers' way through each web task of test/apps, by the start of the task's name.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LINES, ORDER } from '../../../../test/apps/django/tasks.js';
import { FIRST_ISSUE, REPOSITORY } from '../../../../test/apps/gitea/app.js';
import { COMMENT, FILE, ISSUE } from '../../../../test/apps/gitea/tasks.js';
import { USER } from '../../../../test/apps/harness/service.js';
import { LINE } from '../../../../test/apps/jupyterlab/tasks.js';
import { EDIT, SQL } from '../../../../test/apps/phpmyadmin/tasks.js';
import { PICTURE, POST } from '../../../../test/apps/wordpress/tasks.js';
import { after, type Named, type Peer, type Step, type Target } from './peer.ts';

/** `at(path)` is the step that opens a page of the application. */
export type Route = (peer: Peer, at: (path: string) => Step) => Promise<unknown>;

const named = (role: string) => (name: string, more?: Partial<Named>) => ({ role, name, ...more });
const [button, link, box, text] = [named('button'), named('link'), named('textbox'), named('text')];
const exact = { exact: true };

const click = (on: Target): Step => ({ op: 'click', on });
const fill = (on: Target, text: string): Step => ({ op: 'fill', on, text });
const select = (on: Target, text: string): Step => ({ op: 'select', on, text });
const press = (text: string): Step => ({ op: 'press', text });
const type = (text: string): Step => ({ op: 'type', text });
const wait = (text: string): Step => ({ op: 'wait', text });
const waitForTarget = (text: string): Step => ({ op: 'wait', text, forTarget: true });
const ENTER = press('Enter');

function fileFor(peer: Peer, name: string, contents: string | Buffer): string {
  const path = join(peer.server.folder, name);
  writeFileSync(path, contents);
  return path;
}

const logIn =
  (path: string, user: string): Route =>
  (peer, at) =>
    peer.do(at(path), fill(box(user), USER.name), fill(box('Password'), USER.password), ENTER);

const gitea: Record<string, Route> = {
  'log in': logIn('/user/login', 'Username or Email Address'),
  async 'open an issue'(peer, at) {
    const file = fileFor(peer, ISSUE.attachment.name, ISSUE.attachment.text);
    await peer.do(
      at(`${REPOSITORY}/issues/new`),
      fill(box('Title'), ISSUE.title),
      fill(box('Leave a comment'), ISSUE.body),
      { op: 'upload', on: button('Drop files or click here'), text: file },
      click(text('Labels')),
      click(text(ISSUE.label, exact)),
      click(button('Create Issue')),
    );
  },
  async 'edit a comment'(peer, at) {
    await peer.do(at(`${REPOSITORY}/issues/1`));
    // The menu has no name. It is the last one above the box for a new comment.
    const menu = await peer.pick(
      `menu|${FIRST_ISSUE.comments[1]}|Leave a comment`,
      (lines) => after(lines.toReversed(), 'Leave a comment').filter(({ role }) => role === 'menu')[0],
    );
    await peer.do(click(menu), click({ role: 'menuitem', name: 'Edit', exact: true }));
    peer.forget();
    await peer.do(fill(box(''), COMMENT), click(button('Save')));
  },
  async 'commit a file'(peer, at) {
    // Two of the peers' snapshots leave out the menu that leads here.
    await peer.do(at(`${REPOSITORY}/_new/main/`));
    await peer.do(fill(box('Name your file'), FILE.name), fill(box('Editor content'), FILE.text));
    await peer.do(click(button('Commit Changes')));
  },
  async download(peer, at) {
    await peer.do(at(REPOSITORY), click(button('Code')), { op: 'download', on: text('Download ZIP') });
    return peer.downloaded('handbook-main.zip');
  },
};

const django: Record<string, Route> = {
  'log in': logIn('/admin/', 'Username'),
  /** The agent writes the file itself, which is not counted. */
  async 'copy 431 rows'(peer, at) {
    await peer.do(at('/admin/shop/order/'));
    const rows = await peer.tables(['2', '3', '4', '5', '6', '7', '8', '9']);
    const header = ['Reference', 'Customer', 'Status', 'Total', 'Note'];
    const orders = rows.filter(([reference]) => reference?.trim().startsWith('SO-'));
    const quote = (cell: string) => `"${cell.trim().replace(/^=/, "'=").replaceAll('"', '""')}"`;
    const csv = [header, ...orders].map((row) => `${row.slice(0, header.length).map(quote)}\n`);
    return fileFor(peer, 'orders.csv', csv.join(''));
  },
  async 'add an order'(peer, at) {
    await peer.do(at('/admin/shop/order/add/'), click(button('Add another Line')));
    const fields = 'combobox|spinbutton|textbox|Add another customer';
    await peer.look(fields);
    const customer = await peer.pick(fields, (lines) =>
      after(lines.toReversed(), 'Add another customer').find(({ role }) => role === 'combobox'),
    );
    const unnamed = (role: string, index: number) =>
      peer.pick(role, (lines) => lines.filter((line) => line.role === role).at(index - LINES.length));
    for (const [index, { product, quantity }] of LINES.entries()) {
      await peer.do(select(await unnamed('combobox', index), product));
      await peer.do(fill(await unnamed('spinbutton', index), String(quantity)));
    }
    await peer.do(
      fill(box('Reference'), ORDER.reference),
      select({ role: 'combobox', name: 'Status' }, ORDER.status),
      fill(box('Placed'), ORDER.placed),
      fill({ role: 'spinbutton', name: 'Total' }, ORDER.total.toFixed(2)),
      fill(box('Note'), ORDER.note),
      click(customer),
    );
    peer.forget();
    await peer.do(
      fill({ role: 'searchbox', name: '', last: true }, ORDER.customer),
      waitForTarget(ORDER.customer),
      click({ role: 'option', name: ORDER.customer, exact: true }),
      click(link('Add another carrier')),
    );
    await peer.switchTo('popup');
    await peer.do(fill(box('Name'), ORDER.carrier), ENTER);
    await peer.switchTo('opener');
    await peer.do(click(button('Save', exact)));
  },
};

const openFile = (name: string): Step => ({ op: 'dblclick', on: text(name) });

const jupyterlab: Record<string, Route> = {
  'log in': (peer, at) => peer.do(at('/lab'), fill(box('Password or token'), USER.password), ENTER, wait('prices.py')),
  async 'open a file'(peer) {
    await peer.do(openFile('prices.py'), wait('Prices in €'));
    peer.forget();
    return peer.textOf?.(box('', { last: true }));
  },
  'add a line': (peer) =>
    peer.do(openFile('bravo.txt'), wait('This is bravo.'), press('Control+End'), type(LINE), press('Control+s')),
  'run a cell': (peer) =>
    peer.do(openFile('analysis.ipynb'), wait('| Idle'), press('Shift+Enter'), wait('499500'), press('Control+s')),
};

const TABLE = '/index.php?route=/sql&db=shop&table=products';

const phpmyadmin: Record<string, Route> = {
  async 'log in'(peer, at) {
    await logIn('/', 'Username')(peer, at);
    return (await peer.pick('Log out', (lines) => lines.find(({ name }) => name.includes('Log out')))).text;
  },
  async 'type and run'(peer, at) {
    // The editor has the focus. A typed line break would accept a suggestion.
    await peer.do(
      at('/index.php?route=/database/sql&db=shop'),
      { op: 'insert', text: SQL.replaceAll('\n', ' ') },
      click(button('Go', exact)),
    );
  },
  async 'edit a cell'(peer, at) {
    await peer.do(at(TABLE));
    const cell = await peer.pick(EDIT.row, (lines) => after(lines, EDIT.row).find(({ name }) => name === EDIT.from));
    await peer.do({ op: 'dblclick', on: cell }, press('Control+a'), type(EDIT.to), ENTER);
  },
  async export(peer, at) {
    await peer.do(at(TABLE), click(link('Export')), waitForTarget('Export method'));
    await peer.do(select({ role: 'combobox', name: 'File format to export' }, 'CSV'));
    await peer.do({ op: 'download', on: button('Export', exact) });
    return peer.downloaded('products.csv');
  },
};

const wordpress: Record<string, Route> = {
  'log in': logIn('/wp-login.php', 'Username or Email Address'),
  async publish(peer, at) {
    const file = fileFor(peer, PICTURE.name, PICTURE.bytes);
    await peer.do(at('/wp-admin/post-new.php'), waitForTarget('Tags'), click(button('Tags')));
    for (const tag of POST.tags) await peer.do(fill({ role: 'combobox', name: 'Add New Tag' }, tag), ENTER);
    await peer.do(fill(box('Add title'), POST.title), ENTER);
    for (const paragraph of POST.paragraphs) await peer.do(type(paragraph), ENTER);
    await peer.do(type('/image'), click({ role: 'option', name: 'Image', exact: true }));
    await peer.do({ op: 'upload', on: button('Upload', exact), text: file });
    await peer.pick('Crop', (lines) => lines.find(({ name }) => name === 'Crop'));
    await peer.do(click(button('Publish', exact)), wait('Are you ready to publish?'));
    peer.forget();
    await peer.do(click(button('Publish', { ...exact, last: true })), wait('is now live'));
  },
};

export const ROUTES: Record<string, Record<string, Route>> = {
  Gitea: gitea,
  Django: django,
  JupyterLab: jupyterlab,
  phpMyAdmin: phpmyadmin,
  WordPress: wordpress,
};
