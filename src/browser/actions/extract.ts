import type { Call } from '../../call/call.ts';
import type { Tab } from '../tab.ts';
import type { PageDocument } from './document.ts';
import { Documents } from './documents.ts';
import { acrossNavigations, childDocument, tryIn } from './frames.ts';
import { noteUnreadable } from './snapshot.ts';
import { scopeOf } from './targets.ts';

/** A page is read this far past what is asked for, so that the length of all but a huge one can be told. */
const LOOK_AHEAD = 100_000;

/** The Markdown of the page or of what a selector matches: all of it, or something more than `chars`. */
export async function extract(tab: Tab, selector: string | undefined, chars: number, call: Call) {
  const documents = tab.use(Documents);
  const most = chars + LOOK_AHEAD;

  async function read(document: PageDocument, within?: number[]): Promise<string> {
    const blocks = await document.call('markdown', within, most);
    const texts = blocks.map(async (block) => {
      if (typeof block === 'string') return block;
      const child = await childDocument(documents, document, block, call);
      return child && tryIn(child, call, () => read(child));
    });
    return (await Promise.all(texts)).filter(Boolean).join('\n\n');
  }

  const text = await acrossNavigations(async () => {
    const { document, within } = await scopeOf(tab, selector, call);
    return read(document, within);
  });
  if (!text) await noteUnreadable(documents.main, call);
  return { text, partial: text.length > most };
}
