import { DeskhandError } from '../../call/error.ts';
import { holdsText, type Labelled, type Match, matchText, nearestItems } from '../../perception/match.ts';
import { centerOf, contains, type Rect } from '../../pictures/bitmap.ts';
import { clip, quote } from '../../snapshot/line.ts';
import type { Control, DesktopWindow } from '../backend.ts';
import { nameOf, type Turn } from '../turn.ts';
import { isOwn, Layers } from './layers.ts';
import { type Located, labelOf } from './located.ts';
import { everyEntry, isTarget } from './outline.ts';
import { DesktopRefs } from './refs.ts';
import { type Sighting, seeScreen, seeWindow } from './sighting.ts';
import { SEEN_ROLES } from './snapshot.ts';
import { tracer } from './trace.ts';
import { readTree } from './tree.ts';

const MOST_LISTED = 20;

interface Candidate extends Labelled {
  role: string;
  window?: DesktopWindow;
  control?: Control;
  /** A ref to that part of it, which is made only for what the agent is told of. */
  ref(part: Rect): number;
}

/**
 * The one place where `text` is, in a window or anywhere in view. Programs are asked first, since they know their own
 * labels exactly and at once; pixels are read where they say nothing, and everywhere if no whole label was found.
 */
export async function searchText(turn: Turn, text: string, hwnd?: number): Promise<Located> {
  const layers = await Layers.of(turn);
  const given = hwnd === undefined ? undefined : await turn.window(hwnd);
  const windows = given ? [given] : layers.windowsInView.filter((window) => !turn.isOwn(window));
  const inView = (rect: Rect, window: DesktopWindow) => {
    const front = layers.at(centerOf(rect));
    return given !== undefined || front.window?.hwnd === window.hwnd || layers.popupsOf(window).includes(front);
  };

  const trees = await Promise.all(windows.map((window) => describedIn(turn, layers, window)));
  const described = trees.flatMap(({ window, candidates }) => candidates.filter(({ rect }) => inView(rect, window)));
  const among = (sightings: Sighting[]) => [...described, ...seenBeside(turn, sightings, described)];
  const drawn = await Promise.all(
    trees.map(async ({ window, unread: part }) => {
      const { sightings = [] } = part ? await seeWindow(turn, layers, window, { part }) : {};
      return sightings.filter(({ rect }) => inView(rect, window));
    }),
  );
  let candidates = among(withoutRepeats(drawn.flat()));
  let matches = matchText(candidates, text);
  if (!matches[0]?.whole) {
    const { sightings } = await (given ? seeWindow(turn, layers, given) : seeScreen(turn, layers));
    const wider = among(sightings.filter(({ layer }) => given || !isOwn(turn, layer)));
    // A program does not say where in a sentence a word is.
    candidates = wider.filter(({ certain, role }) => !certain || role !== 'text');
    matches = matchText(candidates, text);
  }

  const [match, ...others] = matches;
  if (!match) throw notFound(text, given, nearestItems(candidates, text));
  if (others.length > 0) throw ambiguous(text, matches);
  const { role, window, control, ref } = match.item;
  return { point: centerOf(match.rect), window, control, label: labelOf(ref(match.rect), role, match.item.text) };
}

async function describedIn(turn: Turn, layers: Layers, window: DesktopWindow) {
  const { entries, unread } = window.visible ? await readTree(turn, window) : { entries: [], unread: window.client };
  const candidates = everyEntry(entries)
    .filter((entry) => isTarget(entry) && entry.name !== '')
    .map((entry): Candidate => {
      const { control, role, name } = entry;
      const kind = /^(button|menuitem)/.test(role) ? 'button' : undefined;
      const ref = () => turn.app.use(DesktopRefs).forControl(window, entry);
      return { text: name, rect: control.rect, kind, certain: true, role, window, control, ref };
    });
  return { window, unread, candidates: withoutCovered(candidates, entries.length > 0 ? layers.popupsOf(window) : []) };
}

/** What an open menu hides is not what is meant, unless it is an item of that menu. */
function withoutCovered(candidates: Candidate[], popups: { rect: Rect }[]): Candidate[] {
  const hidden = ({ rect, role }: Candidate) =>
    !/^(menuitem|option|listitem|cell)/.test(role) && popups.some((popup) => contains(popup.rect, centerOf(rect)));
  return candidates.filter((candidate) => !hidden(candidate));
}

/** A menu is read once for each window of its program. */
function withoutRepeats(sightings: Sighting[]): Sighting[] {
  return [...new Map(sightings.map((each) => [`${each.rect.x},${each.rect.y},${each.text}`, each])).values()];
}

/** The recognised text that is not the label of a control already listed. */
function seenBeside(turn: Turn, sightings: Sighting[], described: Candidate[]): Candidate[] {
  const trace = tracer(sightings);
  const controls = described.filter(({ role }) => role !== 'text');
  const isLabel = ({ text, rect }: Sighting) =>
    controls.some(
      (each) =>
        contains(each.rect, centerOf(rect)) &&
        (each.kind === 'button'
          ? holdsText(text, each.text) || holdsText(each.text, text)
          : holdsText(each.text, text)),
    );
  return sightings
    .filter((each) => each.text !== '' && !isLabel(each))
    .map((each) => ({
      ...each,
      role: SEEN_ROLES[each.kind],
      window: each.layer.window,
      ref: (part) => turn.app.use(DesktopRefs).forSighting(each, trace(each), part),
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
  if (nearest.length === 0) return new DeskhandError('not_found', cause, 'desktop_snapshot shows what is there.');
  const lines = nearest.map((item) => lineOf({ item, rect: item.rect }));
  return new DeskhandError(
    'not_found',
    [`${cause} Most like it:`, ...lines].join('\n'),
    'Pass one of these as ref if it is the one meant.',
  );
}
