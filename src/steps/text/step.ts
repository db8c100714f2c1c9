// One step's result as text.
import { abbreviateDesktopEffect, describeDesktopChange, describeDesktopEffect } from '../desktop/text.ts';
import { abbreviatePageEffect, describePageChange, describePageEffect } from '../pages/text.ts';
import type { Change, Effect } from '../result.ts';

/** The first line of a single tool's answer. It is empty where the changes that follow say it all. */
export function describeEffect(effect: Effect): string {
  if (effect.kind === 'read') return typeof effect.value === 'string' ? effect.value : JSON.stringify(effect.value);
  return effect.kind === 'desktop' ? describeDesktopEffect(effect) : describePageEffect(effect);
}

/** What a batch says of a step after its name. */
export function abbreviateEffect(effect: Effect): string | undefined {
  if (effect.kind === 'read') return undefined;
  return effect.kind === 'desktop' ? abbreviateDesktopEffect(effect) : abbreviatePageEffect(effect);
}

export function describeChange(change: Change): string {
  if (change.kind === 'elements') return change.lines;
  return change.kind === 'desktop' ? describeDesktopChange(change) : describePageChange(change);
}
