import type { Call } from '../call/call.ts';
import { codeOf, DeskhandError } from '../call/error.ts';
import { parseAddress } from '../policy/addresses.ts';
import { Aftermath } from './aftermath.ts';
import { loadFailure } from './load-errors.ts';
import { quoteUrl, withoutLogin } from './notices.ts';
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

/** Opens what the agent wrote as an address, and waits until the document is parsed or a dialog holds it. */
export async function navigate(tab: Tab, address: string, call: Call): Promise<Arrival> {
  const url = parseAddress(address);
  if (url.password) tab.app.secrets.mask(url.password);
  await call.deadline.race(tab.browser.guard.admit(url));
  return leave(tab, call, async () => {
    using documents = watchDocuments(tab);
    const { loaderId, errorText, isDownload } = await tab.session.send('Page.navigate', { url: url.href });
    if (isDownload) {
      tab.use(Aftermath).expect('download');
      return { download: true };
    }
    const status = tab.response?.loaderId === loaderId ? tab.response?.status : undefined;
    // An error status with no body, and 204 No Content, are answers rather than failures to load.
    const answered = status !== undefined && /HTTP_RESPONSE_CODE_FAILURE|INVALID_AUTH|ABORTED/.test(errorText ?? '');
    if (errorText && !answered) throw loadFailure(url, errorText, tab.browser.spec.explainFailure?.());
    if (loaderId === undefined) return {};
    if (errorText !== 'net::ERR_ABORTED') await parsed(tab, call, () => documents.has(loaderId));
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
    return { url: withoutLogin(tab.url), ...outcome };
  } catch (error) {
    if (codeOf(error) === 'dialog_open') return { url: withoutLogin(tab.url), status: currentStatus(tab) };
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
  await navigate(tab, 'about:blank', call);
}

/** The loaders of the documents that the main frame gets from now on. A page may be replaced as soon as it comes. */
function watchDocuments(tab: Tab): Set<string> & Disposable {
  const loaders = new Set<string>();
  const stop = tab.session.on('Page.frameNavigated', ({ frame }) => loaders.add(frame.loaderId));
  return Object.assign(loaders, { [Symbol.dispose]: stop });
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
