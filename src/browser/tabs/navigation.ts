import type { Call } from '../../core/call.ts';
import { Deadline } from '../../core/deadline.ts';
import { codeOf, DeskhandError } from '../../core/error.ts';
import { quoteUrl, withoutCredentials } from '../../core/text.ts';
import { parseAddress } from '../../policy/addresses.ts';
import { loadFailure } from '../network/load-errors.ts';
import { unsavedWorkError } from '../prompts/dialogs.ts';
import type { Tab } from './tab.ts';

export interface NavigationResult {
  url: string;
  /** Unset where no response was needed: within a document, or for `about:blank`. */
  status?: number;
  /** The URL was a download, and the tab stays where it was. */
  download?: boolean;
}

/** After this long, a document that is still waiting for its scripts is used as it is. */
const PARSE_MS = 15_000;
const STUCK_MS = 3_000;
const MAX_RECOVERY_TRIES = 4;
const ABORTED = 'net::ERR_ABORTED';

/** Navigates to an address as the agent wrote it, and waits for `DOMContentLoaded` or a dialog. */
export async function navigate(tab: Tab, address: string, call: Call, discard = false): Promise<NavigationResult> {
  const url = parseAddress(address);
  if (url.password) tab.app.secrets.passwords.add({ value: url.password, page: url.href });
  await call.deadline.race(tab.admit(url));
  return runNavigation(tab, call, discard, async (call) => {
    // A pending `fetch` of the same URL (one waiting for a sign-in, say) locks its cache entry, and would block us.
    const unanswered = tab.requests.values().some((request) => request.url === url.href && !request.status);
    if (unanswered) await tab.session.send('Page.stopLoading').catch(() => {});
    using documents = watchDocuments(tab);
    const { loaderId, errorText, isDownload } = await tab.session.send('Page.navigate', { url: url.href });
    if (isDownload) {
      tab.pendingPopups.expectDownload();
      return { download: true };
    }
    const status = tab.response?.loaderId === loaderId ? tab.response?.status : undefined;
    // An error status with no body, and 204 No Content, are answers rather than failures to load.
    const answered = status !== undefined && /HTTP_RESPONSE_CODE_FAILURE|INVALID_AUTH|ABORTED/.test(errorText ?? '');
    if (errorText && !answered) throw tab.loadError(url, errorText);
    if (loaderId === undefined) return {};
    if (errorText === ABORTED) return { status };
    await waitUntilParsed(
      tab,
      call,
      () => documents.committed.has(loaderId) || documents.dropped.has(loaderId) || tab.loadState.crashed,
    );
    if (!documents.committed.has(loaderId) || tab.loadState.crashed) throw loadFailure(url, ABORTED);
    return { status: currentStatus(tab) ?? status };
  });
}

/** Goes one step back or forward in the tab's history. */
export async function traverse(tab: Tab, step: -1 | 1, call: Call, discard = false): Promise<NavigationResult> {
  const { currentIndex, entries } = await tab.session.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + step];
  if (!entry) throw new DeskhandError('not_found', `There is no page to go ${step < 0 ? 'back' : 'forward'} to.`);
  await call.deadline.race(tab.admit(new URL(entry.url.replace(/^blob:/, ''))));
  return runNavigation(tab, call, discard, async (call) => {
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
      await waitUntilParsed(tab, call, () => moved);
      return { status: currentStatus(tab) };
    } finally {
      for (const stop of stops) stop();
    }
  });
}

/** Unless the call says `discard`, a page that warns of unsaved work stays, and the navigation is refused. */
async function runNavigation(
  tab: Tab,
  call: Call,
  discard: boolean,
  go: (call: Call) => Promise<Omit<NavigationResult, 'url'>>,
): Promise<NavigationResult> {
  let refusal: DeskhandError | undefined;
  const blocked = (error: DeskhandError, frameId: string) => {
    if (frameId === tab.id) refusal ??= error;
  };
  tab.events.on('loadFailed', blocked);
  using _leaving = tab.loadState.leave();
  // A script in an endless loop would also block the next page, which shares its process.
  using _watch = tab.whenStuck(STUCK_MS, () => tab.session.post('Runtime.terminateExecution'));
  const warned = new AbortController();
  const page = `The page ${quoteUrl(tab.url)}`;
  using _staying = discard ? null : tab.dialogs.stayIfWarned(() => warned.abort(unsavedWorkError(page)));
  using deadline = new Deadline(call.deadline.remaining + 1, AbortSignal.any([call.deadline.signal, warned.signal]));
  try {
    const outcome = await deadline.race(go(call.withDeadline(deadline)));
    if (refusal) throw refusal;
    return { url: withoutCredentials(tab.url), ...outcome };
  } catch (error) {
    if (codeOf(error) === 'dialog_open') return { url: withoutCredentials(tab.url), status: currentStatus(tab) };
    // While a navigation is pending, the page answers nothing.
    if (call.deadline.signal.aborted) tab.session.post('Page.stopLoading');
    throw refusal ?? error;
  } finally {
    tab.events.off('loadFailed', blocked);
  }
}

/** Loading the page again could repeat a write, so a crashed tab comes back blank. */
export async function recoverFromCrash(tab: Tab, call: Call): Promise<void> {
  tab.notice(`The tab had crashed at ${quoteUrl(tab.url)}, and was emptied.`);
  for (let tries = 1; ; tries++) {
    try {
      // From about:blank, Chrome crashes again if the next navigation follows at once.
      return void (await navigate(tab, 'data:text/html,', call));
    } catch (error) {
      // Chrome's spare renderer may have been killed too. Let that crash event arrive before the next try.
      if (tries === MAX_RECOVERY_TRIES) throw error;
      await call.deadline.race(tab.ping());
    }
  }
}

/**
 * Records, by loader id, which documents are committed or dropped from now on. One may be replaced as soon as it is committed, or be
 * dropped after its server has answered, as when the process that was to show it dies.
 */
function watchDocuments({ session }: Tab) {
  const [committed, dropped] = [new Set<string>(), new Set<string>()];
  const stops = [
    session.on('Page.frameNavigated', ({ frame }) => committed.add(frame.loaderId)),
    session.on('Network.loadingFailed', ({ requestId, canceled }) => canceled && dropped.add(requestId)),
  ];
  return {
    committed,
    dropped,
    [Symbol.dispose]() {
      for (const stop of stops) stop();
    },
  };
}

function currentStatus({ response, frames }: Tab): number | undefined {
  return response?.loaderId === frames.main.loaderId ? response.status : undefined;
}

async function waitUntilParsed(tab: Tab, call: Call, arrived: () => boolean): Promise<void> {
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
