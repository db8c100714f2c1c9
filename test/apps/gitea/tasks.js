import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { refOf } from '../../harness/client.js';
import { readZip } from '../harness/files.js';
import { FIRST_ISSUE, REPOSITORY, startGitea } from './app.js';

export const ISSUE = {
  title: 'Export fails for "Zürich" & others',
  body: 'Steps:\n\n- open the export\n- choose Zürich\n\nThe log is attached.',
  label: 'bug',
  attachment: { name: 'export.log', text: 'error: no such region\n' },
};
export const COMMENT = 'We ship on Thursday.\n\nTuesday is a holiday.';
export const FILE = {
  name: 'deploy.py',
  text: 'def main():\n    if ready("eu"):\n        deploy([1, 2])\n\n\nmain()\n',
};

/** A browser sends a form's line breaks as CRLF. */
const lines = (text) => text.split(/\r?\n/);

const logIn = {
  name: 'log in with a secret',
  async run(agent, app) {
    await agent.ok('browser_navigate', { url: app.url('/user/login') });
    await agent.exec(
      { op: 'fill', label: 'Username or Email Address', text: app.user.name },
      { op: 'fill', label: 'Password', text: '{{PASSWORD}}', submit: true },
    );
  },
  check: (app) => assert.match(app.log(), /POST \/user\/login .* 303 See Other/),
};

const openIssue = {
  name: 'open an issue with a label and an attachment',
  async run(agent, app) {
    const file = join(agent.folder, ISSUE.attachment.name);
    writeFileSync(file, ISSUE.attachment.text);
    await agent.ok('browser_navigate', { url: app.url(`${REPOSITORY}/issues/new`) });
    await agent.exec(
      { op: 'fill', label: 'Title', text: ISSUE.title },
      { op: 'fill', label: 'Leave a comment', text: ISSUE.body },
      { op: 'upload', text: 'Drop files or click here to upload.', file_path: file },
      { op: 'click', text: 'Labels' },
    );
    await agent.exec({ op: 'click', text: ISSUE.label }, { op: 'click', text: 'Create Issue' });
  },
  async check(app) {
    const [, ...added] = await app.issues();
    assert.deepEqual(
      added.map(({ title, body, labels, assets }) => [
        title,
        lines(body),
        labels.map(({ name }) => name),
        assets.length,
      ]),
      [[ISSUE.title, lines(ISSUE.body), [ISSUE.label], 1]],
    );
    const [{ name, uuid }] = added[0].assets;
    assert.deepEqual({ name, text: String(await app.download(`/attachments/${uuid}`)) }, ISSUE.attachment);
  },
};

const editComment = {
  name: 'edit a comment',
  async run(agent, app) {
    const page = await agent.ok('browser_navigate', { url: app.url(`${REPOSITORY}/issues/1`) });
    // The menu has no name, only an icon of three dots. It stands above its comment's text.
    const above = page.all.split(FIRST_ISSUE.comments[1])[0].split(FIRST_ISSUE.comments[0])[1] ?? '';
    const menu = await agent.ok('browser_click', { ref: refOf(above, /\[menu\].*kebab/) });
    const form = await agent.ok('browser_click', { ref: menu.ref('[menuitem] "Edit"') });
    await agent.exec({ op: 'fill', ref: form.ref('[textbox]'), text: COMMENT }, { op: 'click', text: 'Save' });
  },
  async check(app) {
    const comments = await app.api('/issues/1/comments');
    assert.deepEqual(
      comments.map(({ body }) => lines(body)),
      [FIRST_ISSUE.comments[0], COMMENT].map(lines),
    );
    assert.equal((await app.api('/issues/1')).body, FIRST_ISSUE.body);
  },
};

const commitFile = {
  name: 'commit a file of several lines',
  async run(agent, app) {
    await agent.ok('browser_navigate', { url: app.url(REPOSITORY) });
    await agent.ok('browser_click', { text: 'Add File' });
    await agent.exec({ op: 'click', text: 'New File' }, { op: 'wait', label: 'Editor content' });
    await agent.exec(
      { op: 'fill', label: 'Name your file…', text: FILE.name },
      { op: 'fill', label: 'Editor content', text: FILE.text },
      { op: 'click', text: 'Commit Changes' },
    );
  },
  async check(app) {
    assert.equal(await app.file(FILE.name), FILE.text);
    assert.equal((await app.api('/commits')).length, 2);
  },
};

const downloadArchive = {
  name: 'download the archive',
  async run(agent, app) {
    const page = await agent.ok('browser_navigate', { url: app.url(REPOSITORY) });
    await agent.ok('browser_click', { ref: page.ref('[button] "Code"') });
    return agent.downloaded(await agent.ok('browser_click', { text: 'Download ZIP' }), 'handbook-main.zip');
  },
  async check(app, path) {
    const files = (await app.api('/contents')).map(async ({ name }) => [`handbook/${name}`, await app.file(name)]);
    assert.deepEqual(await readZip(path), Object.fromEntries(await Promise.all(files)));
  },
};

export const job = { start: startGitea, tasks: [logIn, openIssue, editComment, commitFile, downloadArchive] };
