import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Browser } from '../../browser/browser.ts';
import { navigate } from '../../browser/tabs/navigation.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Call } from '../../core/call.ts';
import { DeskhandError, messageOf } from '../../core/error.ts';
import probe from '../../injected/profiles/probe.ts?script';
import type { Findings } from '../../injected/profiles/protocol.ts';
import { callScript, serveLocally } from '../local-pages.ts';
import { type Exit, echoUrl, readExit } from '../proxy/exit.ts';

/** Names under `localhost` are secure contexts and need no DNS. These two are different sites, so the frame is out of process. */
const PAGE = 'http://page.deskhand-checkup.localhost';
const FRAME = 'http://frame-deskhand-checkup.localhost';
const REQUEST_MS = 15_000;

/** A request that the browser really sent. */
export interface ObservedRequest {
  acceptLanguage?: string;
  exit?: Exit;
  /** Why one of the two is missing. */
  error?: string;
}

/** Measures what a page sees of the running profile, in a temporary tab. */
export async function measure(browser: Browser, call: Call): Promise<Findings & { request: ObservedRequest }> {
  const tab = await browser.openTab();
  try {
    await tab.ready;
    const findings = await call.deadline.race(probePage(browser, tab, call));
    return { ...findings, request: await sendRequest(browser, tab, call) };
  } finally {
    await tab.close();
  }
}

async function probePage(browser: Browser, tab: Tab, call: Call): Promise<Findings> {
  using _site = await serveLocally(browser, 'deskhand-checkup.localhost', ({ pathname }) =>
    pathname.endsWith('.js')
      ? { type: 'text/javascript', body: probe }
      : { type: 'text/html', body: '<script src="/probe.js"></script>' },
  );
  const permission = { permission: { name: 'geolocation' }, origin: PAGE, browserContextId: browser.contextId };
  await browser.session.send('Browser.setPermission', { ...permission, setting: 'granted' });
  await navigate(tab, PAGE, call);
  return (await callScript(tab.session, '', { entry: 'measure', args: [FRAME] })).value;
}

/** Through a proxy or on a grid, the request goes to the echo service. Otherwise it need not leave this machine. */
async function sendRequest(browser: Browser, tab: Tab, call: Call): Promise<ObservedRequest> {
  const { session } = tab;
  const request: ObservedRequest = {};
  const stop = session.on('Network.requestWillBeSentExtraInfo', ({ headers }) => {
    request.acceptLanguage ??= Object.entries(headers).find(([name]) => /^accept-language$/i.test(name))?.[1];
  });
  const local =
    browser.spec.proxied || !browser.capabilities.local ? undefined : createServer((_, response) => response.end('ok'));
  using deadline = call.deadline.within(REQUEST_MS, () => new DeskhandError('timeout', 'The request got no answer.'));
  try {
    if (local) await once(local.listen(0, '127.0.0.1'), 'listening');
    const url = local
      ? `http://127.0.0.1:${(local.address() as AddressInfo).port}`
      : echoUrl(browser.app.settings).href;
    const { status } = await deadline.race(navigate(tab, url, call.withDeadline(deadline)));
    if (status !== 200) throw new Error(`The request was answered with status ${status}.`);
    if (!local) request.exit = readExit((await callScript(session, probe, { entry: 'shownText' })).value);
  } catch (error) {
    call.deadline.check();
    request.error = messageOf(error);
  } finally {
    stop();
    local?.close().closeAllConnections();
  }
  return request;
}
