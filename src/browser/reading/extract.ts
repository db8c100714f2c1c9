import type { Call } from '../../core/call.ts';
import type { PageDocument } from '../documents/document.ts';
import { acrossNavigations, childDocument, tryInDocument } from '../documents/frames.ts';
import type { Tab } from '../tabs/tab.ts';
import { scopeOf } from '../targets.ts';
import { noteUnreadable } from './snapshot.ts';

/** Read this many characters more than requested, so that the total length of most pages can be reported. */
const LOOK_AHEAD = 100_000;

/** The Markdown of the page, or of what `selector` matches. If `partial`, it is longer than `chars` but incomplete. */
export async function extract(tab: Tab, selector: string | undefined, chars: number, call: Call) {
  const documents = tab.documents;
  const maxChars = chars + LOOK_AHEAD;

  async function read(document: PageDocument, within?: number[]): Promise<string> {
    const blocks = await document.call('markdown', within, maxChars);
    const texts = blocks.map(async (block) => {
      if (typeof block === 'string') return block;
      const child = await childDocument(documents, document, block, call);
      return child && tryInDocument(child, call, () => read(child));
    });
    return (await Promise.all(texts)).filter(Boolean).join('\n\n');
  }

  const text = await acrossNavigations(async () => {
    const { document, within } = await scopeOf(tab, selector, call);
    return read(document, within);
  });
  if (!text) await noteUnreadable(documents.main, call);
  return { text, partial: text.length > maxChars };
}
