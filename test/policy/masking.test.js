import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, until } from '../harness/client.js';
import { usePages } from '../pages/harness.js';

const secrets = join(scratch(), 'secrets.env');
writeFileSync(
  secrets,
  "PIN=80417\nPIN_HOSTS=127.0.0.1\nSHOP_PASSWORD='ab\"c\\n d'\nSHOP_PASSWORD_HOSTS=127.0.0.1\nUNSET=\nGONE_HOSTS=ticket\n",
);
const pages = usePages({ args: ['--secrets', secrets], env: { DESKHAND_VISION_API_KEY: 'none' } });
const elsewhere = (html) => pages.site.page(html).replace('127.0.0.1', 'localhost');

async function typePassword(text, form = '') {
  await pages.open(`<form ${form}><input id=p name=key type=password></form>`);
  return pages.ok('type', { selector: '#p', text, submit: form !== '' });
}

test('a typed password alters no other data, on its own site or another', async () => {
  for (const text of ['123456', 'Summer2024', 'invoice']) await typePassword(text);
  const common = 'Order 91234567, ticket 123456, invoice none, ?monkey=123456 and ?key=1234567.';
  const links =
    '<a href="/123456/Summer2024?id=123456">Go</a> <a href="data:,x" download="Summer2024-123456.txt">Get</a>';
  for (const [url, text] of [
    [pages.site.page(`<p>${common}</p>${links}`), common],
    [elsewhere(`<p>${common} Summer2024 sale</p>${links}`), `${common} Summer2024 sale`],
  ]) {
    assert.ok((await pages.ok('navigate', { url })).text.includes(text));
    const { text: markdown } = await pages.ok('extract');
    assert.ok(markdown.includes(text) && markdown.includes('/123456/Summer2024?id=123456'), markdown);
    assert.deepEqual(await pages.value('[123456, "123456"]'), [123456, '123456']);
  }
  const { all } = await pages.ok('click', { text: 'Get' });
  assert.doesNotMatch(all, /\*\*\*/);
  const { path } = await until(async () => (await pages.ok('list_downloads')).json.find((each) => each.path));
  assert.ok(existsSync(path), path);
});

test("a typed password is masked in its field, its form's address and its request", async () => {
  const answers = [await typePassword('654321'), await pages.ok('evaluate', { script: 'p.value' })];
  const send = (body) => pages.value(`fetch('/login', { method: 'POST', body: ${body} }).then(() => 0)`);
  for (const body of ['JSON.stringify({ k: p.value })', 'new FormData(p.form)', 'p.value']) await send(body);
  answers.push(await typePassword('654321', `action="${elsewhere('Welcome')}"`));
  assert.ok(pages.site.requests.some((url) => url.endsWith('?key=654321')));
  answers.push(await pages.ok('snapshot'), await pages.ok('list_tabs'), await pages.ok('network'));
  const logins = (await pages.ok('network', { filter: '/login' })).text.match(/^\d+/gm);
  assert.equal(logins.length, 3);
  for (const id of logins) answers.push(await pages.ok('network', { id }));
  for (const { all } of answers) assert.doesNotMatch(all, /654321/);
  assert.match((await pages.ok('list_tabs')).text, /\?key=\*\*\*/);
});

test('a password that its own site prints is masked', async () => {
  await typePassword('tr0ub4dor');
  assert.match((await pages.open('Your password is tr0ub4dor.')).text, /Your password is \*\*\*\./);
});

test('a PIN from the secrets file is masked alone, and not inside a longer number', async () => {
  const { text } = await pages.open('<p>PIN 80417, order 9804171, 3.80417 kg, file a80417f</p><input id=a>');
  assert.match(text, /PIN \{\{PIN\}\}, order 9804171, 3\.80417 kg, file a80417f/);
  assert.match((await pages.ok('type', { selector: '#a', text: '{{PIN}}555' })).text, /value="\{\{PIN\}\}555"/);
});

test('a secret goes in whole, and a name that is unknown or empty is never typed as a password', async () => {
  await pages.open('<input id=p type=password><input id=a>');
  for (const text of ['{{SHOP_PASWORD}}', '{{OTHER}}', '{{ shop password }}', 'x{{OTHER}}'])
    await pages.fails('type', { selector: '#p', text }, /no secret .*\{\{PIN\}\}, \{\{SHOP_PASSWORD\}\}\./s);
  await pages.fails('type', { selector: '#a', text: '{{shop_password}}' }, /no secret/);
  await pages.fails('type', { selector: '#p', text: '{{UNSET}}' }, /UNSET is empty, on line 5/);
  assert.equal(await pages.value('p.value + a.value'), '');
  await pages.ok('type', { selector: '#p', text: '{{SHOP_PASSWORD}}' });
  assert.equal(await pages.value(`p.value === ${JSON.stringify('ab"c\\n d')}`), true);
});
