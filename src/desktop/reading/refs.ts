import type { App } from '../../app/app.ts';
import { DeskhandError } from '../../core/error.ts';
import { centerOf, type Point } from '../../core/geometry.ts';
import { clip, quote } from '../../core/text.ts';
import type { Locator } from '../../elements/locator.ts';
import type { Span } from '../../elements/matching.ts';
import { parseRef } from '../../elements/refs.ts';
import { isSameRow } from '../../elements/table.ts';
import type { DesktopWindow } from '../platform/platform.ts';
import type { Fingerprint } from './fingerprint.ts';
import type { Layer } from './layers.ts';
import type { Entry } from './outline.ts';
import type { OcrElement } from './recognition.ts';
import { OCR_ROLES, TICKS } from './roles.ts';

/** About fifty full screens. Past it, the least recently seen ref is forgotten. */
const MAX_REFS = 20_000;
const MAX_NAME_CHARS = 500;
/** Programs fill the same row with other data when a list is scrolled, sorted or filtered. */
const ROWS = new Set([
  'cell',
  'gridcell',
  'row',
  'listitem',
  'treeitem',
  'option',
  'tab',
  'menuitem',
  'text',
  'paragraph',
  'group',
]);

export const READ_AGAIN = 'Take a new desktop_snapshot or desktop_perceive.';

export interface ControlRefTarget {
  of: 'control';
  hwnd: number;
  processId: number | undefined;
  id: string;
  locator: Locator;
  /** For words within its text: where they stood, and what they were. */
  words?: { text: string; span?: Span };
  /** For a row, the name that it must still have. */
  requiredName?: string;
}

export interface OcrRefTarget {
  of: 'ocr';
  layer: Layer['kind'];
  hwnd: number | undefined;
  processId: number | undefined;
  fingerprint: Fingerprint;
  locator: Locator;
  /** For words within a line: their distance from its middle. */
  offset: Point;
}

export type RefTarget = ControlRefTarget | OcrRefTarget | { of: 'file' };

/** What each desktop ref stands for. The same control, or the same text in the same place, keeps its number. */
export class DesktopRefs {
  readonly #app: App;
  readonly #entries = new Map<number, { key: string; referent: RefTarget }>();
  readonly #numbers = new Map<string, number>();

  constructor(app: App) {
    this.#app = app;
  }

  forControl(
    { hwnd, processId }: DesktopWindow,
    { control, role, name, column = '', byColumn, within = [] }: Entry,
    words?: ControlRefTarget['words'],
  ): number {
    const { id } = control;
    const requiredName = ROWS.has(control.role) ? control.name : undefined;
    const locator = { role, name: words?.text ?? (byColumn ? column : name).slice(0, MAX_NAME_CHARS), within };
    const referent = { of: 'control', hwnd, processId, id, locator, words, requiredName } as const;
    return this.#remember(JSON.stringify([hwnd, id, requiredName, words]), referent);
  }

  /** `part` is the part of the element that the ref points at, and `words` what stands there. */
  forOcrElement({ layer, rect }: OcrElement, fingerprint: Fingerprint, part = rect, words?: string): number {
    const [middle, target, place] = [centerOf(rect), centerOf(part), centerOf(fingerprint.rect)];
    const offset = { x: target.x - middle.x, y: target.y - middle.y };
    const where = { layer: layer.kind, hwnd: layer.window?.hwnd, processId: layer.processId };
    const appearance = fingerprint.thumbnail ? fingerprint.checksum : fingerprint.isField || fingerprint.text;
    const neighbours = fingerprint.alone ? [] : fingerprint.neighbours.map(({ text }) => text);
    return this.#remember(JSON.stringify([where, place, offset, appearance, neighbours]), {
      of: 'ocr',
      ...where,
      fingerprint,
      locator: recognisedLocator(fingerprint, words),
      offset,
    });
  }

  forFile(): number {
    const ref = this.#app.refs.take();
    this.#keep(ref, String(ref), { of: 'file' });
    return ref;
  }

  /** For a ref that has just been made. */
  locatorOf(ref: number): Locator {
    const referent = this.referent(String(ref));
    return referent.of === 'file' ? { role: 'text', name: '', within: [] } : referent.locator;
  }

  referent(given: string): RefTarget & { ref: number } {
    const ref = parseRef(given);
    if (ref === undefined)
      throw new DeskhandError('bad_argument', `ref: expected one such as @12, got ${quote(clip(given, 60))}.`);
    const entry = this.#entries.get(ref);
    if (entry) return { ...entry.referent, ref };
    throw new DeskhandError(
      'stale_ref',
      `@${ref} is not a ref to anything on the desktop, or is a very old one.`,
      READ_AGAIN,
    );
  }

  #remember(key: string, referent: RefTarget): number {
    const ref = this.#numbers.get(key) ?? this.#app.refs.take();
    this.#numbers.set(key, ref);
    this.#keep(ref, key, referent);
    return ref;
  }

  #keep(ref: number, key: string, referent: RefTarget): void {
    this.#entries.delete(ref);
    this.#entries.set(ref, { key, referent });
    for (const [oldest, entry] of this.#entries) {
      if (this.#entries.size <= MAX_REFS) return;
      this.#entries.delete(oldest);
      this.#numbers.delete(entry.key);
    }
  }
}

/** A field or a tick has no text of its own, so it is named by the label beside it. */
function recognisedLocator({ kind, text, rect, isField, alone, neighbours }: Fingerprint, words?: string): Locator {
  const role = OCR_ROLES[kind];
  const inRow = neighbours.filter((each) => isSameRow(each.rect, rect));
  const [left, right] = [inRow.find((each) => each.rect.x < rect.x), inRow.find((each) => each.rect.x > rect.x)];
  if (TICKS.has(role)) return { role, name: (right ?? left)?.text ?? '', within: [] };
  if (isField) return { role, name: (left ?? neighbours.find((each) => each.rect.y < rect.y))?.text ?? '', within: [] };
  return { role, name: words ?? text, within: alone ? [] : inRow.map((each) => each.text) };
}
