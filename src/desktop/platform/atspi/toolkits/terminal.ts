import type { Deadline } from '../../../../core/deadline.ts';
import type { ControlText } from '../../accessibility.ts';
import type { Accessible } from '../accessible.ts';
import { ariaRole } from '../roles.ts';

const MAX_ROWS = 100_000;
/** How far above the terminal the box may be that also holds its scroll bar. */
const MAX_LEVELS = 2;

/**
 * A terminal's text with its scrollback. It tells only the rows in view, so it is scrolled through, by a scroll bar
 * that counts rows, and then put back.
 */
export async function scrollbackOf(terminal: Accessible, deadline: Deadline): Promise<ControlText> {
  const bar = await scrollBarOf(terminal);
  const inView = async () => (await terminal.allText()) ?? '';
  const finish = (text: string, partial?: string) => ({ text: text.replace(/\n+$/, ''), partial });
  if (!bar) return finish(await inView(), 'This terminal has no scroll bar, so only what is in view was read.');
  const [top = 0, bottom = 0, position = 0] = await Promise.all([
    bar.value('MinimumValue'),
    bar.value('MaximumValue'),
    bar.value(),
  ]);
  if (bottom <= top) return finish(await inView());

  const scrollTo = async (row: number) => {
    deadline.check();
    await bar.setValue(row);
    return (await bar.value()) === row;
  };
  try {
    const first = Math.max(top, bottom - MAX_ROWS);
    let steady = await scrollTo(first);
    const height = (await rowsInView(terminal)).length;
    let text = '';
    for (let row = first; row < bottom && height > 0; row += height) {
      steady = (await scrollTo(row)) && steady;
      text += row + height <= bottom ? await inView() : (await rowsInView(terminal)).slice(0, bottom - row).join('');
    }
    steady = (await scrollTo(bottom)) && steady;
    text += await inView();
    if (!steady || (await bar.value('MaximumValue')) !== bottom) {
      return finish(text, 'The terminal printed more while it was read, so lines may be missing or repeated.');
    }
    return finish(text, first > top ? `Only the last ${MAX_ROWS} rows were read.` : undefined);
  } finally {
    await bar.setValue(position === bottom ? ((await bar.value('MaximumValue')) ?? bottom) : position);
  }
}

/** Each row as it is drawn. One that is wrapped has no line break. */
async function rowsInView(terminal: Accessible): Promise<string[]> {
  const count = (await terminal.characterCount()) ?? 0;
  const rows: string[] = [];
  for (let offset = 0; offset < count; ) {
    const { text, end } = await terminal.lineAt(offset);
    if (end <= offset) break;
    rows.push(text);
    offset = end;
  }
  return rows;
}

async function scrollBarOf(terminal: Accessible): Promise<Accessible | undefined> {
  let holder = await terminal.parent();
  for (let level = 0; holder && level < MAX_LEVELS; level++, holder = await holder.parent()) {
    const siblings = await holder.children();
    const bars = [];
    for (const each of siblings) {
      if (ariaRole(await each.role()) === 'scrollbar' && (await each.states()).has('vertical')) bars.push(each);
    }
    if (bars.length === 1) return bars[0];
  }
  return undefined;
}
