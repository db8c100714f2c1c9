// The whole text of a field or a document, and the place of a span of it.
import type { Deadline } from '../../../core/deadline.ts';
import type { Rect } from '../../../core/geometry.ts';
import type { Span } from '../../../elements/matching.ts';
import { gapX, gapY } from '../../../perception/layout/boxes.ts';
import type { ControlText } from '../accessibility.ts';
import type { Accessible } from './accessible.ts';
import { ariaRole, ROLE } from './roles.ts';
import { scrollbackOf } from './toolkits/terminal.ts';
import { chosenIn, isPassword } from './tree/content.ts';

/** Stands in a text for a child, which has the text itself. */
const EMBEDDED = '\ufffc';
const MAX_OBJECTS = 50_000;
const INLINE_ROLES = new Set(['text', 'link', 'img', 'button', 'checkbox', 'radio', 'combobox', 'textbox']);
const CELL_ROLES = new Set(['cell', 'columnheader', 'rowheader']);

export async function wholeText(accessible: Accessible, deadline: Deadline): Promise<ControlText | undefined> {
  const [role, states] = await Promise.all([accessible.role(), accessible.states()]);
  if (role === 0 || role === ROLE.spreadsheet || (await isPassword({ accessible, role, states }))) return undefined;
  if (role === ROLE.terminal) return scrollbackOf(accessible, deadline);
  const reader = new TextReader(deadline);
  const isDocument = ariaRole(role) === 'document';
  if (!isDocument && !(await accessible.implements('Text'))) return undefined;
  // Such a document has only the paragraphs in view as its children.
  const flowing = isDocument && states.has('managesDescendants') ? await reader.flowOf(accessible) : undefined;
  const text = flowing ?? (await reader.textOf(accessible));
  if (reader.cut) return { text, partial: `Only the first ${MAX_OBJECTS} parts of the document were read.` };
  if (omitsEmbedded(accessible, role, text, await accessible.characterCount()))
    return { text, partial: 'The pictures and controls that lie in the text are left out.' };
  const inViewOnly = isDocument && states.has('managesDescendants') && flowing === undefined;
  if (inViewOnly) return { text, partial: 'The program gives only the part that is in view.' };
  return flowing === undefined
    ? { text }
    : { text, partial: 'This is the body, without headers, footers, notes or frames.' };
}

/** In the program's own units. */
export async function spanExtents(accessible: Accessible, { from, to }: Span): Promise<Rect | undefined> {
  const [role, count, text] = await Promise.all([accessible.role(), accessible.characterCount(), accessible.allText()]);
  if (!text || role === ROLE.terminal || text.includes(EMBEDDED) || to > text.length) return undefined;
  if (omitsEmbedded(accessible, role, text, count)) return undefined;
  // GTK counts code points; Qt and LibreOffice count UTF-16 units.
  const offsetOf = (at: number) => (count === text.length ? at : [...text.slice(0, at)].length);
  const [first, last] = await Promise.all([
    accessible.characterExtents(offsetOf(from)),
    accessible.characterExtents(offsetOf(to) - 1),
  ]);
  if (first.height <= 0) return undefined;
  if (Math.abs(last.y - first.y) > first.height / 2) return first;
  const x = Math.min(first.x, last.x);
  return { ...first, x, width: Math.max(first.x + first.width, last.x + last.width) - x };
}

/** A GTK editor counts each picture or control in its text as a character, and gives the text without them. */
function omitsEmbedded({ program }: Accessible, role: number, text: string, count = 0): boolean {
  return role === ROLE.text && !program.qt && count > [...text].length;
}

class TextReader {
  readonly #deadline: Deadline;
  #objects = 0;

  constructor(deadline: Deadline) {
    this.#deadline = deadline;
  }

  get cut(): boolean {
    return this.#objects > MAX_OBJECTS;
  }

  /** Its text with that of its children in their places. Blocks are lines, and a row's cells are apart by tabs. */
  async textOf(accessible: Accessible): Promise<string> {
    if (!this.#mayRead()) return '';
    const own = (await accessible.implements('Text')) ? await accessible.allText() : undefined;
    if (own !== undefined && !own.includes(EMBEDDED)) return own;
    const listed = (await accessible.childCount()) <= MAX_OBJECTS ? await accessible.children() : [];
    const children = await Promise.all(listed.map((child) => this.#partOf(child)));
    const pieces = own?.split(EMBEDDED) ?? [];
    // Chromium also has a child for each piece of the text itself.
    const embedded =
      own && children.length >= pieces.length ? children.filter(({ role }) => role !== 'text') : children;
    let text = pieces[0] ?? '';
    let afterBlock = false;
    const append = (more: string, isBlock: boolean) => {
      if (more === '') return;
      text += ((isBlock || afterBlock) && text && !text.endsWith('\n') ? '\n' : '') + more;
      afterBlock = isBlock;
    };
    for (const [at, { role, text: part }] of embedded.entries()) {
      if (CELL_ROLES.has(role)) text += (at > 0 ? '\t' : '') + part;
      else append(part, !own || !INLINE_ROLES.has(role));
      append(pieces[at + 1] ?? '', false);
    }
    return text;
  }

  /** Every paragraph that flows to or from one in view; undefined if none does. */
  async flowOf(document: Accessible): Promise<string | undefined> {
    const start = await this.#flowingIn(document);
    if (!start) return undefined;
    const seen = new Set([start.id]);
    const follow = async (relation: 'flowsTo' | 'flowsFrom') => {
      const parts: Promise<Paragraph>[] = [];
      let [next] = await start.related(relation);
      for (; next && !seen.has(next.id) && this.#mayRead(); [next] = await next.related(relation)) {
        seen.add(next.id);
        parts.push(paragraphOf(next));
        // Its failure is thrown below.
        parts.at(-1)?.catch(() => {});
      }
      return Promise.all(parts);
    };
    const [before, middle, after] = await Promise.all([follow('flowsFrom'), paragraphOf(start), follow('flowsTo')]);
    const paragraphs = [...before.reverse(), middle, ...after];
    return paragraphs
      .map((each, at) => (at > 0 ? separatorBetween(paragraphs[at - 1], each) : '') + each.text)
      .join('');
  }

  /** A page's header is a paragraph too, and flows nowhere. A document's only paragraph does not either. */
  async #flowingIn(holder: Accessible, depth = 0): Promise<Accessible | undefined> {
    const children = await holder.children();
    for (const child of children) {
      const flows = await Promise.all([child.related('flowsTo'), child.related('flowsFrom')]);
      if (flows.flat().length > 0) return child;
    }
    for (const child of children) {
      const inside =
        ['table', 'cell'].includes(ariaRole(await child.role())) && (await this.#flowingIn(child, depth + 1));
      if (inside) return inside;
    }
    const roles = await Promise.all(children.map(async (child) => ariaRole(await child.role())));
    const paragraphs = children.filter((_, at) => roles[at] === 'paragraph' || roles[at] === 'heading');
    return depth === 0 && paragraphs.length === 1 ? paragraphs[0] : undefined;
  }

  async #partOf(accessible: Accessible): Promise<{ role: string; text: string }> {
    const [role, states] = await Promise.all([accessible.role(), accessible.states()]);
    if (ariaRole(role) === 'combobox')
      return {
        role: 'combobox',
        text: (await chosenIn(accessible)) ?? (await accessible.allText())?.replaceAll(EMBEDDED, '') ?? '',
      };
    const hidden = await isPassword({ accessible, role, states });
    return { role: ariaRole(role), text: hidden ? '' : await this.textOf(accessible) };
  }

  #mayRead(): boolean {
    this.#deadline.check();
    return ++this.#objects <= MAX_OBJECTS;
  }
}

interface Paragraph {
  text: string;
  /** The address of the table's cell that it is in. */
  cell?: string;
  /** It is the part before the end of a page or column, and the rest comes as another paragraph. */
  isCut: boolean;
}

async function paragraphOf(accessible: Accessible): Promise<Paragraph> {
  const [text = '', parent] = await Promise.all([accessible.allText(), accessible.parent()]);
  const [role, isCut] = await Promise.all([parent?.role(), endsElsewhere(accessible, text)]);
  const cell = ariaRole(role ?? 0) === 'cell' ? await parent?.text('Name') : undefined;
  return { text: text.replaceAll(EMBEDDED, ''), cell, isCut };
}

/** The place after a text's last character is the end of the whole paragraph, which for a first part lies far from it. */
async function endsElsewhere(accessible: Accessible, text: string): Promise<boolean> {
  if (text === '' || text.endsWith('\n')) return false;
  const [last, end] = await Promise.all([
    accessible.characterExtents(text.replace(/.$/su, '').length),
    accessible.characterExtents(text.length),
  ]);
  return last.height > 0 && end.height > 0 && (gapY(last, end) >= 0 || gapX(last, end) > last.height);
}

function separatorBetween(before: Paragraph | undefined, { cell }: Paragraph): string {
  if (before?.isCut && before.cell === cell) return '';
  if (!cell || !before?.cell) return '\n';
  if (cell === before.cell) return ' ';
  return cell.replace(/^\D+/, '') === before.cell.replace(/^\D+/, '') ? '\t' : '\n';
}
