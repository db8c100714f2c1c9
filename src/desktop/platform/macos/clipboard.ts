import { DeskhandError } from '../../../core/error.ts';
import type { Pointer } from '../native/ffi.ts';
import { cf, services } from './api.ts';
import { made, string } from './foundation.ts';

const kPasteboardClipboard = 'com.apple.pasteboard.clipboard';
const ITEM_ID = 1n;

/** Not through pbcopy, which takes text that starts like RTF or PostScript for such a document. */
export function setClipboard(text: string | undefined): void {
  const result: [Pointer | null] = [null];
  check(services.PasteboardCreate(string(kPasteboardClipboard), result));
  const board = made(result[0], 'the clipboard');
  check(services.PasteboardClear(board));
  if (!text) return;
  const encoded = Buffer.from(text);
  const data = made(cf.CFDataCreate(null, encoded, encoded.length), 'memory');
  check(services.PasteboardPutItemFlavor(board, ITEM_ID, string('public.utf8-plain-text'), data, 0));
}

function check(status: number): void {
  if (status !== 0) throw new DeskhandError('failed', `macOS did not let the clipboard be changed (error ${status}).`);
}
