import { isMac } from './actions/fields.ts';
import { actionMethods } from './actions/methods.ts';
import { hasSuspects, takeSuspects } from './dom/closed-shadow-roots.ts';
import { elementOf, formerElement, idOf } from './dom/ids.ts';
import { adoptClosedRoot, focusedElement } from './dom/tree.ts';
import { markdown } from './extract/markdown.ts';
import type { Reply } from './protocol.ts';
import { Refusal } from './refusal.ts';
import { beginAction, endAction, settle } from './settling/settle.ts';
import { nextChange, nextFrame } from './settling/waits.ts';
import { lineFor } from './snapshot/entry.ts';
import { find } from './snapshot/find.ts';
import { changesSince, forgetBefore, forgetLooks, list, look, markBefore, read, refresh } from './snapshot/state.ts';
import { everyMatch, locate, presence } from './targets/locate.ts';

const methods = {
  changesSince,
  everyMatch,
  find,
  forgetLooks,
  list,
  locate,
  look,
  nextChange,
  nextFrame,
  presence,
  read,
  refresh,
  settle,
  end() {
    forgetBefore();
    endAction();
  },
  begin(withBefore: boolean) {
    if (withBefore) markBefore();
    forgetLooks();
    beginAction();
  },
  /** `origin` is inherited by a blank frame, and is "null" in a sandbox. */
  about: () => ({
    title: document.title,
    type: document.contentType,
    origin: self.origin,
    mac: isMac(),
    view: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight },
    pixelRatio: devicePixelRatio,
  }),
  line(id: number) {
    const element = formerElement(id);
    return element && lineFor(element);
  },
  focused() {
    const element = focusedElement();
    return element && lineFor(element);
  },
  markdown: (ids: number[] | undefined, most: number) => markdown(ids?.map(elementOf), most),
  ...actionMethods,
};

export type Methods = typeof methods;

/** The server holds this object, and calls one of its functions by name. */
const entryPoints = {
  /** Answers in JSON text, which crosses to the server much faster than objects do. */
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
    return JSON.stringify({ ...outcome, suspects: hasSuspects() } satisfies Reply<unknown>);
  },
  // These take or give elements themselves.
  elementOf,
  idOf,
  takeSuspects,
  adoptClosedRoots: (...roots: ShadowRoot[]) => roots.forEach(adoptClosedRoot),
};

export type EntryPoints = typeof entryPoints;

Object.assign(globalThis, { deskhand: entryPoints });
