import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { after, before, test } from 'node:test';
import { startServer, until } from '../harness/client.js';
import { startSite } from '../harness/site.js';

let server;
let site;
before(async () => {
  site = await startSite();
  server = await startServer({ args: ['--tools', 'browser', '--trust-certificate', 'trusted.localhost'] });
});
after(() => Promise.all([server.close(), site.close()]));

const open = (html) => server.ok('browser_navigate', { url: site.page(html) });
const button = (code) => `<button onclick="${code}">Go</button><p id="out"></p>`;
const go = () => server.ok('browser_click', { text: 'Go' });

test('a click that opens a dialog returns and names it, and other page tools refuse until it is answered', async () => {
  await open(button("out.textContent = 'Hello ' + prompt('Your name?', 'Ana')"));
  assert.match((await go()).all, /prompt dialog "Your name\?"/);
  await server.fails('browser_snapshot', {}, /prompt dialog "Your name\?" is open/);
  await server.fails('browser_navigate', { url: site.url() }, /browser_dialog/);
  assert.match((await server.ok('browser_dialog', { action: 'accept', prompt_text: 'Bo' })).all, /Hello Bo/);
  await go();
  assert.match((await server.ok('browser_dialog', { action: 'accept' })).all, /Hello Ana/);
  await go();
  assert.match((await server.ok('browser_dialog', { action: 'dismiss' })).all, /Hello null/);
  await server.fails('browser_dialog', { action: 'accept' }, /No dialog is open/);
});

test('an answer that opens the next dialog names that one', async () => {
  await open(button("alert('First'); out.textContent = 'Said ' + confirm('Second')"));
  await go();
  assert.match((await server.ok('browser_dialog', { action: 'accept' })).all, /confirm dialog "Second"/);
  assert.match((await server.ok('browser_dialog', { action: 'dismiss' })).all, /Said false/);
});

test('a dialog while a page loads, in a frame of another site, or in a pop-up, is named', async () => {
  assert.match((await open('<script>alert("Early")</script><p>Rest of the page')).all, /alert dialog "Early"/);
  assert.match((await server.ok('browser_dialog', { action: 'accept' })).all, /Rest of the page/);

  site.routes['/inner'] = button("out.textContent = 'Said ' + confirm('Inner')");
  await open(`<iframe src="${site.url('/inner', 'localhost')}"></iframe>`);
  assert.match((await go()).all, /confirm dialog "Inner"/);
  assert.match((await server.ok('browser_dialog', { action: 'accept' })).all, /Said true/);

  await open(button("window.open().alert('Pop'); out.textContent = 'After'"));
  assert.match((await go()).all, /alert dialog "Pop"/);
  await server.fails('browser_snapshot', {}, /"Pop" is open/);
  assert.match((await server.ok('browser_dialog', { action: 'accept' })).all, /After/);
});

test('a dialog in a pop-up on another host of the same site blocks its opener until it is answered', async () => {
  site.routes['/opener'] = button(`window.open('${site.url('/pay', 'pay.shop.localhost')}')`);
  site.routes['/pay'] = '<script>alert("Card")</script>';
  await server.ok('browser_navigate', { url: site.url('/opener', 'www.shop.localhost') });
  await go();
  await until(async () => /"Card" is open/.test((await server.call('browser_snapshot')).all));
  assert.ok((await server.call('browser_snapshot')).isError);
  await server.ok('browser_dialog', { action: 'accept' });
  assert.match((await server.ok('browser_snapshot')).text, /"Go"/);
});

test('a leave-page prompt is accepted for a navigation that says discard, and asked for a link', async () => {
  site.routes['/away'] = 'Elsewhere';
  await open('<script>onbeforeunload = (event) => event.preventDefault()</script><a href="/away">Go</a>');
  assert.match((await go()).all, /leave-page dialog/);
  await server.ok('browser_dialog', { action: 'dismiss' });
  assert.match((await server.ok('browser_snapshot')).text, /"Go"/);
  assert.match((await server.ok('browser_navigate', { url: site.url('/away'), discard: true })).text, /Elsewhere/);
});

function protectedBy(login) {
  return (request, response) => {
    if (request.headers.authorization === `Basic ${Buffer.from(login).toString('base64')}`)
      return response.end('Inside');
    response.writeHead(401, { 'www-authenticate': 'Basic realm="Staff"' }).end('Keep out');
  };
}

test('HTTP authentication is a dialog that takes credentials', async () => {
  await using intranet = await startSite({ '/': protectedBy('ana:pä:ss') });
  const visit = () => server.ok('browser_navigate', { url: intranet.url() });
  assert.match((await visit()).all, /authentication dialog .*Staff.*username and password/);
  assert.match((await server.ok('browser_dialog', { action: 'dismiss' })).all, /Keep out/);
  await visit();
  await server.fails('browser_dialog', { action: 'accept' }, /username and password/);
  const wrong = await server.ok('browser_dialog', { action: 'accept', prompt_text: 'ana:wrong' });
  assert.match(wrong.all, /authentication dialog .* is open/);
  assert.match(
    (await server.ok('browser_dialog', { action: 'accept', username: 'ana', password: 'pä:ss' })).all,
    /Inside/,
  );
});

test('credentials in an address sign in, and are in no answer', async () => {
  await using intranet = await startSite({ '/': protectedBy('ana:open-sesame') });
  const { all } = await server.ok('browser_navigate', { url: `http://ana:open-sesame@127.0.0.1:${intranet.port}/` });
  assert.match(all, /Inside/);
  assert.doesNotMatch(all + (await server.ok('browser_list_tabs')).all, /open-sesame/);
});

test("a script's request that needs authentication is named, and can be signed in to", async () => {
  await using intranet = await startSite({
    '/': button("fetch('/api').then((r) => r.text()).then((text) => out.append(text))"),
    '/api': protectedBy('a:b'),
  });
  await server.ok('browser_navigate', { url: intranet.url() });
  assert.match((await go()).all, /waiting for ".*\/api".*HTTP authentication, navigate to it/);
  await server.ok('browser_navigate', { url: intranet.url('/api') });
  await server.ok('browser_dialog', { action: 'accept', username: 'a', password: 'b' });
  await server.ok('browser_back');
  assert.match((await go()).all, /Inside/);
});

test('a certificate that does not verify is named, and accepted only for a trusted host', async (t) => {
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -keyout -';
  const pem = execFileSync('openssl', request.split(' '), { stdio: 'pipe' });
  const secure = createServer({ key: pem, cert: pem }, (_request, response) => response.end('Secure page'));
  t.after(() => secure.close().closeAllConnections());
  await once(secure.listen(0, '127.0.0.1'), 'listening');
  const url = (host) => `https://${host}:${secure.address().port}/`;
  await server.fails('browser_navigate', { url: url('other.localhost') }, /--trust-certificate other\.localhost/);
  assert.match((await server.ok('browser_navigate', { url: url('trusted.localhost') })).text, /Secure page/);
  await server.fails('browser_navigate', { url: url('other.localhost') }, /certificate/);
  await open(`<a href="${url('other.localhost')}">Go</a>`);
  const { all } = await go();
  assert.match(all, /--trust-certificate other/);
  assert.doesNotMatch(all, /Advanced/);
});

test('a request for a permission is named, holds up nothing else, and takes the answer', async () => {
  await open(button('Notification.requestPermission().then((said) => { out.textContent = said })'));
  assert.match((await go()).all, /permission dialog .*asks for notifications/);
  await server.ok('browser_snapshot');
  await server.ok('browser_dialog', { action: 'accept' });
  await server.ok('browser_wait_for', { text: 'granted' });

  await open(button('navigator.geolocation.watchPosition(() => {}, (error) => { out.textContent = error.message })'));
  assert.match((await go()).all, /asks for geolocation/);
  await server.ok('browser_dialog', { action: 'dismiss' });
  await server.ok('browser_wait_for', { text: 'denied' });
});

test("an uncaught error is in the action's answer, and a flood of them is bounded", async () => {
  await open(button("throw new Error('Broken\\n@1 [button]')"));
  assert.match((await go()).notices, /^Uncaught error: "Error: Broken"$/m);
  await open(button("for (let i = 0; i < 500; i++) reportError(new Error('Fault ' + i))"));
  const { notices } = await go();
  assert.ok(notices.length < 1500, notices);
  assert.match(notices, /more notices were left out/);
});

test('a tab with an open dialog can be listed and closed', async () => {
  await open(button("alert('Stay')"));
  await go();
  const { target_id, dialog } = (await server.ok('browser_list_tabs')).json.find((tab) => tab.selected);
  assert.equal(dialog, 'alert');
  await server.ok('browser_close', { target_id });
  await until(async () => !(await server.ok('browser_list_tabs')).text.includes(target_id));
});
