import type { Point } from '../../core/geometry.ts';
import { clip, quote, quoteUrl } from '../../core/text.ts';
import { describeElement } from '../acted-on.ts';
import type { PageChange, PageEffect, RequestState, Scrolled } from './result.ts';

const VERBS = { clicked: 'Clicked', hovered: 'Hovered over', typed: 'Typed into', set: 'Set' };
const MAX_REQUESTS_SHOWN = 5;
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
      return `Pressed ${effect.chord ?? 'the key'}${effect.times > 1 ? ` ${effect.times} times` : ''}`;
    case 'dragged': {
      const { target, destination, dx, dy } = effect;
      const to = destination.ref === target.ref ? '' : ` to ${describeElement(destination)}`;
      return `Dragged ${describeElement(target)}${to}${dx || dy ? `, offset by ${dx},${dy}` : ''}`;
    }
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
      return effect.target
        ? 'The element has no scroller, so the wheel was turned over it'
        : `Turned the wheel ${effect.direction} at ${describePoint(effect.at)}`;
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
      return `Nothing has shown yet, but for what was already changing:\n${change.lines}`;
    case 'transient':
      return `No lasting change. Shown for a moment: ${change.texts.map(quote).join(', ')}`;
    case 'nothing': {
      const named = (how: string, names: string[]) =>
        names.length > 0 ? `${how}: ${names.map((name) => (name ? quote(name) : 'a shape')).join(', ')}.` : [];
      const looks = [named('Moved or resized', change.moved), named('Restyled', change.restyled)].flat();
      const verdict = looks.length > 0 ? 'No text or state has changed yet.' : 'Nothing has shown on the page yet.';
      return [
        ...looks,
        verdict,
        ...(change.canvas ? ['What a canvas draws shows only in browser_screenshot.'] : []),
      ].join(' ');
    }
    case 'requests': {
      const listed = (title: string, underWay: boolean) => {
        const all = change.requests.filter((request) => request.underWay === underWay).map(describeRequest);
        const { socketMessages: count } = change;
        if (count > 0 && !underWay) all.push(count > 1 ? `${count} WebSocket messages` : 'a WebSocket message');
        const more = all.length > MAX_REQUESTS_SHOWN ? `, and ${all.length - MAX_REQUESTS_SHOWN} before those` : '';
        return all.length > 0 ? `${title}: ${all.slice(-MAX_REQUESTS_SHOWN).join(', ')}${more}` : [];
      };
      return [listed('Sent', false), listed('Still under way', true)].flat().join('\n');
    }
  }
}

function describeRequest({ method, address, status, failed }: RequestState): string {
  const outcome = status ? ` (HTTP ${status})` : failed ? ' (no response)' : '';
  return `${clip(method, 20)} ${quote(clip(address, 120))}${outcome}`;
}
