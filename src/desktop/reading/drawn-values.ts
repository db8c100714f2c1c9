import type { Rect } from '../../core/geometry.ts';
import type { DesktopContext, Screenshot } from '../context.ts';
import type { Control } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { contentOf } from './layers.ts';
import { crop } from './pixels.ts';
import { recognise } from './recognition.ts';

export interface Drawn {
  text: string;
  mark: 'recognised' | 'uncertain';
}

/** The controls, with the values that their program only draws read by recognition and marked so. */
export async function withDrawnValues(
  desktop: DesktopContext,
  window: DesktopWindow,
  controls: Control[],
): Promise<Control[]> {
  if (!controls.some(({ valueDrawn }) => valueDrawn)) return controls;
  const shot = await desktop.captureIfAllowed(window);
  if (!shot) return controls;
  const read = async (control: Control): Promise<Control> => {
    const { rect, states } = control;
    // The arrow takes up about a square at the end.
    const box = { ...rect, width: rect.width - Math.round(rect.height * 0.8) };
    const drawn = control.valueDrawn && (await drawnIn(desktop, window, shot, box));
    return drawn ? { ...control, value: drawn.text, states: [...states, drawn.mark] } : control;
  };
  return Promise.all(controls.map(read));
}

/** The line of text in that part of a window's picture. */
export async function drawnIn(
  desktop: DesktopContext,
  window: DesktopWindow,
  shot: Screenshot,
  rect: Rect,
): Promise<Drawn | undefined> {
  const part = crop(shot, rect);
  if (!part) return undefined;
  const { ocrElements } = await recognise(desktop, part, () => contentOf(window), false);
  const texts = ocrElements.filter(({ text }) => text !== '').sort((a, b) => a.rect.x - b.rect.x);
  if (texts.length === 0) return undefined;
  const text = desktop.app.secrets.redact(texts.map(({ text }) => text).join(' '));
  return { text, mark: texts.some(({ uncertain }) => uncertain) ? 'uncertain' : 'recognised' };
}
