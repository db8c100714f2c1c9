import type { App } from '../../app/app.ts';
import type { Call } from '../../core/call.ts';
import { centerOf, type Rect } from '../../core/geometry.ts';
import { readPicture } from '../../core/pictures/decode.ts';
import { holdsText } from '../../elements/search.ts';
import { type SeenElement, unreadableNotice } from '../../perception/element.ts';
import { modelsFolder } from '../../perception/model-files.ts';
import { perceive } from '../../perception/perceive.ts';
import type { DesktopContext } from '../context.ts';
import { fingerprinter } from './fingerprint.ts';
import { isOwn, Layers } from './layers.ts';
import { allPartsOf, recogniseScreen, recogniseWindow } from './recognition.ts';
import { DesktopRefs } from './refs.ts';

/** What a picture file shows, in its own pixels. */
export async function elementsOfFile(app: App, call: Call, path: string, find?: string) {
  const bitmap = await call.deadline.race(readPicture(await app.files.readable(path)));
  const { elements, withIconModel } = await perceive(app, bitmap, call, true);
  const listed = matching(call, elements, find).map((element) => listing(app.use(DesktopRefs).forFile(), element));
  return report(app, listed, withIconModel, 'image');
}

/** What the screen, a region or a window shows, in desktop pixels. */
export async function elementsOnDesktop(
  desktop: DesktopContext,
  { region, hwnd, find }: { region?: Rect; hwnd?: number; find?: string },
) {
  const layers = await Layers.of(desktop);
  const window = hwnd === undefined ? undefined : await desktop.window(hwnd);
  const { ocrElements, withIconModel } = await (window
    ? recogniseWindow(desktop, layers, window, allPartsOf(layers, window), true)
    : recogniseScreen(desktop, layers, region, true));
  const searched =
    find === undefined || window ? ocrElements : ocrElements.filter(({ layer }) => !isOwn(desktop, layer));
  const fingerprintOf = fingerprinter(ocrElements);
  const listed = matching(desktop.call, searched, find).map((each) =>
    listing(desktop.app.use(DesktopRefs).forOcrElement(each, fingerprintOf(each)), each),
  );
  return report(desktop.app, listed, withIconModel, 'desktop');
}

function matching<T extends SeenElement>(call: Call, elements: T[], find: string | undefined): T[] {
  if (find === undefined) return elements;
  const found = elements.filter(({ text }) => holdsText(text, find));
  const notice = found.length === 0 && unreadableNotice(elements);
  if (notice) call.notices.push(notice);
  return found;
}

function listing(id: number, { kind, text, rect, confidence, source, checked, uncertain }: SeenElement) {
  const { x, y, width: w, height: h } = rect;
  return {
    id,
    kind,
    text,
    rect: { x, y, w, h },
    center: centerOf(rect),
    checked,
    confidence: Math.floor(100 * confidence) / 100,
    uncertain,
    source,
  };
}

function report(app: App, elements: ReturnType<typeof listing>[], withIconModel: boolean, space: 'image' | 'desktop') {
  return {
    elements,
    count: elements.length,
    ocr_count: elements.filter(({ text }) => text !== '').length,
    yolo_count: elements.filter(({ source }) => source === 'yolo' || source === 'both').length,
    yolo_available: withIconModel,
    models_dir: modelsFolder(app.settings),
    coordinate_space: space,
  };
}
