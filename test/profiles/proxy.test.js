import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createHttps } from 'node:https';
import { connect, createServer as createTcp } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { after, before, test } from 'node:test';
import { createServer as createTls } from 'node:tls';
import { BROWSER, script } from '../browser/rig.js';
import { scratch } from '../harness/client.js';
import { descendantsOf } from '../harness/processes.js';
import {
  BERLIN,
  freePort,
  startAccountSite,
  startMicrosocks,
  startProfileServer,
  startTinyproxy,
  TOKYO,
} from './rig.js';

const PASSWORD = 'p@ss:w0rd';
/** tinyproxy's configuration takes no `@` or `:` in a password. */
const TINY_PASSWORD = 'tiny-pw-42';

let site;
let server;
let socks;
let tiny;
let certificate;

before(async () => {
  site = await startAccountSite();
  site.routes['/from'] = (request, response) =>
    response.end(`<title>${request.socket.remoteAddress} ${request.headers.via ?? ''}</title>`);
  [server, socks, tiny] = await Promise.all([
    startProfileServer(site),
    startMicrosocks(['ana', PASSWORD]),
    startTinyproxy(['ana', TINY_PASSWORD]),
  ]);
  const pem = join(scratch(), 'key.pem');
  const request = [
    'req',
    '-x509',
    '-newkey',
    'ec',
    '-pkeyopt',
    'ec_paramgen_curve:P-256',
    '-nodes',
    '-subj',
    '/CN=test',
  ];
  certificate = {
    cert: execFileSync('openssl', [...request, '-keyout', pem], { stdio: 'pipe' }),
    key: readFileSync(pem),
  };
});
after(() => Promise.all([server, site, socks, tiny].map((each) => each.close())));

async function listen(listener) {
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return { port: listener.address().port, [Symbol.dispose]: () => listener.close() };
}

async function titleAt(driver, name, url) {
  await driver.ok('session_goto', { name, url });
  return driver.evaluate(name, 'document.title');
}

/** Whether WebRTC sends anything to a STUN server on loopback. */
async function stunIsReached(driver, name) {
  const stun = createSocket('udp4');
  await once(stun.bind(0, '127.0.0.1'), 'listening');
  let reached = false;
  stun.on('message', () => {
    reached = true;
  });
  await driver.evaluate(
    name,
    `const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${stun.address().port}' },
      { urls: 'turn:relay.localhost:${stun.address().port}?transport=tcp', username: 'a', credential: 'b' }] });
    peer.createDataChannel('x'); await peer.setLocalDescription();
    await new Promise((done) => { peer.onicecandidate = ({ candidate }) => candidate || done(); setTimeout(done, 1500) }); peer.close()`,
  );
  stun.close();
  return reached;
}

test('proxy_check gives the exit, or the reason as data', async () => {
  const check = async (url) => (await server.ok('proxy_check', { url })).json;
  for (const url of [
    `socks5://ana:${PASSWORD}@127.0.0.1:${socks.port}`,
    `127.0.0.1:${tiny.port}:ana:${TINY_PASSWORD}`,
  ]) {
    const { ok, exit_ip, country, latency_ms } = await check(url);
    assert.deepEqual([ok, exit_ip, country, latency_ms >= 0], [true, BERLIN.ip, 'DE', true]);
  }
  assert.match((await check(`socks5://ana:wrong@127.0.0.1:${socks.port}`)).error, /refused the user name or password/);
  assert.match((await check(`http://ana:wrong@127.0.0.1:${tiny.port}`)).error, /refused the user name or password/);
  assert.match((await check(`127.0.0.1:${await freePort()}`)).error, /cannot be reached \(ECONNREFUSED\)/);
  const { all } = await server.fails('proxy_check', { url: `ftp://ana:${PASSWORD}@127.0.0.1:21` }, /scheme/);
  assert.doesNotMatch(all, /w0rd/);
});

test('a SOCKS5 password with @ and : works, and is in no argument list, answer or log', async () => {
  const answers = [
    await server.ok('profile_create', { name: 'socks', proxy: `socks5://127.0.0.1:${socks.port}:ana:${PASSWORD}` }),
    await server.ok('profile_start', { name: 'socks' }),
    await server.ok('profile_checkup', { name: 'socks', live: true }),
    await server.ok('profiles_list'),
  ];
  const { identity, proxy } = answers[0].json;
  assert.deepEqual(
    [identity.locale, identity.timezone, identity.location.latitude],
    ['de-DE', 'Europe/Berlin', 52.5244],
  );
  assert.equal(proxy, `socks5://127.0.0.1:${socks.port}`);
  assert.deepEqual(answers[2].json.summary, { pass: 12, warn: 0, fail: 0 }, answers[2].text);
  assert.equal(await titleAt(server, 'socks', site.url('/from')), '127.0.0.2');

  const processes = descendantsOf(server.pid);
  const environments = processes.map(({ pid }) => readFileSync(`/proc/${pid}/environ`, 'latin1'));
  const log = execFileSync('grep', ['-rh', 'profile_create', server.home, '--include=*.jsonl'], { encoding: 'utf8' });
  assert.doesNotMatch(JSON.stringify([answers, processes, environments, log, server.stderr()]), /w0rd/);
});

test('the relay serves no program but its own browser', async () => {
  const { command } = descendantsOf(server.pid).find((each) => each.command.includes('--proxy-server='));
  const port = Number(/--proxy-server=http:\/\/127\.0\.0\.1:(\d+)/.exec(command)[1]);
  const asks = [`GET ${site.url('/stranger')} HTTP/1.1`, `CONNECT 127.0.0.1:${site.port} HTTP/1.1`];
  for (const line of asks) {
    const socket = connect(port, '127.0.0.1');
    socket.write(`${line}\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n`);
    socket.once('data', () => socket.end());
    assert.equal(await text(socket).catch(() => ''), '');
  }
  assert.ok(!site.requests.includes('/stranger'));
  await server.ok('profile_stop', { name: 'socks' });
  await assert.rejects(once(connect(port, '127.0.0.1'), 'connect'), /ECONNREFUSED/);
});

test('through a proxy, a WebSocket reaches an allowed host and not a blocked one', async () => {
  await using open = await startMicrosocks();
  await using strict = await startProfileServer(site, { args: ['--block-host', 'localhost'] });
  await strict.launch('strict', { proxy: `socks5://127.0.0.1:${open.port}` });
  await strict.ok('session_goto', { name: 'strict', url: site.url() });
  for (const host of ['localhost', '127.0.0.1']) {
    const url = `ws://${host}:${site.port}/socket-${host}`;
    await strict.evaluate('strict', `await new Promise((done) => { new WebSocket('${url}').onclose = () => done() })`);
  }
  assert.deepEqual(
    site.requests.filter((path) => path.startsWith('/socket')),
    ['/socket-127.0.0.1'],
  );
});

test('HTTP and HTTPS proxies carry plain pages, secure pages and large bodies', async () => {
  site.routes['/length'] = async (request, response) => response.end('y'.repeat((await text(request)).length));
  using secureSite = await listen(createHttps(certificate, (_, response) => response.end('<title>secure</title>')));
  using front = await listen(
    createTls(certificate, (socket) =>
      socket
        .on('error', () => {})
        .pipe(connect(tiny.port, '127.0.0.1'))
        .on('error', () => {})
        .pipe(socket),
    ),
  );
  const secureProxy = `https://ana:${TINY_PASSWORD}@127.0.0.1:${front.port}`;
  assert.match((await server.ok('proxy_check', { url: secureProxy })).json.error, /--trust-certificate/);

  await using trusting = await startProfileServer(site, { args: ['--trust-certificate', '127.0.0.1'] });
  for (const [name, proxy] of [
    ['http', `127.0.0.1:${tiny.port}:ana:${TINY_PASSWORD}`],
    ['https', secureProxy],
  ]) {
    await trusting.launch(name, { proxy });
    assert.match(await titleAt(trusting, name, site.url('/from')), /tinyproxy/);
    const echoed = `fetch('/length', { method: 'POST', body: 'x'.repeat(3e6) }).then((r) => r.text()).then((t) => t.length)`;
    assert.equal(await trusting.evaluate(name, echoed), 3e6);
    assert.equal(await titleAt(trusting, name, `https://127.0.0.1:${secureSite.port}/`), 'secure');
    await trusting.ok('profile_stop', { name });
  }
  assert.match(tiny.log(), new RegExp(`CONNECT 127.0.0.1:${secureSite.port}`));
});

test('an HTTP proxy is given a password with @ and : as it was written', async () => {
  const logins = new Set();
  using mock = await listen(
    createServer((request, response) => {
      logins.add(atob(request.headers['proxy-authorization'].split(' ')[1]));
      response.setHeader('connection', 'close').end(JSON.stringify(BERLIN));
    }),
  );
  const at = `127.0.0.1:${mock.port}`;
  for (const url of [
    `${at}:ana:${PASSWORD}`,
    `http://ana:${PASSWORD}@${at}`,
    `http://ana:${encodeURIComponent(PASSWORD)}@${at}/`,
  ]) {
    assert.equal((await server.ok('proxy_check', { url })).json.ok, true);
  }
  assert.deepEqual([...logins], [`ana:${PASSWORD}`]);
});

test('a proxy that answers nonsense, or breaks off, is a result and the server goes on', async () => {
  const manners = [
    (socket) => socket.end('nonsense\r\n\r\n'),
    (socket) => socket.resetAndDestroy(),
    (socket) =>
      socket.write('HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{', () =>
        setTimeout(() => socket.resetAndDestroy(), 30),
      ),
    (socket) => socket.end('HTTP/1.1 200 OK\r\n\r\n<h1>Please pay</h1>'),
  ];
  for (const manner of manners) {
    using broken = await listen(createTcp((socket) => socket.on('error', () => {}).once('data', () => manner(socket))));
    for (const scheme of ['http', 'socks5', 'https']) {
      const { json } = await server.ok('proxy_check', { url: `${scheme}://ana:${PASSWORD}@127.0.0.1:${broken.port}` });
      assert.deepEqual([json.ok, typeof json.error], [false, 'string']);
    }
  }
});

for (const login of [['ana', TINY_PASSWORD], undefined]) {
  test(`when a proxy ${login ? 'with' : 'without'} a password is down, pages fail and nothing goes out directly`, async () => {
    const netLog = join(scratch(), 'net.json');
    await using logged = await startProfileServer(site, {
      args: ['--browser-path', script(`exec ${BROWSER} --log-net-log=${netLog} "$@"`)],
    });
    await using proxy = await startTinyproxy(login);
    await logged.launch('down', { proxy: [`127.0.0.1:${proxy.port}`, ...(login ?? [])].join(':') });
    await logged.ok('session_goto', {
      name: 'down',
      url: site.page('<link rel="dns-prefetch" href="//prefetched.localhost">'),
    });
    await logged.evaluate('down', `fetch('http://asked.localhost/', { mode: 'no-cors' }).then(() => 1, () => 0)`);
    assert.match(proxy.log(), /asked\.localhost/);
    await proxy.close();

    assert.equal(await logged.evaluate('down', `fetch('/direct').then(() => 'sent', () => 'failed')`), 'failed');
    assert.equal(await stunIsReached(logged, 'down'), false);
    await logged.fails('session_goto', { name: 'down', url: site.url('/direct') }, /proxy/);
    assert.ok(!site.requests.includes('/direct'));
    const { checks } = (await logged.ok('profile_checkup', { name: 'down', live: true })).json;
    assert.deepEqual(
      checks.filter(({ verdict }) => verdict === 'fail').map(({ id }) => id),
      ['exit'],
    );
    await logged.ok('profile_stop', { name: 'down' });

    const { constants, events } = JSON.parse(readFileSync(netLog, 'utf8'));
    const resolved = events.filter(
      ({ type, params }) => type === constants.logEventTypes.HOST_RESOLVER_MANAGER_REQUEST && params?.host,
    );
    assert.deepEqual(
      [...new Set(resolved.map(({ params }) => params.host))].filter((host) => !/127\.0\.0\.1|~notfound/i.test(host)),
      [],
    );
  });
}

test('the check-up fails WebRTC in a browser that ignores the rule for it', async () => {
  const lax = script(
    `for flag; do shift; case "$flag" in *webrtc-ip*) ;; *) set -- "$@" "$flag";; esac; done; exec ${BROWSER} "$@"`,
  );
  await using leaky = await startProfileServer(site, { args: ['--browser-path', lax] });
  await leaky.launch('leaky', { proxy: `127.0.0.1:${tiny.port}:ana:${TINY_PASSWORD}` });
  const { checks } = (await leaky.ok('profile_checkup', { name: 'leaky', live: true })).json;
  assert.deepEqual(
    checks.filter(({ verdict }) => verdict !== 'pass').map(({ id }) => id),
    ['webrtc'],
  );
  assert.equal(await stunIsReached(leaky, 'leaky'), true);
});

test('a failed look-up refuses the creation, unless locale and timezone are given', async () => {
  const order = { name: 'blind', proxy: `127.0.0.1:${await freePort()}:ana:${PASSWORD}` };
  await server.fails('profile_create', { ...order, locale: 'en-GB' }, /Nothing was created.*cannot be reached/);
  const { json, notices } = await server.ok('profile_create', { ...order, locale: 'en-GB', timezone: 'Europe/London' });
  assert.equal(json.identity.country, 'GB');
  assert.match(notices, /country is not known/);
});

test('a new proxy leaves the identity frozen, and the check-up warns of its country', async (t) => {
  const proxy = `127.0.0.1:${tiny.port}:ana:${TINY_PASSWORD}`;
  const { identity } = (await server.ok('profile_create', { name: 'moved', proxy })).json;
  site.exit = TOKYO;
  t.after(() => Object.assign(site, { exit: BERLIN }));
  assert.deepEqual((await server.ok('profile_settings', { name: 'moved', proxy })).json.identity, identity);
  const { checks } = (await server.ok('profile_checkup', { name: 'moved', live: true })).json;
  const warnings = checks.filter(({ verdict }) => verdict !== 'pass');
  assert.deepEqual(
    warnings.map(({ id, verdict, detail }) => [id, verdict, /JP.*DE/.test(detail)]),
    [
      ['proxy', 'warn', true],
      ['exit', 'warn', true],
    ],
  );

  await server.ok('profile_start', { name: 'moved' });
  await server.fails('profile_settings', { name: 'moved', proxy: 'none' }, /is running.*\n.*profile_stop/);
  await server.ok('profile_stop', { name: 'moved' });
  assert.notEqual((await server.ok('profile_settings', { name: 'moved', proxy: '' })).json.proxy, null);
  assert.equal((await server.ok('profile_settings', { name: 'moved', proxy: 'none' })).json.proxy, null);
});
