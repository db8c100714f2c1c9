import type { DesktopContext } from '../context.ts';
import type { Control } from '../platform/accessibility.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import { contentOf } from './layers.ts';
import { crop } from './pixels.ts';
import { recognise } from './recognition.ts';

/** The controls, with the values that their program only draws read by recognition and marked so. */
export async function withDrawnValues(
  desktop: DesktopContext,
  window: DesktopWindow,
  controls: Control[],
): Promise<Control[]> {
  if (!controls.some(({ valueDrawn }) => valueDrawn)) return controls;
  const shot = await desktop.captureWindow(window);
  const read = async (control: Control): Promise<Control> => {
    const { rect, states } = control;
    // The arrow takes up about a square at the end.
    const part = control.valueDrawn && crop(shot, { ...rect, width: rect.width - Math.round(rect.height * 0.8) });
    if (!part) return control;
    const { ocrElements } = await recognise(desktop, part, () => contentOf(window), false);
    const texts = ocrElements.filter(({ text }) => text !== '').sort((a, b) => a.rect.x - b.rect.x);
    if (texts.length === 0) return control;
    const value = desktop.app.secrets.redact(texts.map(({ text }) => text).join(' '));
    const mark = texts.some(({ uncertain }) => uncertain) ? 'uncertain' : 'recognised';
    return { ...control, value, states: [...states, mark] };
  };
  return Promise.all(controls.map(read));
}
