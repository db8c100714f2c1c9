// The text that a canvas or a picture shows, by recognition.
import type { Call } from '../../core/call.ts';
import { decodePicture } from '../../core/pictures/decode.ts';
import { type Grid, gridOfBoxes, groupIntoRows } from '../../elements/table.ts';
import type { SeenElement } from '../../perception/element.ts';
import { Reader } from '../../perception/reader.ts';
import type { ElementHandle } from '../documents/documents.ts';
import type { Tab } from '../tabs/tab.ts';
import { capturePng } from './screenshot.ts';

function markedText(element: SeenElement): string {
  if (element.kind === 'unreadable') return '[unreadable]';
  if (element.kind === 'checkbox' || element.kind === 'radio')
    return `[${element.checked ? 'x' : ' '}] ${element.text}`.trim();
  return element.uncertain && element.text ? `${element.text} [uncertain]` : element.text;
}

export async function recognise(tab: Tab, element: ElementHandle, call: Call): Promise<{ text: string; grid: Grid }> {
  const bitmap = await decodePicture(await capturePng(tab, element, call));
  const seen = await tab.app.use(Reader).read(bitmap, call.deadline);
  const pieces = seen.map((each) => ({ rect: each.rect, text: markedText(each) })).filter(({ text }) => text);
  const lines = groupIntoRows(pieces).map((row) => row.map(({ text }) => text).join(' '));
  return { text: lines.join('\n'), grid: gridOfBoxes(pieces) };
}
