import type { Rect } from '../../../../core/geometry.ts';
import type { Span } from '../../../../elements/matching.ts';
import type { ControlText } from '../../accessibility.ts';
import { controlText, MAX_TEXT_LENGTH } from '../../native/text.ts';
import type { DesktopWindow } from '../../window.ts';
import { type ComObject, doublesFrom, stringFrom, withBstr } from '../com.ts';
import { ignoreComErrors, patternOf } from './client.ts';
import { withLineFeeds } from './controls.ts';
import { IUIAutomationTextRange, TextPattern } from './interfaces.ts';
import { find } from './tree.ts';

const ENDPOINT = { start: 0, end: 1 };
const MAX_EARLIER_MATCHES = 2_000;

export function text(window: DesktopWindow, id: string): ControlText | undefined {
  const found = find(window, id);
  if (!found || found.properties.IsPassword) return undefined;
  return ignoreComErrors(window.hwnd, () => {
    using range = documentRange(found.element);
    if (range) return textOf(range);
    // The value of a web page is its address.
    const { ValueValue: value } = found.properties;
    return typeof value === 'string' && found.control.role !== 'document'
      ? controlText(withLineFeeds(value))
      : undefined;
  });
}

/** Found by its words, since providers count characters in different ways. */
export function textRect(window: DesktopWindow, id: string, { from, to }: Span): Rect | undefined {
  const found = find(window, id);
  if (!found || found.properties.IsPassword) return undefined;
  return ignoreComErrors(window.hwnd, () => {
    using rest = documentRange(found.element);
    if (!rest) return undefined;
    const whole = textOf(rest).text;
    const [words = ''] = whole.slice(from, to).split('\n');
    const earlier = whole.slice(0, from).split(words).length - 1;
    for (let skipped = 0; words && earlier <= MAX_EARLIER_MATCHES; skipped++) {
      using match = withBstr(words, (bstr) => IUIAutomationTextRange.FindText(rest, bstr, 0, 0));
      if (!match) break;
      if (skipped === earlier) return firstLineOf(match);
      IUIAutomationTextRange.MoveEndpointByRange(rest, ENDPOINT.start, match.address, ENDPOINT.end);
    }
    return undefined;
  });
}

function documentRange(element: ComObject): ComObject | undefined {
  using pattern = patternOf(element, TextPattern);
  return pattern && TextPattern.get_DocumentRange(pattern);
}

function textOf(range: ComObject): ControlText {
  const read = controlText(stringFrom((result) => IUIAutomationTextRange.GetText(range, MAX_TEXT_LENGTH + 1, result)));
  return { ...read, text: withLineFeeds(read.text) };
}

/** Undefined if it is out of view. */
function firstLineOf(range: ComObject): Rect | undefined {
  const numbers = doublesFrom((result) => IUIAutomationTextRange.GetBoundingRectangles(range, result));
  const [x = 0, y = 0, width = 0, height = 0] = numbers.map(Math.round);
  return width > 0 ? { x, y, width, height } : undefined;
}
