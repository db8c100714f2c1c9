import type { Answer } from '../../core/call.ts';
import { nameOf } from '../context.ts';
import type { ActionResult } from './result.ts';

export function answerFor(result: ActionResult): Answer {
  switch (result.action) {
    case 'setBounds':
      return { json: { hwnd: result.window.hwnd, ...result.window.window } };
    case 'setClipboard': {
      const { characters } = result;
      return { text: `The clipboard ${characters === undefined ? 'is empty' : `holds ${characters} characters`}.` };
    }
    case 'screenshot': {
      const { window, output, scale } = result;
      const text = `${window ? `Window ${nameOf(window)}` : 'Screen'}, ${scale}`;
      return 'path' in output ? { text: `Saved ${output.path}\n${text}` } : { text, picture: output.picture };
    }
  }
}

/** The lines that follow the answer. */
export function noticesFor(result: ActionResult): string[] {
  if (result.action !== 'setBounds') return [];
  const [reached, requested] = [result.window.window, result.requested];
  const missed = (['x', 'y', 'width', 'height'] as const)
    .filter((side) => (requested[side] ?? reached[side]) !== reached[side])
    .map((side) => `${side} is ${reached[side]}, not ${requested[side]}`);
  return missed.length > 0 ? [`The program or the system limits this window: ${missed.join(' and ')}.`] : [];
}
