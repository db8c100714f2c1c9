import type { Rect } from '../../../core/geometry.ts';
import type { Control } from '../platform.ts';
import type { Accessible } from './accessible.ts';
import { ariaRole, ROLE, type States, stateWords } from './vocabulary.ts';

const MOST_CHARACTERS = 20_000;
const GAUGES = new Set(['spinbutton', 'slider', 'progressbar', 'meter']);
const ICONS = new Set(['button', 'checkbox', 'radio', 'switch', 'link', 'img']);
const MASKED = /^[•●∙*]+$/;

/** What is first asked of every object that shows. */
export interface Basics {
  accessible: Accessible;
  role: number;
  name: string;
  states: States;
  rect: Rect;
}

type Content = Pick<Control, 'role' | 'name' | 'value' | 'inViewFrom' | 'states'>;

/** A control's name and value, asked for in the way that its role calls for. */
export async function contentOf(basics: Basics): Promise<Content> {
  const { accessible } = basics;
  const role = ariaRole(basics.role);
  const states = stateWords(basics.role, basics.states);
  const name = realName(accessible, basics.name, role);
  if (role === 'combobox') return { role, states, ...(await choiceOf(basics, name)) };
  if (role === 'textbox') {
    const [label, value] = await Promise.all([name || labelOf(accessible), typedIn(basics)]);
    if (value === null) return { role, name: label, states: ['password', ...states] };
    const scrolls = value?.includes('\n') && !value.startsWith('…');
    return { role, name: label, value, inViewFrom: scrolls ? await firstInView(basics) : 0, states };
  }
  if (GAUGES.has(role)) {
    const [label, value] = await Promise.all([name || labelOf(accessible), amountOf(basics)]);
    return { role, name: label, value, states };
  }
  if (name !== '') return { role, name, states };
  if (role === 'cell' && (await isToggle(accessible))) return { role: 'checkbox', name, states };
  return { role, name: ICONS.has(role) ? await labelOf(accessible) : '', states };
}

/** The text that it holds; of a long document, from the first line that is in view. */
export async function textOf(basics: Basics): Promise<string | undefined> {
  const { accessible } = basics;
  const count = (await accessible.offers('Text')) ? await accessible.characterCount() : undefined;
  if (!count) return undefined;
  const start = count > MOST_CHARACTERS ? await firstInView(basics) : 0;
  const end = Math.min(count, start + MOST_CHARACTERS);
  // U+FFFC stands in for a child, which is read by itself.
  const text = (await accessible.characters(start, end)).replaceAll('\ufffc', '');
  return `${start > 0 ? '…' : ''}${text}${end < count ? '…' : ''}`;
}

function firstInView({ accessible, rect }: Basics): Promise<number> {
  return accessible.characterAt({ x: rect.x + 1, y: rect.y + 1 });
}

/** Null for a password. */
async function typedIn(basics: Basics): Promise<string | undefined | null> {
  const { accessible, role, states } = basics;
  if (role === ROLE.password) return null;
  // GTK 4 gives the real text of an entry that hides it, under the usual role. Only the line as drawn is masked.
  if (accessible.program.gtk4 && !states.has('multiLine') && MASKED.test(await accessible.firstLine())) return null;
  const text = await textOf(basics);
  return role === ROLE.terminal ? text?.trimEnd() : text;
}

/** GTK 4 names a control that has no name by its class and every tab alike, and may say a label twice. */
function realName({ program }: Accessible, name: string, role = ''): string {
  if (!program.gtk4 || role === 'text') return name;
  const isClass = /^(group|generic)$/.test(role) ? /^([A-Z][a-z]+){2,}$/ : /^((Gtk|Adw)[A-Z]\w+|Tab)$/;
  return isClass.test(name) ? '' : name.replace(/^(.+) \1$/, '$1');
}

async function labelOf(accessible: Accessible): Promise<string> {
  const [labels, description] = await Promise.all([accessible.labels(), accessible.text('Description')]);
  const label = realName(accessible, (await Promise.all(labels.map((each) => each.text('Name')))).join(' '));
  if (label || description) return label || description;
  const attributes = await accessible.attributes();
  return attributes['placeholder-text'] ?? attributes.placeholder ?? '';
}

/** GTK and Qt give a combo box's choice as its name; browsers give its label. */
async function choiceOf(basics: Basics, name: string): Promise<Pick<Content, 'name' | 'value'>> {
  const { accessible } = basics;
  const [label, text, choice] = await Promise.all([labelOf(accessible), textOf(basics), chosenIn(accessible)]);
  const value = text || choice || (name === label ? '' : name);
  return { name: (name !== value && name) || label, value: value || undefined };
}

/** Chromium keeps the choice in the list that the box opens. */
async function chosenIn(box: Accessible): Promise<string | undefined> {
  for (const holder of [box, ...(await box.children())]) {
    const choice = (await holder.offers('Selection')) ? await holder.choice() : undefined;
    if (choice) return choice.text('Name');
  }
  return undefined;
}

async function amountOf(basics: Basics): Promise<string | undefined> {
  const { accessible } = basics;
  const text = await textOf(basics);
  const number = !text && (await accessible.offers('Value')) ? await accessible.currentValue() : undefined;
  return number === undefined ? text : String(Number(number.toPrecision(6)));
}

/** A tick box in a GTK list is a cell with no name. */
async function isToggle(accessible: Accessible): Promise<boolean> {
  return (await accessible.offers('Action')) && (await accessible.firstAction()) === 'toggle';
}
