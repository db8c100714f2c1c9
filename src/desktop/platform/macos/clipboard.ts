import { DeskhandError } from '../../../core/error.ts';
import type { Pointer } from '../native/ffi.ts';
import { cf, services } from './api.ts';
import { cfString, ownOrFail } from './foundation.ts';

const kPasteboardClipboard = 'com.apple.pasteboard.clipboard';
const ITEM_ID = 1n;

/** pbcopy is not used: it treats text that starts like RTF or PostScript as a document of that type. */
export function setClipboard(text: string | undefined): void {
  const result: [Pointer | null] = [null];
  check(services.PasteboardCreate(cfString(kPasteboardClipboard), result));
  const board = ownOrFail(result[0], 'the clipboard');
  check(services.PasteboardClear(board));
  if (!text) return;
  const encoded = Buffer.from(text);
  const data = ownOrFail(cf.CFDataCreate(null, encoded, encoded.length), 'memory');
  check(services.PasteboardPutItemFlavor(board, ITEM_ID, cfString('public.utf8-plain-text'), data, 0));
}

function check(status: number): void {
  if (status !== 0) throw new DeskhandError('failed', `macOS did not let the clipboard be changed (error ${status}).`);
}
