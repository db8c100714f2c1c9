import { DeskhandError } from '../../core/error.ts';
import { centerOf, contains, type Rect } from '../../core/geometry.ts';
import { clip, quote } from '../../core/text.ts';
import { holdsText, nearestItems } from '../../elements/search.ts';
import { type Match, matchText, type ScreenText } from '../../perception/match.ts';
import { refuseOwn } from '../actions/guards.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { Control, DesktopWindow } from '../platform/platform.ts';
import { isOwn, Layers } from './layers.ts';
import { type Located, labelOf } from './located.ts';
import { everyEntry, isTarget } from './outline.ts';
import { DesktopRefs } from './refs.ts';
import { type Sighting, seeInView, seeScreen, seeWindow, wholeOf } from './sighting.ts';
import { SEEN_ROLES } from './snapshot.ts';
import { tracer } from './trace.ts';
import { readTree } from './tree.ts';

const MOST_LISTED = 20;
const MOST_SEARCHES = 3;
/** A person knows these by what they hold, and not by their address or label. */
const SHOW_THEIR_VALUE = new Set(['cell', 'gridcell', 'combobox']);

interface Candidate extends ScreenText {
  role: string;
  window?: DesktopWindow;
  control?: Control;
  inMenu: boolean;
  /** A ref to that part of it, which is made only for what the agent is told of. */
  ref(part: Rect): number;
}

/**
 * The one place where `text` is, in a window or anywhere in view. Programs are asked first, since they know their own
 * labels exactly and at once; pixels are read where they say nothing, and everywhere if no whole label was found.
 */
export async function searchText(desktop: DesktopContext, text: string, hwnd?: number): Promise<Located> {
  let layers = await Layers.of(desktop);
  for (let searches = 1; ; searches++) {
    const search = searchAmong(desktop, layers, text, hwnd);
    await Promise.allSettled([search]);
    // A window that came or went meanwhile has had its text taken for another's.
    const now = await Layers.of(desktop);
    if (searches === MOST_SEARCHES || now.equals(layers)) return search;
    layers = now;
  }
}

async function searchAmong(desktop: DesktopContext, layers: Layers, text: string, hwnd?: number): Promise<Located> {
  const given = hwnd === undefined ? undefined : await desktop.window(hwnd);
  if (given) refuseOwn(desktop, given);
  const windows = given ? [given] : layers.windowsInView.filter((window) => !desktop.isOwn(window));
  const readings = await Promise.all(windows.map((window) => readWindow(desktop, layers, window, given !== undefined)));
  const described = withoutRepeats(readings.flatMap((reading) => reading.described));
  let candidates = [...described, ...seenBeside(desktop, withoutRepeats(readings.flatMap(({ seen }) => seen)), [])];
  let matches = bestOf(candidates, text);
  if (!matches[0]?.whole) {
    const sight = await (given
      ? seeWindow(desktop, layers, given, wholeOf(layers, given))
      : seeScreen(desktop, layers));
    const sightings = sight.sightings.filter(({ layer }) => !isOwn(desktop, layer));
    // A program does not say where in a sentence a word is, so plain text is now taken from the pixels.
    const controls = described.filter(({ role }) => role !== 'text');
    candidates = [...controls, ...seenBeside(desktop, sightings, controls)];
    matches = bestOf(candidates, text);
  }

  const [match, ...others] = matches;
  if (!match) throw notFound(text, given, nearestItems(candidates, text));
  if (others.length > 0) throw ambiguous(text, matches);
  const { role, text: name, window, control, ref } = match.item;
  return {
    point: layers.middleOf(match.rect),
    window,
    control,
    role,
    name,
    label: labelOf(ref(match.rect), role, name),
  };
}

/** An open menu takes every click, so an item of it is the one meant, wherever else the text stands. */
function bestOf(candidates: Candidate[], text: string): Match<Candidate>[] {
  const items = candidates.filter(({ inMenu }) => inMenu);
  const inMenus = matchText(items, text);
  return inMenus[0]?.whole ? inMenus : matchText(candidates, text);
}

/** A window's named controls, and the text that it does not describe. Unless it is `given`, only what is in view. */
async function readWindow(desktop: DesktopContext, layers: Layers, window: DesktopWindow, given: boolean) {
  const inView = ({ rect }: { rect: Rect }) => given || layers.shows(window, layers.middleOf(rect));
  const { entries, unread, covered } = await readTree(desktop, layers, window);
  const sightings = given
    ? (await seeWindow(desktop, layers, window, unread)).sightings
    : await seeInView(desktop, layers, unread);
  const described = everyEntry(entries)
    .filter((entry) => isTarget(entry) && !covered.has(entry.control.id))
    .flatMap((entry): Candidate[] => {
      const { control, role, name } = entry;
      const kind = /^(button|menuitem)/.test(role) ? 'button' : undefined;
      const ref = () => desktop.app.use(DesktopRefs).forControl(window, entry);
      const inMenu = layers.popupsOf(window).some((popup) => contains(popup.rect, centerOf(control.rect)));
      const texts = [...new Set([name, SHOW_THEIR_VALUE.has(role) ? (control.value ?? '') : ''])].filter(Boolean);
      return texts.map((text) => ({
        inMenu,
        text,
        rect: control.rect,
        kind,
        certain: true,
        role,
        window,
        control,
        ref,
      }));
    });
  return { described: described.filter(inView), seen: sightings.filter(inView) };
}

/** A menu is read once for each window of its program. */
function withoutRepeats<T extends ScreenText>(items: T[]): T[] {
  return [...new Map(items.map((each) => [`${each.rect.x},${each.rect.y},${each.text}`, each])).values()];
}

/** The recognised text that is not the label of a control already listed. */
function seenBeside(desktop: DesktopContext, sightings: Sighting[], controls: Candidate[]): Candidate[] {
  const trace = tracer(sightings);
  const isLabel = ({ text, rect }: Sighting, control: Candidate) => {
    if (!contains(control.rect, centerOf(rect))) return false;
    // A button's icon may be read as a letter or two, by itself or with the label.
    const withIcon = control.kind === 'button' && (text.length <= 2 || holdsText(text, control.text));
    return withIcon || holdsText(control.text, text);
  };
  return sightings
    .filter((each) => each.text !== '' && !controls.some((control) => isLabel(each, control)))
    .map((each) => ({
      ...each,
      // The items of a menu are commands, like buttons.
      kind: each.layer.kind === 'popup' ? 'button' : each.kind,
      inMenu: each.layer.kind === 'popup',
      role: SEEN_ROLES[each.kind],
      window: each.layer.window,
      ref: (part) => desktop.app.use(DesktopRefs).forSighting(each, trace(each), part),
    }));
}

function lineOf({ item, rect }: Omit<Match<Candidate>, 'whole'>): string {
  const { x, y } = centerOf(rect);
  return `${labelOf(item.ref(rect), item.role, item.text)} at ${x},${y}${item.window ? ` in ${nameOf(item.window)}` : ''}`;
}

function ambiguous(text: string, matches: Match<Candidate>[]): DeskhandError {
  const lines = matches.slice(0, MOST_LISTED).map(lineOf);
  const cause = [
    `${quote(clip(text, 120))} is in ${matches.length} places:`,
    ...lines,
    ...(matches.length > MOST_LISTED ? ['…'] : []),
  ];
  return new DeskhandError('ambiguous', cause.join('\n'), 'Pass one of these as ref.');
}

function notFound(text: string, window: DesktopWindow | undefined, nearest: Candidate[]): DeskhandError {
  const cause = `${quote(clip(text, 120))} was not found ${window ? `in ${nameOf(window)}` : 'on the screen'}.`;
  if (nearest.length === 0) {
    const remedy = window ? 'desktop_snapshot shows what is there.' : 'With hwnd, a covered window is searched too.';
    return new DeskhandError('not_found', cause, remedy);
  }
  const lines = nearest.map((item) => lineOf({ item, rect: item.rect }));
  return new DeskhandError(
    'not_found',
    [`${cause} Most like it:`, ...lines].join('\n'),
    'Pass one of these as ref if it is the one meant.',
  );
}
