// Runs OCR on the screen or a window, and assigns each element to the window or menu that shows it.
import { centerOf, contains, intersection, type Rect } from '../../core/geometry.ts';
import type { SeenElement } from '../../perception/element.ts';
import { moved } from '../../perception/layout/boxes.ts';
import { perceive } from '../../perception/perceive.ts';
import type { DesktopContext, Screenshot } from '../context.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { contentOf, type Layer, type Layers } from './layers.ts';
import { crop } from './pixels.ts';

/** Something recognised on the desktop. Its `rect` is in desktop pixels. */
export interface OcrElement extends SeenElement {
  layer: Layer;
  shot: Screenshot;
}

export interface Recognition {
  ocrElements: OcrElement[];
  withIconModel: boolean;
}

/** What is on the screen, or in a region of it. */
export async function recogniseScreen(
  desktop: DesktopContext,
  layers: Layers,
  region?: Rect,
  icons = false,
): Promise<Recognition> {
  return recognise(desktop, await desktop.capture(region), (rect) => layers.at(centerOf(rect)), icons);
}

/** Which of a window's pixels to read: a part of its content, and open menus. */
export interface Parts {
  content?: Rect;
  popups: Layer[];
}

export function allPartsOf(layers: Layers, window: DesktopWindow): Parts {
  return { content: window.client, popups: layers.popupsOf(window) };
}

/** What a window shows, covered or not, with its program's open menus first. */
export async function recogniseWindow(
  desktop: DesktopContext,
  layers: Layers,
  window: DesktopWindow,
  parts: Parts,
  icons = false,
): Promise<Recognition> {
  const shot = parts.content && crop(await desktop.captureWindow(window), parts.content);
  const content = contentOf(window);
  const [own, ...menus] = await Promise.all([
    shot && recognise(desktop, shot, () => content, icons),
    ...parts.popups.map(({ rect }) => recogniseScreen(desktop, layers, rect, icons)),
  ]);
  const open = parts.popups.flatMap((popup, at) => menus[at]?.ocrElements.filter(({ layer }) => layer === popup) ?? []);
  const over = layers.popupsOf(window);
  const free = own?.ocrElements.filter(({ rect }) => !over.some((popup) => contains(popup.rect, centerOf(rect))));
  return { ocrElements: [...open, ...(free ?? [])], withIconModel: own?.withIconModel ?? false };
}

/** What the screen shows in the place of those parts. No window has to paint for it. */
export async function recogniseInView(
  desktop: DesktopContext,
  layers: Layers,
  { content, popups }: Parts,
): Promise<OcrElement[]> {
  const regions = [content && intersection(content, layers.desktop.rect), ...popups.map(({ rect }) => rect)];
  const recognitions = await Promise.all(regions.map((region) => region && recogniseScreen(desktop, layers, region)));
  return recognitions.flatMap((recognition) => recognition?.ocrElements ?? []);
}

export async function recognise(
  desktop: DesktopContext,
  shot: Screenshot,
  layerAt: (rect: Rect) => Layer,
  icons: boolean,
): Promise<Recognition> {
  const { elements, withIconModel } = await perceive(desktop.app, shot.bitmap, desktop.call, icons);
  const ocrElements = elements.map((element) => {
    const rect = moved(element.rect, shot.rect);
    return {
      ...element,
      rect,
      outline: element.outline && moved(element.outline, shot.rect),
      layer: layerAt(rect),
      shot,
    };
  });
  return { ocrElements, withIconModel };
}

/** The states that follow a recognised element's name in a snapshot. */
export function recognisedStates({ checked, uncertain }: SeenElement): string[] {
  return [...(checked ? [checked === 'mixed' ? 'mixed' : 'checked'] : []), ...(uncertain ? ['uncertain'] : [])];
}
