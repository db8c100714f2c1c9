import type { Call } from '../../core/call.ts';
import { codeOf, DeskhandError } from '../../core/error.ts';
import { parseAddress } from '../../policy/addresses.ts';
import { loadFailure } from '../network/load-errors.ts';
import { quoteUrl, withoutCredentials } from './notices.ts';
import { Aftermath } from './pending-popups.ts';
import type { Tab } from './tab.ts';

export interface Arrival {
  url: string;
  /** Unset where no response was needed: within a document, or for `about:blank`. */
  status?: number;
  /** The address was a file, and the tab stays where it was. */
  download?: boolean;
}

/** A document whose scripts are slow to come is shown as far as it has got. */
const PARSE_MS = 15_000;
const STUCK_MS = 3_000;
const MOST_REVIVALS = 4;
const ABORTED = 'net::ERR_ABORTED';

/** Opens what the agent wrote as an address, and waits until the document is parsed or a dialog holds it. */
export async function navigate(tab: Tab, address: string, call: Call): Promise<Arrival> {
  const url = parseAddress(address);
  if (url.password) tab.app.secrets.mask(url.password);
  await call.deadline.race(tab.browser.guard.admit(url));
  return leave(tab, call, async () => {
    // A script's request that waits, as for a sign-in, holds the cache's entry for its address.
    const unanswered = tab.requests.values().some((request) => request.url === url.href && !request.status);
    if (unanswered) await tab.session.send('Page.stopLoading').catch(() => {});
    using documents = watchDocuments(tab);
    const { loaderId, errorText, isDownload } = await tab.session.send('Page.navigate', { url: url.href });
    if (isDownload) {
      tab.use(Aftermath).expectDownload();
      return { download: true };
    }
    const status = tab.response?.loaderId === loaderId ? tab.response?.status : undefined;
    // An error status with no body, and 204 No Content, are answers rather than failures to load.
    const answered = status !== undefined && /HTTP_RESPONSE_CODE_FAILURE|INVALID_AUTH|ABORTED/.test(errorText ?? '');
    if (errorText && !answered) throw loadFailure(url, errorText, tab.browser.spec.explainFailure?.());
    if (loaderId === undefined) return {};
    if (errorText === ABORTED) return { status };
    await parsed(tab, call, () => documents.shown.has(loaderId) || documents.dropped.has(loaderId) || tab.crashed);
    if (!documents.shown.has(loaderId) || tab.crashed) throw loadFailure(url, ABORTED);
    return { status: currentStatus(tab) ?? status };
  });
}

/** Goes one step back or forward in the tab's history. */
export async function traverse(tab: Tab, step: -1 | 1, call: Call): Promise<Arrival> {
  const { currentIndex, entries } = await tab.session.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + step];
  if (!entry) throw new DeskhandError('not_found', `There is no page to go ${step < 0 ? 'back' : 'forward'} to.`);
  await call.deadline.race(tab.browser.guard.admit(new URL(entry.url.replace(/^blob:/, ''))));
  return leave(tab, call, async () => {
    let moved = false;
    const move = () => {
      moved = true;
    };
    // The step may be one of a frame's, or stay within the document.
    const stops = tab.frames
      .sessions()
      .flatMap((session) => [
        session.on('Page.frameNavigated', move),
        session.on('Page.navigatedWithinDocument', move),
      ]);
    try {
      await tab.session.send('Page.navigateToHistoryEntry', { entryId: entry.id });
      await parsed(tab, call, () => moved);
      return { status: currentStatus(tab) };
    } finally {
      for (const stop of stops) stop();
    }
  });
}

async function leave(tab: Tab, call: Call, go: () => Promise<Omit<Arrival, 'url'>>): Promise<Arrival> {
  let refusal: DeskhandError | undefined;
  const blocked = (error: DeskhandError, frameId: string) => {
    if (frameId === tab.id) refusal ??= error;
  };
  tab.events.on('loadFailed', blocked);
  tab.dialogs.leaving = true;
  // A script in an endless loop would hold up the next page of its site too.
  using _watch = tab.whenStuck(STUCK_MS, () => tab.session.post('Runtime.terminateExecution'));
  try {
    const outcome = await call.deadline.race(go());
    if (refusal) throw refusal;
    return { url: withoutCredentials(tab.url), ...outcome };
  } catch (error) {
    if (codeOf(error) === 'dialog_open') return { url: withoutCredentials(tab.url), status: currentStatus(tab) };
    // While a navigation is pending, the page answers nothing.
    if (call.deadline.signal.aborted) tab.session.post('Page.stopLoading');
    throw refusal ?? error;
  } finally {
    tab.dialogs.leaving = false;
    tab.events.off('loadFailed', blocked);
  }
}

/** Loading the page again could repeat a write, so a crashed tab comes back blank. */
export async function revive(tab: Tab, call: Call): Promise<void> {
  tab.notice(`The tab had crashed at ${quoteUrl(tab.url)}, and was emptied.`);
  for (let tries = 1; ; tries++) {
    try {
      // From about:blank, Chrome crashes again if the next navigation follows at once.
      return void (await navigate(tab, 'data:text/html,', call));
    } catch (error) {
      // The spare process that the tab is given may have died with its own. News of that must not fail the next try.
      if (tries === MOST_REVIVALS) throw error;
      await call.deadline.race(tab.ping());
    }
  }
}

/**
 * What becomes of the main frame's documents from now on, by loader. One may be replaced as soon as it is shown, or be
 * dropped after its server has answered, as when the process that was to show it dies.
 */
function watchDocuments({ session }: Tab) {
  const [shown, dropped] = [new Set<string>(), new Set<string>()];
  const stops = [
    session.on('Page.frameNavigated', ({ frame }) => shown.add(frame.loaderId)),
    session.on('Network.loadingFailed', ({ requestId, canceled }) => canceled && dropped.add(requestId)),
  ];
  return {
    shown,
    dropped,
    [Symbol.dispose]() {
      for (const stop of stops) stop();
    },
  };
}

function currentStatus({ response, frames }: Tab): number | undefined {
  return response?.loaderId === frames.main.loaderId ? response.status : undefined;
}

async function parsed(tab: Tab, call: Call, arrived: () => boolean): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<true>();
  const check = () => arrived() && !tab.loading && resolve(true);
  const checkSoon = () => queueMicrotask(check);
  const stops = tab.frames.sessions().map((session) => session.on('Page.navigatedWithinDocument', checkSoon));
  tab.events.on('loaded', checkSoon).on('navigated', checkSoon);
  try {
    check();
    if (!(await call.deadline.atMost(PARSE_MS, promise))) tab.notice('The page is still loading.');
  } finally {
    tab.events.off('loaded', checkSoon).off('navigated', checkSoon);
    for (const stop of stops) stop();
  }
}
