// The text that a canvas or a picture shows, by recognition.
import type { App } from '../../app/app.ts';
import type { Call } from '../../core/call.ts';
import type { Bitmap } from '../../core/pictures/bitmap.ts';
import { decodePicture } from '../../core/pictures/decode.ts';
import { sharp } from '../../core/pictures/sharp.ts';
import { type Grid, gridOfBoxes, groupIntoRows } from '../../elements/table.ts';
import type { SeenElement } from '../../perception/element.ts';
import { Reader } from '../../perception/reader.ts';
import type { ElementHandle } from '../documents/documents.ts';
import type { Tab } from '../tabs/tab.ts';
import type { Scan } from './pdf/protocol.ts';
import { capturePng } from './screenshot.ts';

/** A page of this height has about 170 pixels to the inch, which is enough for small print. */
const SCAN_PX = 2000;

function markedText(element: SeenElement): string {
  if (element.kind === 'unreadable') return '[unreadable]';
  if (element.kind === 'checkbox' || element.kind === 'radio')
    return `[${element.checked ? 'x' : ' '}] ${element.text}`.trim();
  return element.uncertain && element.text ? `${element.text} [uncertain]` : element.text;
}

export async function recognise(tab: Tab, element: ElementHandle, call: Call) {
  return read(tab.app, await decodePicture(await capturePng(tab, element, call)), call);
}

export async function recogniseScan(app: App, { grey, width, height, isFlipped, degrees }: Scan, call: Call) {
  const upright = sharp()(grey, { raw: { width, height, channels: 1 } })
    .resize(SCAN_PX, SCAN_PX, { fit: 'inside', withoutEnlargement: true })
    .flip(isFlipped)
    .rotate(degrees);
  const { data, info } = await upright.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return (await read(app, { data, width: info.width, height: info.height }, call)).text;
}

async function read(app: App, bitmap: Bitmap, call: Call): Promise<{ text: string; grid: Grid }> {
  const seen = await app.use(Reader).read(bitmap, call.deadline);
  const pieces = seen.map((each) => ({ rect: each.rect, text: markedText(each) })).filter(({ text }) => text);
  const lines = groupIntoRows(pieces).map((row) => row.map(({ text }) => text).join(' '));
  return { text: lines.join('\n'), grid: gridOfBoxes(pieces) };
}
