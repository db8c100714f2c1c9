import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { startWordPress } from './app.js';

export const POST = {
  title: 'Three days in Zürich',
  paragraphs: ['We came by the night train.', 'The lake was cold, but we swam.', 'Next year we will stay longer.'],
  // The site has the tag "travel guides", which it suggests for the second.
  tags: ['lakes', 'travel'],
};
export const PICTURE = {
  name: 'lake.png',
  bytes: await sharp({ create: { width: 320, height: 200, channels: 3, background: 'teal' } })
    .png()
    .toBuffer(),
};

const ENTER = { op: 'press', key: 'Enter' };

const logIn = {
  name: 'log in with a secret',
  async run(agent, app) {
    await agent.ok('browser_navigate', { url: app.url('/wp-login.php') });
    await agent.exec(
      { op: 'fill', label: 'Username or Email Address', text: app.user.name },
      { op: 'fill', label: 'Password', text: '{{PASSWORD}}', submit: true },
    );
  },
  async check(app) {
    assert.equal((await app.sql("SELECT * FROM wp_usermeta WHERE meta_key = 'session_tokens'")).length, 1);
  },
};

const publishPost = {
  name: 'publish a post of three paragraphs with a picture and tags',
  async run(agent, app) {
    const file = join(agent.folder, PICTURE.name);
    writeFileSync(file, PICTURE.bytes);
    const [first, second, third] = POST.paragraphs;
    const editor = await agent.exec(
      { op: 'navigate', url: app.url('/wp-admin/post-new.php') },
      { op: 'wait', text: 'Tags' },
    );
    await agent.exec({ op: 'click', text: 'Tags' }, { op: 'wait', label: 'Add New Tag' });
    const begun = await agent.exec(
      ...POST.tags.map((text) => ({ op: 'fill', label: 'Add New Tag', text, submit: true })),
      { op: 'fill', label: 'Add title', text: POST.title },
      ENTER,
      { op: 'type', text: first },
      ENTER,
    );
    const choices = await agent.exec(
      { op: 'fill', ref: begun.ref('Empty block'), text: second },
      ENTER,
      { op: 'type', text: third },
      ENTER,
      { op: 'type', text: '/image' },
    );
    const block = await agent.ok('browser_click', { ref: choices.ref('[option] "Image"') });
    await agent.exec(
      { op: 'upload', ref: block.ref('[button] "Upload"'), file_path: file },
      // The editor offers to crop the picture once it is stored.
      { op: 'wait', text: 'Crop' },
      { op: 'click', ref: editor.ref('[button] "Publish"') },
    );
    await agent.exec(
      { op: 'click', text: 'Publish', within: 'Are you ready to publish?' },
      { op: 'wait', text: 'is now live' },
    );
  },
  async check(app) {
    const [, ...added] = await app.posts();
    assert.deepEqual(
      added.map(({ title, tags }) => ({ title, tags })),
      [{ title: POST.title, tags: POST.tags }],
    );
    const blocks = [...added[0].content.matchAll(/<!-- wp:(\S+) .*?-->\s*(.*?)\s*<!-- \/wp:/gs)];
    assert.deepEqual(
      blocks.map(([, kind, html]) => (kind === 'paragraph' ? html : kind)),
      [...POST.paragraphs.map((text) => `<p>${text}</p>`), 'image'],
    );
    const stored = /src="[^"]*\/uploads\/([^"]+)"/.exec(added[0].content)?.[1];
    assert.ok(stored, `the post has no uploaded picture:\n${added[0].content}`);
    assert.deepEqual(readFileSync(join(app.uploads, stored)), PICTURE.bytes);
  },
};

export const job = { start: startWordPress, tasks: [logIn, publishPost] };
