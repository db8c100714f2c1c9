import { clip, quote, quoteUrl } from '../../core/text.ts';
import type { Change } from '../result.ts';

export function describeChange(change: Change): string {
  switch (change.kind) {
    case 'closed':
      return 'The tab has closed.';
    case 'new-page': {
      const { url, title, status, snapshot } = change;
      const heading = `Page ${quoteUrl(url)}, title ${quote(clip(title, 200))}${status ? `, HTTP ${status}` : ''}`;
      return snapshot === undefined ? heading : `${heading}\n${snapshot}`;
    }
    case 'address':
      return `URL: ${quoteUrl(change.url)}`;
    case 'elements':
      return change.lines;
    case 'background':
      return `No change, but for what was already changing:\n${change.lines}`;
    case 'transient':
      return `No lasting change. Shown for a moment: ${change.texts.map(quote).join(', ')}`;
    case 'nothing':
      return `No change on the page.${change.canvas ? ' What a canvas draws shows only in browser_screenshot.' : ''}`;
  }
}
