import { DeskhandError } from '../../core/error.ts';
import { centerOf, contains, type Rect } from '../../core/geometry.ts';
import { clip, quote } from '../../core/text.ts';
import { holdsText, nearestItems } from '../../elements/search.ts';
import { type Match, matchText, type ScreenText } from '../../perception/match.ts';
import { refuseOwn } from '../actions/guards.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { Control } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { type Group, itemsWithin } from './containers.ts';
import { fingerprinter } from './fingerprint.ts';
import { isOwn, Layers } from './layers.ts';
import { type Located, labelOf } from './located.ts';
import { everyEntry, isTarget } from './outline.ts';
import { allPartsOf, type OcrElement, recogniseInView, recogniseScreen, recogniseWindow } from './recognition.ts';
import { DesktopRefs } from './refs.ts';
import { OCR_ROLES } from './snapshot.ts';
import { readTree } from './tree.ts';

const MAX_LISTED = 20;
const MAX_SEARCHES = 3;
/** These are found by their value as well as by their name. */
const SHOW_THEIR_VALUE = new Set(['cell', 'gridcell', 'combobox']);
/** Roles whose name is content, of which some words may be meant. */
const PLAIN_TEXT = new Set(['text', 'paragraph', 'heading', 'img', 'canvas']);

export interface TextQuery {
  text: string;
  hwnd?: number;
  /** Whole words that the target's row, group or window holds. */
  within?: string;
}

interface Candidate extends ScreenText {
  role: string;
  window?: DesktopWindow;
  control?: Control;
  inMenu: boolean;
  /** Makes a ref to that part of it. Called only for what the answer mentions. */
  ref(part: Rect): number;
}

/**
 * Finds the one place where `text` is, in a window or anywhere in view. Accessibility trees come first, being exact and
 * fast. OCR reads the parts that they leave out, and everything if no whole label matched.
 */
export async function searchText(desktop: DesktopContext, query: TextQuery): Promise<Located> {
  let layers = await Layers.of(desktop);
  for (let searches = 1; ; searches++) {
    const search = searchAmong(desktop, layers, query);
    await Promise.allSettled([search]);
    // If a window opened or closed meanwhile, text may have been assigned to the wrong window: search again.
    const now = await Layers.of(desktop);
    if (searches === MAX_SEARCHES || now.equals(layers)) return search;
    layers = now;
  }
}

async function searchAmong(desktop: DesktopContext, layers: Layers, query: TextQuery): Promise<Located> {
  const { text, hwnd } = query;
  const given = hwnd === undefined ? undefined : await desktop.window(hwnd);
  if (given) refuseOwn(desktop, given);
  const windows = given ? [given] : layers.windowsInView.filter((window) => !desktop.isOwn(window));
  const readings = await Promise.all(windows.map((window) => readWindow(desktop, layers, window, given !== undefined)));
  const described = withoutRepeats(readings.flatMap((reading) => reading.described));
  const groups = readings.flatMap((reading) => reading.groups);
  let candidates = [
    ...described,
    ...recognisedCandidates(desktop, withoutRepeats(readings.flatMap(({ recognised }) => recognised)), []),
  ];
  let matches = bestOf(candidates, groups, query);
  if (!matches[0]?.whole) {
    const recognition = await (given
      ? recogniseWindow(desktop, layers, given, allPartsOf(layers, given))
      : recogniseScreen(desktop, layers));
    const ocrElements = recognition.ocrElements.filter(({ layer }) => !isOwn(desktop, layer));
    // A program does not say where in a sentence a word is, so plain text is now taken from the pixels.
    const controls = described.filter(({ role }) => role !== 'text');
    candidates = [...controls, ...recognisedCandidates(desktop, ocrElements, controls)];
    matches = bestOf(candidates, groups, query);
  }

  const [match, ...others] = matches;
  if (!match) throw notFound(query, given, nearestItems(candidates, text));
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
function bestOf(all: Candidate[], groups: Group[], { text, within }: TextQuery): Match<Candidate>[] {
  const matching = () => all.filter((candidate) => matchText([candidate], text).length > 0);
  const candidates = within?.trim() ? itemsWithin(matching(), all, groups, within) : all;
  const menuItems = candidates.filter(({ inMenu }) => inMenu);
  const inMenus = matchText(menuItems, text);
  return inMenus[0]?.whole ? inMenus : matchText(candidates, text);
}

/** A window's named controls, and the text that it does not describe. Unless it is `given`, only what is in view. */
async function readWindow(desktop: DesktopContext, layers: Layers, window: DesktopWindow, given: boolean) {
  const inView = ({ rect }: { rect: Rect }) => given || layers.shows(window, layers.middleOf(rect));
  const { entries, unread, covered } = await readTree(desktop, layers, window);
  const ocrElements = given
    ? (await recogniseWindow(desktop, layers, window, unread)).ocrElements
    : await recogniseInView(desktop, layers, unread);
  const described = everyEntry(entries)
    .filter((entry) => isTarget(entry) && !covered.has(entry.control.id))
    .flatMap((entry): Candidate[] => {
      const { control, role, name } = entry;
      const kind = /^(button|menuitem)/.test(role) ? 'button' : PLAIN_TEXT.has(role) ? undefined : 'control';
      // A tab or a line break separates a label from its shortcut or its description.
      const pieces = control.name.split(/[\t\n]/);
      const ref = () => desktop.app.use(DesktopRefs).forControl(window, entry);
      const inMenu = layers.popupsOf(window).some((popup) => contains(popup.rect, centerOf(control.rect)));
      const texts = [...new Set([name, SHOW_THEIR_VALUE.has(role) ? (control.value ?? '') : ''])].filter(Boolean);
      return texts.map((text) => ({
        inMenu,
        text,
        rect: control.rect,
        kind,
        pieces,
        certain: true,
        role,
        window,
        control,
        ref,
      }));
    });
  const groups: Group[] = [
    { role: 'window', text: window.title, rect: window.window, window },
    ...everyEntry(entries)
      .filter((entry) => !isTarget(entry))
      .map(({ role, name, control }) => ({ role, text: name, rect: control.rect, window })),
  ];
  return { groups, described: described.filter(inView), recognised: ocrElements.filter(inView) };
}

/** A menu is read once for each window of its program. */
function withoutRepeats<T extends ScreenText>(items: T[]): T[] {
  return [...new Map(items.map((each) => [`${each.rect.x},${each.rect.y},${each.text}`, each])).values()];
}

/** The recognised text that is not the label of a control already listed. */
function recognisedCandidates(desktop: DesktopContext, ocrElements: OcrElement[], controls: Candidate[]): Candidate[] {
  const fingerprintOf = fingerprinter(ocrElements);
  const isLabel = ({ text, rect }: OcrElement, control: Candidate) => {
    if (!contains(control.rect, centerOf(rect))) return false;
    // A button's icon may be read as a letter or two, by itself or with the label.
    const withIcon = control.kind === 'button' && (text.length <= 2 || holdsText(text, control.text));
    return withIcon || holdsText(control.text, text);
  };
  return ocrElements
    .filter((each) => each.text !== '' && !controls.some((control) => isLabel(each, control)))
    .map((each) => ({
      ...each,
      // The items of a menu are commands, like buttons.
      kind: each.layer.kind === 'popup' ? 'button' : each.kind,
      inMenu: each.layer.kind === 'popup',
      role: OCR_ROLES[each.kind],
      window: each.layer.window,
      ref: (part) => desktop.app.use(DesktopRefs).forOcrElement(each, fingerprintOf(each), part),
    }));
}

function lineOf({ item, rect }: Omit<Match<Candidate>, 'whole'>): string {
  const { x, y } = centerOf(rect);
  return `${labelOf(item.ref(rect), item.role, item.text)} at ${x},${y}${item.window ? ` in ${nameOf(item.window)}` : ''}`;
}

function ambiguous(text: string, matches: Match<Candidate>[]): DeskhandError {
  const lines = matches.slice(0, MAX_LISTED).map(lineOf);
  const cause = [
    `${quote(clip(text, 120))} is in ${matches.length} places:`,
    ...lines,
    ...(matches.length > MAX_LISTED ? ['…'] : []),
  ];
  return new DeskhandError('ambiguous', cause.join('\n'), 'Pass one of these as ref.');
}

function notFound({ text, within }: TextQuery, window: DesktopWindow | undefined, nearest: Candidate[]): DeskhandError {
  const narrowed = within ? ` within ${quote(clip(within, 120))}` : '';
  const cause = `${quote(clip(text, 120))}${narrowed} was not found ${window ? `in ${nameOf(window)}` : 'on the screen'}.`;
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
