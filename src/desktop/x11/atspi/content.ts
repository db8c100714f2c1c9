import type { Rect } from '../../../pictures/bitmap.ts';
import type { Accessible } from './accessible.ts';
import { ariaRole, ROLE } from './vocabulary.ts';

const MOST_CHARACTERS = 20_000;
const FIELDS = new Set(['textbox', 'spinbutton', 'combobox', 'slider', 'progressbar', 'meter']);
const NAMELESS_ICONS = new Set(['button', 'checkbox', 'radio', 'switch', 'link', 'img']);

export interface Content {
  name: string;
  value?: string;
}

/** A control's name and value, asked for in the way that its role calls for. */
export async function contentOf(accessible: Accessible, role: number, given: string, rect: Rect): Promise<Content> {
  // GTK 4 names a control that has no name by its class.
  const name = /^(Gtk|Adw)[A-Z]\w+$/.test(given) ? '' : given;
  const aria = ariaRole(role);
  if (FIELDS.has(aria)) {
    // The name of a combo box is its choice, in GTK and in Qt.
    const named = name !== '' && aria !== 'combobox';
    const [label, value] = await Promise.all([named ? name : labelOf(accessible), shownValue(accessible, role, rect)]);
    if (aria !== 'combobox') return { name: label, value };
    return value
      ? { name: label || (name === value ? '' : name), value }
      : { name: label, value: name === label ? undefined : name };
  }
  return { name: name || (NAMELESS_ICONS.has(aria) ? await labelOf(accessible) : '') };
}

/** The text that it holds; of a long document, from the first line that is in view. */
export async function textOf(accessible: Accessible, rect: Rect): Promise<string | undefined> {
  const count = (await accessible.offers('Text')) ? await accessible.characterCount() : undefined;
  if (!count) return undefined;
  const start = count > MOST_CHARACTERS ? await accessible.characterAt({ x: rect.x + 1, y: rect.y + 1 }) : 0;
  const end = Math.min(count, start + MOST_CHARACTERS);
  // U+FFFC stands in for a child, which is read by itself.
  const text = (await accessible.characters(start, end)).replaceAll('\ufffc', '');
  return `${start > 0 ? '…' : ''}${text}${end < count ? '…' : ''}`;
}

async function labelOf(accessible: Accessible): Promise<string> {
  const [labels, description] = await Promise.all([accessible.labels(), accessible.text('Description')]);
  const label = (await Promise.all(labels.map((each) => each.text('Name')))).join(' ');
  if (label || description) return label || description;
  const attributes = await accessible.attributes();
  return attributes['placeholder-text'] ?? attributes.placeholder ?? '';
}

async function shownValue(accessible: Accessible, role: number, rect: Rect): Promise<string | undefined> {
  if (role === ROLE.password) return undefined;
  const text = await textOf(accessible, rect);
  if (text !== undefined || ['textbox', 'combobox'].includes(ariaRole(role))) return text;
  const number = (await accessible.offers('Value')) ? await accessible.currentValue() : undefined;
  return number === undefined ? undefined : String(Number(number.toPrecision(6)));
}
