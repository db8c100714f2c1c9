import type { Rect } from '../../../../core/geometry.ts';
import type { Control } from '../../accessibility.ts';
import type { Accessible } from '../accessible.ts';
import { ariaRole, ROLE, type States, stateNames } from '../roles.ts';

const MAX_CHARACTERS = 20_000;
const RANGE_ROLES = new Set(['spinbutton', 'slider', 'progressbar', 'meter']);
const ICON_ROLES = new Set(['button', 'checkbox', 'radio', 'switch', 'link', 'img']);
const MASKED = /^[•●∙*]+$/;

/** The properties that are read for every visible object. */
export interface CommonProperties {
  accessible: Accessible;
  role: number;
  name: string;
  states: States;
  rect: Rect;
}

type Content = Pick<Control, 'role' | 'name' | 'value' | 'inViewFrom' | 'caret' | 'states' | 'multiline'>;

/** Reads a control's name and value. Which calls that takes depends on its role. */
export async function contentOf(common: CommonProperties): Promise<Content> {
  const { accessible } = common;
  const role = ariaRole(common.role);
  const states = stateNames(common.role, common.states);
  const name = cleanName(accessible, common.name, role);
  if (role === 'combobox') return { role, states, ...(await choiceOf(common, name)) };
  if (role === 'textbox' || role === 'article') {
    const [label, value, caret] = await Promise.all([
      name || labelOf(accessible),
      fieldValueOf(common),
      common.states.has('focused') && common.role !== ROLE.terminal ? accessible.caretOffset() : undefined,
    ]);
    if (value === null) return { role, name: label, states: ['password', ...states] };
    const scrolls = value?.includes('\n') && !value.startsWith('…');
    const multiline = common.states.has('multiLine') || common.role === ROLE.terminal;
    return { role, name: label, value, caret, inViewFrom: scrolls ? await firstInView(common) : 0, states, multiline };
  }
  if (RANGE_ROLES.has(role)) {
    const [label, value] = await Promise.all([name || labelOf(accessible), rangeValueOf(common)]);
    return { role, name: label, value, states };
  }
  if (name !== '') return { role, name, states };
  if (role === 'cell' && (await isToggle(accessible))) return { role: 'checkbox', name, states };
  return { role, name: ICON_ROLES.has(role) ? await labelOf(accessible) : '', states };
}

/** The control's text. A long document is read from its first visible line. */
export async function textOf(common: CommonProperties): Promise<string | undefined> {
  const { accessible } = common;
  const count = (await accessible.implements('Text')) ? await accessible.characterCount() : undefined;
  if (!count) return undefined;
  const start = count > MAX_CHARACTERS ? await firstInView(common) : 0;
  const end = Math.min(count, start + MAX_CHARACTERS);
  // U+FFFC stands in for a child, which is read by itself.
  const text = (await accessible.characters(start, end)).replaceAll('\ufffc', '');
  return `${start > 0 ? '…' : ''}${text}${end < count ? '…' : ''}`;
}

function firstInView({ accessible, rect }: CommonProperties): Promise<number> {
  return accessible.characterAt({ x: rect.x + 1, y: rect.y + 1 });
}

/** Null for a password. */
async function fieldValueOf(common: CommonProperties): Promise<string | undefined | null> {
  if (await isPassword(common)) return null;
  const text = await textOf(common);
  return common.role === ROLE.terminal ? text?.trimEnd() : text;
}

export async function isPassword({
  accessible,
  role,
  states,
}: Omit<CommonProperties, 'name' | 'rect'>): Promise<boolean> {
  if (role === ROLE.password) return true;
  // GTK 4 gives the real text of an entry that hides it, under the usual role. Only the line as drawn is masked.
  return Boolean(accessible.program.gtk4) && !states.has('multiLine') && MASKED.test((await accessible.lineAt(0)).text);
}

/** Drops GTK 4's placeholder names (the widget's class, or "Tab"), and undoes its doubling of a label. */
function cleanName({ program }: Accessible, name: string, role = ''): string {
  // Qt leaves the mark of an access key in a tool bar's title.
  if (program.qt && role === 'toolbar') return name.replace(/&(?=\S)/, '');
  if (program.qt && role !== 'cell') return withoutMarkup(name);
  if (!program.gtk4 || role === 'text') return name;
  const isClass = /^(group|generic)$/.test(role) ? /^([A-Z][a-z]+){2,}$/ : /^((Gtk|Adw)[A-Z]\w+|Tab)$/;
  return isClass.test(name) ? '' : name.replace(/^(.+) \1$/, '$1');
}

/** Qt gives a rich text label or tooltip as its markup, or with a placeholder for each picture. */
function withoutMarkup(text: string): string {
  const plain = /^<(html|qt|p|!DOCTYPE)\b/.test(text) ? text.replace(/<(style|head)\b.*?<\/\1>|<[^>]*>/gs, ' ') : text;
  return plain.replaceAll('\ufffc', '');
}

async function labelOf(accessible: Accessible): Promise<string> {
  const [labels, description] = await Promise.all([accessible.related('labelledBy'), accessible.text('Description')]);
  const label = cleanName(accessible, (await Promise.all(labels.map((each) => each.text('Name')))).join(' '));
  if (label || description) return label || cleanName(accessible, description);
  const attributes = await accessible.attributes();
  return attributes['placeholder-text'] ?? attributes.placeholder ?? '';
}

/** GTK and Qt give a combo box's choice as its name; browsers give its label. */
async function choiceOf(common: CommonProperties, name: string): Promise<Pick<Content, 'name' | 'value'>> {
  const { accessible } = common;
  const [label, text, choice] = await Promise.all([labelOf(accessible), textOf(common), chosenIn(accessible)]);
  const value = text || choice || (name === label ? '' : name);
  return { name: (name !== value && name) || label, value: value || undefined };
}

/** Chromium keeps the choice in the list that the box opens. */
export async function chosenIn(box: Accessible): Promise<string | undefined> {
  for (const holder of [box, ...(await box.children())]) {
    const choice = (await holder.implements('Selection')) ? await holder.selectedChild() : undefined;
    if (choice) return choice.text('Name');
  }
  return undefined;
}

async function rangeValueOf(common: CommonProperties): Promise<string | undefined> {
  const { accessible } = common;
  const text = await textOf(common);
  const number = !text && (await accessible.implements('Value')) ? await accessible.value() : undefined;
  return number === undefined ? text : String(Number(number.toPrecision(6)));
}

/** A tick box in a GTK list is a cell with no name. */
export async function isToggle(accessible: Accessible): Promise<boolean> {
  // Qt's cells all have this action, which selects them.
  return !accessible.program.qt && (await accessible.actions())[0] === 'toggle';
}
