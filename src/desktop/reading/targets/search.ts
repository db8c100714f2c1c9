import { DeskhandError } from '../../../core/error.ts';
import { centerOf, contains } from '../../../core/geometry.ts';
import { clip, quote } from '../../../core/text.ts';
import { TextMatcher } from '../../../elements/matching.ts';
import { nearestItems } from '../../../elements/search.ts';
import { unreadableNotice } from '../../../perception/element.ts';
import { matchText } from '../../../perception/match.ts';
import { refuseOwn } from '../../actions/guards.ts';
import { type DesktopContext, nameOf } from '../../context.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import { isOwn, Layers } from '../layers.ts';
import { type Located, labelOf } from '../located.ts';
import { allPartsOf, type OcrElement, recogniseScreen, recogniseWindow } from '../recognition.ts';
import { DesktopRefs } from '../refs.ts';
import { PLAIN_TEXT } from '../roles.ts';
import { type Candidate, readCandidates, recognisedCandidates, withoutRepeats } from './candidates.ts';
import { type Group, itemsWithin } from './containers.ts';
import { fieldsLabelled, takesLabel } from './labels.ts';
import { rectOfText, type WordsMatch, wordsIn } from './words.ts';

const MAX_LISTED = 20;
const MAX_SEARCHES = 3;

export interface TextQuery {
  /** With `role`, an empty one means a control with no name. Unset, such a control comes first. */
  text?: string;
  /** A field's name, or the label beside it. */
  label?: string;
  role?: string;
  /** Whole words that the target's row, group or window holds. */
  within?: string;
  hwnd?: number;
  /** Recognise nothing in a window that has a tree. */
  quick?: boolean;
}

/**
 * Finds the one place that the query names, in a window or anywhere in view. Accessibility trees come first, being
 * exact and fast. OCR reads the parts that they leave out, and everything if they have no match.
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
  const { hwnd, quick } = query;
  const wanted = query.label ?? query.text ?? '';
  const given = hwnd === undefined ? undefined : await desktop.window(hwnd);
  if (given) refuseOwn(desktop, given);
  const windows = given ? [given] : layers.windowsInView.filter((window) => !desktop.isOwn(window));
  const scope = { given: given !== undefined, quick, wanted };
  const readings = await Promise.all(windows.map((window) => readCandidates(desktop, layers, window, scope)));
  const described = withoutRepeats(readings.flatMap((reading) => reading.described));
  const groups = readings.flatMap((reading) => reading.groups);
  let ocrElements: OcrElement[] = withoutRepeats(readings.flatMap(({ recognised }) => recognised));
  let candidates = [...described, ...recognisedCandidates(desktop, ocrElements, [])];
  let matches = bestOf(candidates, groups, query);

  if (!matches[0]?.whole) {
    const exact = await exactWords(desktop, candidates, groups, query, matches);
    if (exact) matches = exact;
    else if (quick && readings.every(({ hasTree }) => hasTree)) matches = [];
    else {
      const recognition = await (given
        ? recogniseWindow(desktop, layers, given, allPartsOf(layers, given))
        : recogniseScreen(desktop, layers));
      ocrElements = recognition.ocrElements.filter(({ layer }) => !isOwn(desktop, layer));
      // The program has not said where in a sentence a word is, so plain text is now taken from the pixels.
      const controls = described.filter(({ role }) => !PLAIN_TEXT.has(role));
      candidates = [...controls, ...recognisedCandidates(desktop, ocrElements, controls)];
      matches = bestOf(candidates, groups, query);
    }
  }

  const [match, ...others] = matches;
  if (!match) throw notFound(query, given, candidates, unreadableNotice(ocrElements));
  if (others.length > 0) throw ambiguous(wanted, matches);
  const { role, window, control } = match.item;
  const rect = match.whole && window && control ? await rectOfText(desktop, window, control) : match.rect;
  const ref = refTo(match, wanted);
  const locator = desktop.app.use(DesktopRefs).locatorOf(ref);
  const name =
    query.label !== undefined && !control ? locator.name : match.whole || !control ? match.item.text : wanted;
  const password = control?.states.includes('password');
  return {
    point: layers.middleOf(rect),
    rect,
    window,
    control,
    ref,
    locator,
    role,
    name,
    password,
    label: labelOf(ref, role, name),
  };
}

/** The words' places as the programs tell them, with those recognised where they tell nothing; undefined if none. */
async function exactWords(
  desktop: DesktopContext,
  candidates: Candidate[],
  groups: Group[],
  query: TextQuery,
  matches: WordsMatch[],
): Promise<WordsMatch[] | undefined> {
  const { text, label } = query;
  if (!text || label !== undefined) return undefined;
  const matcher = new TextMatcher(text);
  if (
    candidates.some(
      (each) =>
        each.certain && each.kind && !each.holdsOthers && matcher.isNearMiss({ text: each.text, isControl: true }),
    )
  )
    return undefined;
  const texts = candidates.filter((each) => !each.isValue && !inStatusBar(each, groups));
  const told = await wordsIn(desktop, texts, text);
  if (!told?.length) return undefined;
  const all = narrowed([...told, ...matches.filter(({ item }) => !item.control)], candidates, groups, query);
  return all.length > 0 ? all : undefined;
}

function bestOf(all: Candidate[], groups: Group[], query: TextQuery): WordsMatch[] {
  const { text = '', label, role } = query;
  const labelled = (name: string) =>
    fieldsLabelled(all, groups, name, (matches) => narrowed(matches, all, groups, query));
  if (label !== undefined) return labelled(label);
  if (text === '' && role !== undefined) {
    const ofRole = all
      .filter((item) => !(item.isValue && item.control))
      .map((item) => ({ item, rect: item.rect, whole: true }));
    const matches = narrowed(ofRole, all, groups, query);
    const unnamed = matches.filter(({ item }) => item.text === '');
    return unnamed.length > 0 || query.text === '' ? unnamed : matches;
  }
  const targets = all.filter(({ holdsOthers }) => role !== undefined || !holdsOthers);
  const matching = () => targets.flatMap((candidate) => matchText([candidate], text).slice(0, 1));
  const candidates =
    role !== undefined || query.within?.trim()
      ? narrowed(matching(), all, groups, query).map(({ item }) => item)
      : targets;
  // An open menu takes every click, so an item of it is the one meant, wherever else the text stands.
  const inMenus = matchText(
    candidates.filter(({ inMenu }) => inMenu),
    text,
  );
  if (inMenus[0]?.whole) return inMenus;
  // A status bar repeats the names of things, such as the selected file's.
  const outside = matchText(
    candidates.filter((each) => !inStatusBar(each, groups)),
    text,
  );
  const matches = outside[0]?.whole ? outside : [...matchText(candidates, text).filter(({ whole }) => whole)];
  if (matches.length > 0) return matches;
  const fields = role !== undefined && takesLabel(role) ? labelled(text) : [];
  return fields.length > 0 ? fields : outside;
}

/** The matches that have the query's role, and lie within its text. */
function narrowed(matches: WordsMatch[], all: Candidate[], groups: Group[], { role, within }: TextQuery): WordsMatch[] {
  const ofRole = matches.filter(({ item }) => role === undefined || item.role === role.trim().toLowerCase());
  // Recognition cannot always tell a button from text.
  const likely =
    ofRole.length > 0
      ? ofRole
      : matches.filter(
          ({ item }) =>
            !item.control &&
            item.text !== '' &&
            /^(text|button)$/.test(item.role) &&
            /^(text|button|menuitem|tab)$/.test(role ?? ''),
        );
  if (!within?.trim()) return likely;
  const texts = all.filter(({ holdsOthers }) => !holdsOthers);
  const targets = likely.map(({ item }) => item);
  const inside = new Set(itemsWithin(targets, [...new Set([...texts, ...targets])], groups, within));
  return likely.filter(({ item }) => inside.has(item));
}

function inStatusBar({ rect, window, inMenu }: Candidate, groups: Group[]): boolean {
  return (
    !inMenu &&
    groups.some(
      (each) => each.role === 'status' && each.window?.hwnd === window?.hwnd && contains(each.rect, centerOf(rect)),
    )
  );
}

function refTo({ item, rect, whole, span }: WordsMatch, text: string): number {
  return item.ref(rect, whole ? undefined : { text, span });
}

/** A line names its window only if the line before it has another. */
function linesOf(matches: WordsMatch[], wanted: string): string[] {
  return matches.map((match, at) => {
    const { role, text, window, control } = match.item;
    const { x, y } = centerOf(match.rect);
    const name = (match.span && control?.value?.slice(match.span.from).split('\n', 1)[0]) || text;
    const where = window && window.hwnd !== matches[at - 1]?.item.window?.hwnd ? ` in ${nameOf(window)}` : '';
    return `${labelOf(refTo(match, wanted), role, name)} at ${x},${y}${where}`;
  });
}

function ambiguous(text: string, matches: WordsMatch[]): DeskhandError {
  const cause = [
    `${quote(clip(text, 120))} is in ${matches.length} places:`,
    ...linesOf(matches.slice(0, MAX_LISTED), text),
    ...(matches.length > MAX_LISTED ? ['…'] : []),
  ];
  return new DeskhandError('ambiguous', cause.join('\n'), 'Pass one of these as ref.');
}

function notFound(
  { text = '', label, role, within }: TextQuery,
  window: DesktopWindow | undefined,
  candidates: Candidate[],
  unreadable: string | undefined,
): DeskhandError {
  const what = `${label === undefined ? '' : 'A field labelled '}${quote(clip(label ?? text, 120))}`;
  const narrowing = `${role ? ` with the role ${quote(clip(role, 40))}` : ''}${within ? ` within ${quote(clip(within, 120))}` : ''}`;
  const cause = `${what}${narrowing} was not found ${window ? `in ${nameOf(window)}` : 'on the screen'}.${unreadable ? ` ${unreadable}` : ''}`;
  const nearest = nearestItems(
    candidates.filter((each) => each.text !== '' && !each.holdsOthers),
    label ?? text,
  );
  if (nearest.length === 0) {
    const remedy = window ? 'desktop_snapshot shows what is there.' : 'With hwnd, a covered window is searched too.';
    return new DeskhandError('not_found', cause, remedy);
  }
  const lines = linesOf(
    nearest.map((item) => ({ item, rect: item.rect, whole: true })),
    text,
  );
  return new DeskhandError(
    'not_found',
    [`${cause} Most like it:`, ...lines].join('\n'),
    'Pass one of these as ref if it is the one meant.',
  );
}
