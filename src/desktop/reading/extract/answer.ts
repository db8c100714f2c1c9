// desktop_extract's answer: the reading, or with `path` the size and start of the file that it went to.
import type { Answer } from '../../../core/call.ts';
import { formatOfPath, openOutput, saveTable, saveText } from '../../../steps/output.ts';
import type { DesktopContext } from '../../context.ts';
import type { DesktopWindow } from '../../platform/platform.ts';
import { locate } from '../locate.ts';
import { windowToRead } from '../window.ts';
import { type ExtractRequest, extract, renderContent } from './extract.ts';

/** A table of this size is read whole, so that an answer that is cut can say of how much. */
const MIN_CHARS_READ = 50_000;

interface ExtractArgs extends Omit<ExtractRequest, 'maxChars'> {
  hwnd?: number;
  path?: string;
  overwrite?: boolean;
  offset?: number;
  max_chars: number;
}

export async function windowToExtract(desktop: DesktopContext, { ref, hwnd }: ExtractArgs): Promise<DesktopWindow> {
  const window = ref === undefined ? undefined : (await locate(desktop, { ref, hwnd })).window;
  return window ?? windowToRead(desktop, hwnd);
}

export async function answerExtract(desktop: DesktopContext, args: ExtractArgs): Promise<Answer> {
  const { app, call } = desktop;
  const { path, overwrite, offset = 0, max_chars } = args;
  const format = args.format ?? formatOfPath(path);
  const file = path === undefined ? undefined : await openOutput(app.files, path, overwrite, format);
  const window = await windowToExtract(desktop, args);
  const extraction = await extract(desktop, window, {
    ...args,
    format,
    maxChars: file ? Infinity : Math.max(MIN_CHARS_READ, offset + max_chars),
  });
  const { content, notes, partial } = extraction;
  call.notices.push(...notes, ...(partial ? [partial] : []));
  if (!file) {
    const text = renderContent(extraction, format);
    return text ? { text, verbatim: true } : { text: 'It is empty.' };
  }
  if (typeof content !== 'string') return { text: await saveTable(file, content, format ?? 'text', app.secrets) };
  return { text: await saveText(file, renderContent(extraction, format), app.secrets) };
}
