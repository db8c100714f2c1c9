// What the server can ask of a document. This runs in a world of its own, which the page's scripts cannot reach.
import type { Point, Rect } from '../../pictures/bitmap.ts';
import { aim, aimThrough, frameBox, hasSlipped, refuse, requireEnabled } from './aim.ts';
import { lineFor } from './entry.ts';
import { fieldOf, focus, isMac, needsToggle, outcome, positionOf, prepare } from './fields.ts';
import { acceptsDrop, fileInputOf, tookDrop, watchDrop } from './files.ts';
import { guard, liftGuard } from './guard.ts';
import { elementOf, formerElement, idOf } from './ids.ts';
import { noteUse } from './items.ts';
import { everyMatch, locate, presence } from './locate.ts';
import {
  changesSince,
  forgetBefore,
  forgetLooks,
  list,
  look,
  markBefore,
  read,
  refresh,
  widenBefore,
} from './looks.ts';
import { markdown } from './markdown.ts';
import { optionFor } from './matching.ts';
import type { Reply } from './protocol.ts';
import { Refusal } from './refusal.ts';
import { type Direction, scroll } from './scroll.ts';
import { find } from './search.ts';
import { beginAction, endAction, notePointedAt, settle } from './settle.ts';
import { hasSuspects, takeSuspects } from './suspects.ts';
import { adoptClosedRoot, focusedElement } from './tree.ts';
import { fillUnheard } from './unheard.ts';
import { isVisible } from './visibility.ts';
import { nextChange, nextFrame } from './waits.ts';

const optional = (id: number | undefined) => (id === undefined ? undefined : elementOf(id));

const methods = {
  acceptsDrop,
  changesSince,
  everyMatch,
  fillUnheard,
  find,
  forgetLooks,
  hasSlipped,
  liftGuard,
  list,
  locate,
  look,
  nextChange,
  nextFrame,
  presence,
  read,
  refresh,
  settle,
  tookDrop,
  watchDrop,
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
  scroll: (id: number | undefined, direction: Direction, amount: number) => scroll(optional(id), direction, amount),

  /** With `press`, the element must be enabled, and a guard is set for the press to come. */
  async aim(id: number, press: boolean) {
    if (press) requireEnabled(elementOf(id));
    const point = await aim(elementOf(id));
    const element = elementOf(id);
    if (point.scrolled) widenBefore();
    notePointedAt(element);
    noteUse(element);
    if (press) guard(element);
    return point;
  },
  async aimThrough(frame: number, point: Point, press: boolean, moved: boolean) {
    const outer = await aimThrough(elementOf(frame), point, moved);
    if (press) guard();
    return outer;
  },
  checkEnabled: (id: number) => requireEnabled(elementOf(id)),
  clickByScript(id: number) {
    elementOf(id).dispatchEvent(
      new PointerEvent('click', { bubbles: true, cancelable: true, composed: true, view: window }),
    );
  },
  /** The element's box, once it is in view. */
  reveal(id: number): Rect {
    const element = elementOf(id);
    if (!isVisible(element)) throw refuse(element, 'is not visible');
    element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x, y, width, height };
  },
  frameBox: (frame: number) => frameBox(elementOf(frame)),

  focus: (id: number) => focus(fieldOf(elementOf(id)) as HTMLElement),
  optionFor: (id: number, text: string) => optionFor(formerElement(id), text),
  fieldOf: (id: number) => idOf(fieldOf(elementOf(id))),
  prepare(id: number, text: string) {
    const element = elementOf(id);
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) {
      element.scrollIntoView({ block: 'center', behavior: 'instant' });
      widenBefore();
    }
    return prepare(element, text);
  },
  positionOf: (id: number) => positionOf(fieldOf(elementOf(id))),
  outcome: (id: number, text: string) => outcome(formerElement(id), text),
  stillNeedsToggle(id: number, text: string) {
    const field = formerElement(id);
    return field?.isConnected === true && needsToggle(field, text);
  },
  fileInputOf: (id: number) => fileInputOf(elementOf(id)),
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
