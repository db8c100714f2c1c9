// What an answer says of results that come by a detour, late, or not at all.
import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { BROWSER, script } from '../browser/rig.js';
import { until } from '../harness/client.js';
import { usePages } from '../pages/harness.js';

let orders = 0;
let events;
const held = [];
const pages = usePages({
  args: ['--browser-path', script(`exec "${BROWSER}" "$@" --host-resolver-rules='MAP * 127.0.0.1'`)],
  routes: {
    '/orders': ({ method }, response) => {
      if (method === 'POST') orders++;
      setTimeout(() => response.end(String(orders)), 120);
    },
    '/broken': (_, response) => response.writeHead(500).end(),
    '/analytics/collect': () => {},
    '/held': (_, response) => held.push(response),
    '/events': (_, response) => {
      events = response.writeHead(200, { 'content-type': 'text/event-stream' });
      events.write('\n');
    },
    '/push': (_, response) => response.end(() => setTimeout(() => events.write('data: Pushed\n\n'), 150)),
    '/ignored': (_, response) => response.writeHead(200, { 'cache-control': 'no-store' }).end('{}'),
  },
});
const post = (path) => `fetch('${path}', { method: 'POST' })`;
const OUT = '<p id=out>Nothing</p><script>say = (text) => { out.textContent = text }</script>';

async function afterClick(handler, more = '') {
  await pages.open(`${OUT}<button onclick="${handler}">Go</button>${more}`);
  return (await pages.ok('click', { text: 'Go' })).all;
}

test('a result that comes by a request that the page also polls with is in the answer', async () => {
  await pages.open(`${OUT}<button onclick="${post('/orders')}.then(count).then((n) => say('Order ' + n))">Go</button>
    <script>polls = 0; count = () => fetch('/orders').then((reply) => reply.text()); setInterval(() => count(polls++), 400)</script>`);
  await until(async () => (await pages.value('polls')) > 3, 'some polls');
  assert.match((await pages.ok('click', { text: 'Go' })).all, /"Order 1"/);
});

test('a result in another frame, or from a server-sent event, is in the answer', async () => {
  const inner = pages.site.page(
    `${OUT}<script>onmessage = () => fetch('/wait?ms=200&text=Framed').then((reply) => reply.text()).then(say)</script>`,
  );
  for (const url of [inner, inner.replace('127.0.0.1', 'localhost')])
    assert.match(await afterClick(`frames[0].postMessage(1, '*')`, `<iframe src="${url}"></iframe>`), /"Framed"/);
  const listening = `<script>new EventSource('/events').onmessage = ({ data }) => say(data)</script>`;
  assert.match(await afterClick(post('/push'), listening), /"Pushed"/);
});

test('with nothing to show, the answer says what was sent, and the late result leads the next one', async () => {
  const answer = await afterClick(
    `${post('/orders?key=1')}; ${post('/held')}.then((reply) => reply.text()).then(() => (say('Paid'), fetch('/shown')))`,
  );
  assert.match(answer, /Nothing has shown on the page yet/);
  assert.match(answer, /Sent: POST "\/orders" \(HTTP 200\)/);
  assert.match(answer, /Still under way: POST "\/held"/);
  held.pop().end();
  await until(() => pages.site.requests.includes('/shown'), 'the page to show it');
  const next = await pages.ok('press', { key: 'Shift' });
  assert.match(next.text, /^Late, from the last action:\nSent: POST "\/held" \(HTTP 200\)\n~ "Paid"\nPressed/);
  assert.doesNotMatch((await pages.ok('press', { key: 'Shift' })).all, /Late/);
});

test('a writing request that fails is named, whatever the page shows', async () => {
  assert.match(await afterClick(`say('Saved'); ${post('/broken')}`), /"Saved".*POST "\/broken" \(HTTP 500\)/s);
});

test('what only moves is told', async () => {
  await pages.open(
    `<svg id=a tabindex=0 onkeydown="node.setAttribute('transform', 'translate(30 0)')"><g id=node><text y=20>Pump</text></g></svg>`,
  );
  await pages.value('a.focus()');
  assert.match((await pages.ok('press', { key: 'ArrowRight' })).all, /Moved or resized: "Pump"/);
});

test('a body that is never read, and a report on the side, are not waited out', async () => {
  // A wait that ran to its limit would end in a notice.
  const unread = await afterClick(`fetch('/ignored').then((reply) => { window.reply = reply; say('Saved') })`);
  assert.match(unread, /"Saved"$/);
  assert.match(await afterClick(`say('Saved'); ${post('/analytics/collect')}`), /"Saved"$/);
  assert.match(await afterClick(`say('Saved'); fetch('/wait')`), /"Saved"\nStill under way: GET "\/wait"$/);
});

test('a message on a WebSocket counts as sent', async () => {
  const server = createServer().on('upgrade', ({ headers }, socket) => {
    const key = hash('sha1', `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`, 'base64');
    socket.on('error', () => {}).unref();
    socket.write(
      `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${key}\r\n\r\n`,
    );
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  await pages.open(`<button onclick="socket.send('pay')">Go</button>
    <script>socket = new WebSocket('ws://127.0.0.1:${server.address().port}')</script>`);
  await until(() => pages.value('socket.readyState'), 'the socket to open');
  assert.match((await pages.ok('click', { text: 'Go' })).text, /yet\.\nSent: a WebSocket message$/);
});

test('two hosts under one public suffix are two sites', async () => {
  const failing = (host) => `fetch('${pages.site.url('/broken', host)}', { method: 'POST', mode: 'no-cors' })`;
  const url = pages.site.page(
    `${OUT}<button onclick="${failing('api.shop.co.uk')}; ${failing('ads.co.uk')}; say('Saved')">Go</button>`,
  );
  await pages.ok('navigate', { url: url.replace('127.0.0.1', 'www.shop.co.uk') });
  const { text } = await pages.ok('click', { text: 'Go' });
  assert.match(text, /api\.shop\.co\.uk/);
  assert.doesNotMatch(text, /ads\.co\.uk/);
});

test('a long poll that brings the result is not awaited again, and a dialog that only closes names its write', async () => {
  const polls = [];
  pages.site.routes['/events'] = (_request, response) => polls.push(response);
  pages.site.routes['/folder'] = (_request, response) => {
    polls.pop()?.end('Folder added');
    response.end();
  };
  await pages.open(`<p id=news></p><button onclick="disabled = true; fetch('/folder', { method: 'PUT' })">Save</button>
    <button onclick="this.remove(); fetch('/other', { method: 'POST' })">Upload</button>
    <script>(async () => { for (let n = 0; ; n++) news.textContent = await (await fetch('/events?since=' + n)).text() })()</script>`);
  const saved = await pages.ok('click', { text: 'Save' });
  assert.match(saved.all, /Folder added/);
  assert.doesNotMatch(saved.all, /events/);
  assert.match(
    (await pages.ok('click', { text: 'Upload' })).text,
    /\n- @\d+ \[button\] "Upload"\nSent: POST "\/other"/,
  );
});

test('what a batch only scrolls out of view is not reported as gone or changed', async () => {
  const many = (make, count = 30) => Array.from({ length: count }, (_, at) => make(at)).join('');
  await pages.open(`<div style="display:flex;font-size:8px"><p>${many((at) => `line ${at}<br>`)}</p>
    <p>${many((at) => `<span><b>word</b>${at} </span>`)}</p><div>${many(() => '<div style="cursor:pointer;width:9px;height:9px"></div>')}</div>
    <table><tr><th>A<th>B<tr><td>x<td>${many((at) => `<b>${at} </b>`)}</table></div>
    <p style="margin-top:3000px"><button onclick="this.after('Done')">Go</button></p><div hidden>${many(() => '<i></i>', 1000)}</div>`);
  const steps = [
    { op: 'press', key: 'Shift' },
    { op: 'click', text: 'Go' },
  ];
  assert.equal((await pages.ok('exec', { steps })).notices, '+ "Done"');
});
