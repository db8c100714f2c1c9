import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { startOwnBrowser } from '../browser/rig.js';
import { endProcesses } from '../browser/shared-rig.js';
import { startServer, until } from '../harness/client.js';
import { startDisplay } from '../harness/display.js';
import { descendantsOf } from '../harness/processes.js';
import { startSite } from '../harness/site.js';
import { loginFaults } from './login-faults.js';
import { seeded } from './random.js';

/** The request is synchronous, so a click that the page has handled is a click that the site has counted. */
const PAGE = `<button onclick="const x = new XMLHttpRequest(); x.open('POST', '/order' + location.search, false); x.send();
  fetch('/slow').then(() => this.after('Ordered'))">Order</button>`;
const SENT = /input (was|may have been) sent/i;

/** A TCP relay whose connections can be cut. */
async function startCable(port) {
  const sockets = new Set();
  const relay = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far]) {
      sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    }
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  return { port: relay.address().port, cut, [Symbol.dispose]: () => cut() ?? relay.close() };
}

/** Breaks something at a random moment of a write. The answer must be true, and the next call must work. */
export async function faults({ count, seed, report }) {
  await using site = await startSite({ '/slow': (_request, response) => setTimeout(() => response.end(), 40) });
  const page = site.page(PAGE);
  // A number of its own, or another display could take it while this one is down.
  const screen = { size: '800x600', xvfbArgs: [`:${1000 + (process.pid % 9000)}`] };
  let display = await startDisplay(screen);
  await using _display = { [Symbol.asyncDispose]: () => display.close() };
  await using launched = await startServer({ args: ['--headless'], env: { DISPLAY: display.env.DISPLAY } });
  await using browser = await startOwnBrowser('about:blank');
  const address = new URL(browser.ws);
  using cable = await startCable(address.port);
  address.port = cable.port;
  await using attached = await startServer({ args: ['--cdp-url', address.href] });
  const { below, pick } = seeded(seed);
  let orders = 0;

  async function duringClick(server, fault) {
    const query = `?${++orders}`;
    await server.ok('browser_navigate', { url: page + query });
    const stop = new AbortController();
    const clicking = server
      .call('browser_click', { selector: 'button', confirm: true }, { signal: stop.signal })
      .catch(() => undefined);
    const orderCount = () => site.requests.filter((url) => url === `/order${query}`).length;
    // On a slow machine, faults timed from the call alone would all come before its input.
    if (below(2)) await until(orderCount);
    await delay(pick([0, below(10), below(80)]));
    await fault(stop);
    const answer = await clicking;
    assert.match((await server.ok('browser_navigate', { url: page })).all, /Order/);
    const placed = orderCount();
    if (!answer) assert.ok(stop.signal.aborted && placed <= 1, 'a call that was not cancelled got no answer');
    else if (!answer.isError) assert.equal(placed, 1, `a success: ${answer.all}`);
    else assert.ok(placed <= (SENT.test(answer.all) ? 1 : 0), `${placed} orders after: ${answer.all}`);
    return !answer
      ? 'cancelled'
      : !answer.isError
        ? 'done'
        : SENT.test(answer.all)
          ? 'failed, input sent'
          : 'failed, nothing sent';
  }

  async function duringDrag() {
    const drag = { start_x: 10, start_y: 10, end_x: 700, end_y: 500, space: 'desktop' };
    await launched.ok('desktop_screen_size');
    const dragging = launched.call('desktop_mouse_drag', { ...drag, confirm: true });
    await delay(below(150));
    await endProcesses([display.xvfb]);
    const answer = await dragging;
    if (answer.isError) assert.match(answer.all, /display/i);
    await launched.fails('desktop_screenshot', {}, /display/i);
    await launched.ok('browser_navigate', { url: page });
    await display.close();
    display = await startDisplay(screen);
    await launched.ok('desktop_mouse_drag', drag);
    assert.match(await display.run('xdotool', 'getmouselocation'), /x:700 y:500/);
    return answer.isError ? 'failed' : 'done';
  }

  await using logins = await loginFaults({ below, pick });
  const own = (wanted) => descendantsOf(launched.pid).filter(({ command }) => wanted(command));
  const kinds = Object.entries({
    'tab killed': () =>
      duringClick(launched, () => endProcesses(own((command) => command.includes('--type=renderer')))),
    'browser killed': () =>
      duringClick(launched, () =>
        endProcesses(own((command) => /--remote-debugging-pipe/.test(command) && !command.includes('--type='))),
      ),
    'call cancelled': () => duringClick(launched, (stop) => stop.abort()),
    'attach link cut': () => duringClick(attached, cable.cut),
    'X server killed': duringDrag,
    ...logins.kinds,
  });
  const outcomes = new Map();
  for (let fault = 0; fault < count; fault++) {
    const [kind, run] = kinds[fault] ?? pick(kinds);
    const outcome = await run().catch((cause) =>
      Promise.reject(new Error(`Fault ${fault} of seed ${seed} (${kind}): ${cause.message}`, { cause })),
    );
    outcomes.set(`${kind}: ${outcome}`, (outcomes.get(`${kind}: ${outcome}`) ?? 0) + 1);
  }
  for (const [outcome, times] of [...outcomes].sort()) report(`${outcome}: ${times}`);
  assert.equal(launched.stderr() + attached.stderr(), '');
}
