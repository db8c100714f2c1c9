import type { DesktopContext } from '../context.ts';
import { requireCapability } from '../platform/capability.ts';
import type { ClipboardResult } from './result.ts';

/** Undefined empties the clipboard. */
export async function setClipboard({ platform, call }: DesktopContext, text?: string): Promise<ClipboardResult> {
  call.recordTarget('the clipboard');
  requireCapability(platform.input.capabilities.clipboard);
  await platform.input.setClipboard(text);
  return { action: 'setClipboard', characters: text === undefined ? undefined : [...text].length };
}
