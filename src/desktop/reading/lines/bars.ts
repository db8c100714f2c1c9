import { renderRow } from '../../../elements/table.ts';
import type { WindowLine } from './line.ts';

/** With more buttons and menus than this in its bars, a window's snapshot would be mostly those. */
const MAX_BAR_LINES = 24;

export function hasCrowdedBars(lines: WindowLine[]): boolean {
  return lines.filter(({ inBar }) => inBar).length > MAX_BAR_LINES;
}

/** Gives each bar its buttons' names as its value. A name is enough to click one. */
export function foldBars(lines: WindowLine[]): WindowLine[] {
  const names = new Map<WindowLine, string[]>();
  const open: WindowLine[] = [];
  const kept = lines.filter((line, at) => {
    const { inBar, name, depth, states = [] } = line;
    open[depth] = line;
    const bar = open[depth - 1];
    const plain = states.every((state) => state === 'disabled' || state === 'collapsed');
    // In a difference, only a bar that has appeared is listed with all of its buttons.
    if (
      !bar?.role?.endsWith('bar') ||
      (bar.mark ?? '+') !== '+' ||
      !inBar ||
      !name ||
      !plain ||
      (lines[at + 1]?.depth ?? 0) > depth
    )
      return true;
    names.set(bar, [...(names.get(bar) ?? []), states.includes('disabled') ? `${name} (disabled)` : name]);
    return false;
  });
  return kept.map((line) => {
    const folded = names.get(line);
    return folded ? { ...line, value: renderRow(folded) } : line;
  });
}
