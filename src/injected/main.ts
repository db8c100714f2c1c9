// The injected script. It runs in an isolated world of each document, and the server calls its methods over CDP.
import { isMac } from './actions/fields/typing.ts';
import { actionMethods } from './actions/methods.ts';
import { tabStopFrom } from './actions/tab-order.ts';
import { hasClosedShadowCandidates, takeClosedShadowCandidates } from './dom/closed-shadow-roots.ts';
import { elementOf, idOf, lastKnownElement } from './dom/ids.ts';
import { adoptClosedRoot, focusedElement } from './dom/tree.ts';
import { warnsBeforeUnload } from './dom/unsaved-work.ts';
import { extractMethods } from './extract/methods.ts';
import type { Reply } from './protocol.ts';
import { Refusal } from './refusal.ts';
import { beginAction, endAction, settle } from './settling/settle.ts';
import { nextChange, nextFrame } from './settling/waits.ts';
import { advanceBaseline, captureBaseline, changesSinceBaseline, clearBaseline } from './snapshot/changes.ts';
import { lineForElement } from './snapshot/entry.ts';
import { find } from './snapshot/find.ts';
import { clearElementCaches, invalidateSnapshots, prepareLines, readLines, snapshot } from './snapshot/read.ts';
import { everyMatch, locate, presence } from './targets/locate.ts';

const methods = {
  changesSinceBaseline,
  everyMatch,
  find,
  invalidateSnapshots,
  prepareLines,
  locate,
  snapshot,
  nextChange,
  nextFrame,
  presence,
  readLines,
  clearElementCaches,
  warnsBeforeUnload,
  settle,
  endAction(watchOn = false) {
    if (watchOn) advanceBaseline();
    else clearBaseline();
    endAction(watchOn);
  },
  beginAction(withBaseline: boolean) {
    if (withBaseline) captureBaseline();
    invalidateSnapshots();
    beginAction();
  },
  /** A blank frame inherits its `origin`, and a sandboxed one has the origin "null". */
  documentInfo: () => ({
    title: document.title,
    type: document.contentType,
    origin: self.origin,
    mac: isMac(),
    view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    pixelRatio: devicePixelRatio,
  }),
  describeElement(id: number) {
    const element = lastKnownElement(id);
    return element && lineForElement(element);
  },
  describeFocused() {
    const element = focusedElement();
    return element && lineForElement(element);
  },
  describeTabStop(id: number, presses: number) {
    const element = tabStopFrom(elementOf(id), presses);
    return element && lineForElement(element);
  },
  ...extractMethods,
  ...actionMethods,
};

export type Methods = typeof methods;

/** The server holds this object, and calls one of its functions by name. */
const entryPoints = {
  /** Returns JSON text, which CDP transfers much faster than objects. */
  async call(name: keyof Methods, args: unknown[]): Promise<string> {
    let outcome: { value: unknown } | { refusal: Refusal['data'] };
    try {
      outcome = {
        value: await Reflect.apply(
          methods[name],
          undefined,
          args.map((arg) => arg ?? undefined),
        ),
      };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcome = { refusal: error.data };
    }
    return JSON.stringify({
      ...outcome,
      closedShadowCandidates: hasClosedShadowCandidates(),
    } satisfies Reply<unknown>);
  },
  // These take or return remote objects, so they cannot go through `call`.
  elementOf,
  idOf,
  takeClosedShadowCandidates,
  adoptClosedRoots: (...roots: ShadowRoot[]) => roots.forEach(adoptClosedRoot),
};

export type EntryPoints = typeof entryPoints;

Object.assign(globalThis, { deskhand: entryPoints });
