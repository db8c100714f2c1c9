import { DeskhandError } from '../../core/error.ts';
import { centerOf, contains, type Rect } from '../../core/geometry.ts';
import { TextMatcher } from '../../elements/matching.ts';
import { type DesktopContext, nameOf } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { findAgain, findUnchanged } from './fingerprint.ts';
import { contentOf, type Layer, Layers } from './layers.ts';
import { type Located, labelOf } from './located.ts';
import { crop } from './pixels.ts';
import { recognise } from './recognition.ts';
import { type ControlRefTarget, DesktopRefs, type OcrRefTarget, READ_AGAIN } from './refs.ts';
import { hasPlace } from './targets/candidates.ts';
import { searchText, type TextQuery } from './targets/search.ts';
import { exactTextOf, rectOfText, rectOfWords } from './targets/words.ts';
import { findControl, readTree } from './tree.ts';

type Place = Pick<Located, 'point' | 'rect' | 'window' | 'control'>;

/** Finds what `ref`, or else `text` or `label`, means now. It only reads: nothing is raised, focused or clicked. */
export async function locate(
  desktop: DesktopContext,
  { ref, ...query }: { ref?: string } & TextQuery,
): Promise<Located> {
  if (ref === undefined) return searchText(desktop, query);
  const { hwnd } = query;
  const referent = desktop.app.use(DesktopRefs).referent(ref);
  if (referent.of === 'file') {
    const cause = `@${referent.ref} was read from a picture file, so it is nowhere on the desktop.`;
    throw new DeskhandError('not_actionable', cause, 'Call desktop_perceive without path.');
  }
  const { locator } = referent;
  const { role } = locator;
  const name = referent.of === 'control' ? locator.name : referent.fingerprint.text;
  const label = labelOf(referent.ref, role, name);
  if (hwnd !== undefined && referent.hwnd !== undefined && hwnd !== referent.hwnd) {
    throw new DeskhandError(
      'bad_argument',
      `${label} is in the window with hwnd ${referent.hwnd}, not ${hwnd}.`,
      'Leave hwnd out.',
    );
  }
  const layers = await Layers.of(desktop);
  const place = await (referent.of === 'control'
    ? locateControl(desktop, layers, referent, label)
    : locateRecognised(desktop, layers, referent, label));
  const password = place.control?.states.includes('password');
  if (!(await isUnderMenu(desktop, layers, place)))
    return { ...place, ref: referent.ref, locator, label, role, name, password };
  throw new DeskhandError(
    'not_actionable',
    `${label} lies under an open menu.`,
    'Close the menu first, as with Escape.',
  );
}

/** An open menu would take the click, even if the window were raised. */
async function isUnderMenu(
  desktop: DesktopContext,
  layers: Layers,
  { point, window, control }: Place,
): Promise<boolean> {
  if (!window) return false;
  const isInPopup = layers.popupsOf(window).some(({ rect }) => contains(rect, point));
  if (!isInPopup && !(control && desktop.platform.windows.hidesPopups)) return false;
  return !control || (await readTree(desktop, layers, window)).covered.has(control.id);
}

async function locateControl(
  desktop: DesktopContext,
  layers: Layers,
  referent: ControlRefTarget,
  label: string,
): Promise<Place> {
  const window = await windowOf(desktop, referent, label);
  const control = await findControl(desktop, window, referent.id);
  if (!control) throw stale(`${label} is gone, or no longer showing.`);
  if (referent.requiredName !== undefined && desktop.app.secrets.redact(control.name) !== referent.requiredName) {
    throw stale(`${label} has given its place to another.`);
  }
  if (!hasPlace(control))
    throw new DeskhandError('not_actionable', `The program does not tell where ${label} is.`, 'Name it by its text.');
  const { text, span } = referent.words ?? {};
  const stillThere = text && span && new TextMatcher(text).isWhole(exactTextOf(control).slice(span.from, span.to));
  const rect = span
    ? stillThere && (await rectOfWords(desktop, window, control, span))
    : await rectOfText(desktop, window, control);
  if (!rect || !contains(control.rect, centerOf(rect))) throw stale(`${label} has moved, or is no longer showing.`);
  return { point: layers.middleOf(rect), rect, window, control };
}

async function locateRecognised(
  desktop: DesktopContext,
  layers: Layers,
  referent: OcrRefTarget,
  label: string,
): Promise<Place> {
  const window = referent.hwnd === undefined ? undefined : await windowOf(desktop, referent, label);
  const rect = await (window && referent.layer === 'content'
    ? findInWindow(desktop, referent, window)
    : findOnScreen(desktop, layers, referent));
  if (!rect) throw stale(`${label} is gone, or can no longer be told from others like it.`);
  const { x, y } = centerOf(rect);
  const { offset } = referent;
  // Words within a line have no box of their own.
  return { point: offset.x === 0 ? layers.middleOf(rect) : { x: x + offset.x, y: y + offset.y }, rect, window };
}

async function findInWindow(
  desktop: DesktopContext,
  { fingerprint }: OcrRefTarget,
  window: DesktopWindow,
): Promise<Rect | undefined> {
  const shot = crop(await desktop.captureWindow(window), window.client);
  if (!shot) return undefined;
  const layer = contentOf(window);
  const icons = fingerprint.source === 'yolo';
  return (
    findUnchanged(fingerprint, shot, layer) ??
    findAgain(fingerprint, (await recognise(desktop, shot, () => layer, icons)).ocrElements)?.rect
  );
}

/** Menus, title bars and the bare desktop have no picture of their own, so they must be in view. */
async function findOnScreen(
  desktop: DesktopContext,
  layers: Layers,
  referent: OcrRefTarget,
): Promise<Rect | undefined> {
  const { fingerprint, layer: kind, hwnd, processId } = referent;
  const isOwnLayer = (layer: Layer) =>
    layer.kind === kind && layer.window?.hwnd === hwnd && layer.processId === processId;
  const own = layers.all.filter(isOwnLayer);
  if (own.length === 0) return undefined;
  const shot = await desktop.capture();
  const layerAt = (rect: Rect) => layers.at(centerOf(rect));
  for (const layer of own) {
    const rect = findUnchanged(fingerprint, shot, layer);
    if (rect && layerAt(rect) === layer) return rect;
  }
  const parts = own.map(({ rect }) => crop(shot, rect)).filter((part) => part !== undefined);
  const recognitions = await Promise.all(
    parts.map((part) => recognise(desktop, part, layerAt, fingerprint.source === 'yolo')),
  );
  const ocrElements = recognitions.flatMap((recognition) =>
    recognition.ocrElements.filter(({ layer }) => isOwnLayer(layer)),
  );
  // The same word in another menu is another command.
  return findAgain({ ...fingerprint, alone: fingerprint.alone && kind !== 'popup' }, ocrElements)?.rect;
}

async function windowOf(
  desktop: DesktopContext,
  { hwnd, processId }: ControlRefTarget | OcrRefTarget,
  label: string,
): Promise<DesktopWindow> {
  const window = (await desktop.windows()).find((each) => each.hwnd === hwnd && each.processId === processId);
  if (!window) throw stale(`The window of ${label} has closed.`);
  if (window.visible) return window;
  const cause = `${label} is in ${nameOf(window)}, which is not showing.`;
  throw new DeskhandError('not_actionable', cause, 'Call desktop_window_activate first.');
}

function stale(cause: string): DeskhandError {
  return new DeskhandError('stale_ref', cause, READ_AGAIN);
}
