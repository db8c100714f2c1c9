import type { Rect } from '../../../../core/geometry.ts';
import type { Span } from '../../../../elements/matching.ts';
import type { ControlText } from '../../accessibility.ts';
import type { Pointer } from '../../native/ffi.ts';
import { controlText, MAX_TEXT_LENGTH } from '../../native/text.ts';
import type { DesktopWindow } from '../../window.ts';
import { cfNumber, primitiveOf } from '../foundation.ts';
import { isPassword } from './controls.ts';
import { attribute, attributes, elementsOf, endOfRange, parameterized, rangeOf, rectIn } from './elements.ts';
import { find } from './tree.ts';

const MAX_CELL_DEPTH = 4;

export function text(window: DesktopWindow, id: string): ControlText | undefined {
  const found = find(window, id);
  if (!found || isPassword(found.properties)) return undefined;
  const { element, properties } = found;
  const value = properties.AXRole === 'AXWebArea' ? pageText(element) : attribute(element, 'AXValue');
  const whole = primitiveOf(value, MAX_TEXT_LENGTH + 1);
  return typeof whole === 'string' ? controlText(whole) : undefined;
}

export function textRect(window: DesktopWindow, id: string, { from, to }: Span): Rect | undefined {
  const found = find(window, id);
  if (!found || isPassword(found.properties)) return undefined;
  const line = parameterized(found.element, 'AXLineForIndex', cfNumber(from));
  const lineEnd = endOfRange(line && parameterized(found.element, 'AXRangeForLine', line));
  const range = rangeOf(from, Math.min(to, lineEnd ?? to) - from);
  const rect = rectIn(parameterized(found.element, 'AXBoundsForRange', range));
  return rect?.width ? rect : undefined;
}

/** What a row or a cell shows: its own value or title, or else the first one inside it. */
export function firstTextIn(element: Pointer, depth = 0): string {
  const values = attributes(element, ['AXRole', 'AXSubrole', 'AXValue', 'AXTitle', 'AXChildren']);
  if (!values || isPassword({ AXRole: primitiveOf(values.AXRole), AXSubrole: primitiveOf(values.AXSubrole) }))
    return '';
  let found = String(primitiveOf(values.AXValue, MAX_TEXT_LENGTH) ?? '') || String(primitiveOf(values.AXTitle) ?? '');
  for (const child of depth < MAX_CELL_DEPTH ? elementsOf(values.AXChildren) : [])
    found ||= firstTextIn(child, depth + 1);
  return found;
}

/** WebKit and Chromium address a page's text by markers, not by offsets. */
function pageText(page: Pointer): Pointer | undefined {
  const range = parameterized(page, 'AXTextMarkerRangeForUIElement', page);
  return range && parameterized(page, 'AXStringForTextMarkerRange', range);
}
