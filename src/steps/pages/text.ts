import type { Point } from '../../core/geometry.ts';
import { clip, quote, quoteUrl } from '../../core/text.ts';
import { describeElement } from '../acted-on.ts';
import type { PageChange, PageEffect, Scrolled } from './result.ts';

const VERBS = { clicked: 'Clicked', hovered: 'Hovered over', typed: 'Typed into', set: 'Set' };
const ENDS = { up: 'top', down: 'bottom', left: 'left end', right: 'right end' };

const describePoint = ({ x, y }: Point) => `${Math.round(x)},${Math.round(y)}`;

/** The first line of a single tool's answer. It is empty where the changes that follow say it all. */
export function describePageEffect(effect: PageEffect): string {
  switch (effect.kind) {
    case 'clicked':
    case 'hovered':
    case 'typed':
    case 'set':
      return `${VERBS[effect.kind]} ${describeElement(effect.target)}`;
    case 'pressed':
      return `Pressed ${effect.chord ?? 'the key'}`;
    case 'dragged':
      return `Dragged ${describeElement(effect.target)} to ${describeElement(effect.destination)}`;
    case 'uploaded':
      return `Gave ${effect.fileNames.map(quote).join(', ')} to ${describeElement(effect.target)}`;
    case 'dropped':
      return `Dropped ${effect.fileNames.map(quote).join(', ')} on ${describeElement(effect.target)}`;
    case 'clicked-at':
      return `Clicked at ${describePoint(effect.at)}`;
    case 'moved-to':
      return `Moved to ${describePoint(effect.at)}`;
    case 'scrolled':
      return describeScroll(effect);
    case 'nothing-scrolls':
      return `Did not scroll: nothing on the page scrolls ${effect.direction}`;
    case 'wheel':
      return effect.at
        ? `Turned the wheel ${effect.direction} at ${describePoint(effect.at)}`
        : 'The element has no scroller, so the wheel was turned over it';
    case 'navigated':
      if (!effect.stayed) return effect.blocked ? `Page ${quoteUrl(effect.url)}` : '';
      return `${effect.stayed === 'download' ? 'That is a file to download' : 'HTTP 204'}; the tab stays at ${quoteUrl(effect.url)}`;
    case 'dialog-answered':
      return `${effect.accepted ? 'Accepted' : 'Dismissed'} the ${effect.dialog} dialog.`;
    case 'paused':
      return `Waited ${effect.ms} ms`;
    case 'reached':
      return [`Now ${effect.state}: ${effect.sought}`, effect.found].filter(Boolean).join('\n');
  }
}

function describeScroll({ scroller, direction, moved, position, end }: Scrolled): string {
  const what = typeof scroller === 'string' ? `the ${scroller}` : describeElement(scroller);
  const atEnd = direction === 'up' || direction === 'left' ? position === 0 : position >= end - 1;
  const where = `at ${position} of ${end} px${atEnd ? `, the ${ENDS[direction]}` : ''}`;
  return moved > 0
    ? `Scrolled ${what} ${direction} ${moved} px: now ${where}`
    : `Did not scroll: ${what} is already ${where}`;
}

/** What a batch says of a step after its name: the ref that it acted on, or what the agent would not expect. */
export function abbreviatePageEffect(effect: PageEffect): string | undefined {
  if ('target' in effect && effect.target) return `@${effect.target.ref}`;
  if (effect.kind === 'nothing-scrolls' || (effect.kind === 'scrolled' && effect.moved === 0)) return '(did not move)';
  if (effect.kind !== 'navigated') return undefined;
  if (effect.stayed) return `(${effect.stayed}; the tab stayed)`;
  return effect.status !== undefined && effect.status >= 400 ? `(HTTP ${effect.status})` : undefined;
}

export function describePageChange(change: PageChange): string {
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
    case 'background':
      return `No change, but for what was already changing:\n${change.lines}`;
    case 'transient':
      return `No lasting change. Shown for a moment: ${change.texts.map(quote).join(', ')}`;
    case 'nothing':
      return `No change on the page.${change.canvas ? ' What a canvas draws shows only in browser_screenshot.' : ''}`;
  }
}
