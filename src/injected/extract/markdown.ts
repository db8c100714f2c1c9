// The readable content of a document as Markdown.

import { renderTable } from '../../elements/table-formats.ts';
import { normalizeWhiteSpace } from '../../elements/text.ts';
import { checkForClosedShadow } from '../dom/closed-shadow-roots.ts';
import { idOf } from '../dom/ids.ts';
import { roleOf } from '../dom/roles.ts';
import { renderedText } from '../dom/text.ts';
import { childrenOf, isClobberedForm, shadowRootOf } from '../dom/tree.ts';
import { checkedOf, fieldValueOf, isMasked } from '../dom/values.ts';
import { escapesClip, isCollapsed, isRendered, isVisuallyHidden } from '../dom/visibility.ts';
import { observe } from '../settling/mutations.ts';
import { marksOf } from './inline.ts';
import { readTable } from './tables.ts';

/** Text, or the id of a frame whose own text goes there. */
export type Block = string | number;

const SKIPPED_TAGS = new Set([
  'script',
  'style',
  'template',
  'noscript',
  'head',
  'canvas',
  'video',
  'audio',
  'title',
  'defs',
]);
const PAGE_CHROME = new Set(['navigation', 'banner', 'contentinfo', 'search']);
const TABLES = new Set(['table', 'grid', 'treegrid']);

/** Stops soon after `maxChars` characters. */
export function markdown(roots: Element[] | undefined, maxChars: number): Block[] {
  const hasMain = !roots && Boolean(document.querySelector('main,[role=main],article')?.checkVisibility());
  const writer = new Writer(maxChars, hasMain);
  for (const start of roots ?? [document.body ?? document.documentElement]) {
    if (start) writer.element(start);
    writer.finish();
  }
  return writer.finish();
}

function isClosed(element: Element, box: DOMRect, style: CSSStyleDeclaration): boolean {
  const floatsOut = (child: Node) => child instanceof Element && escapesClip(child, getComputedStyle(child), element);
  return isCollapsed(element, box, style) && !childrenOf(element).some(floatsOut);
}

/** Escapes page text that would read as a ref and its role. */
function escapeRefs(text: string): string {
  return text.replace(/@(?=\d+\s*\[)/g, '\\@').replace(/(?<=\\@\d+\s*)\[/g, '\\[');
}

class Writer {
  readonly #blocks: Block[] = [];
  readonly #skipsPageChrome: boolean;
  #charsLeft: number;
  #text = '';
  /** The prefix of the next block, and of the blocks after it. */
  #marker = '';
  #indent = '';

  constructor(maxChars: number, skipsPageChrome = false) {
    this.#charsLeft = maxChars;
    this.#skipsPageChrome = skipsPageChrome;
  }

  finish(): Block[] {
    this.#endBlock();
    return this.#blocks;
  }

  element(element: Element): void {
    const tag = element.localName;
    if (SKIPPED_TAGS.has(tag)) return;
    const style = getComputedStyle(element);
    if (!isRendered(element, style.display)) return;
    const inline = style.display.startsWith('inline') || style.display === 'contents';
    const box = inline ? undefined : element.getBoundingClientRect();
    if (box && (isClosed(element, box, style) || isVisuallyHidden(element, box, style))) return;
    const role = (!isClobberedForm(element) && roleOf(element)) || '';
    if (this.#skipsPageChrome && PAGE_CHROME.has(role)) return;
    const visible = style.visibility === 'visible';
    if (!inline || tag === 'br') this.#endBlock();
    const [opening, closing] = style.display === 'inline' ? marksOf(element, style, this.#text) : ['', ''];
    this.#text += opening;
    if (!visible || !this.#writeMarkup(element, role, inline)) this.#children(element, visible);
    this.#text += closing;
    if (!inline) this.#endBlock();
    else if (style.display !== 'inline' && style.display !== 'contents') this.#text += ' ';
  }

  /** Writes an element that Markdown has a form for, and says whether it was one. */
  #writeMarkup(element: Element, role: string, inline: boolean): boolean {
    const tag = element.localName;
    if (role === 'iframe') this.#add(idOf(element));
    else if (role === 'heading') {
      const text = this.#lineOf(element);
      const level = Math.min(Number(element.ariaLevel ?? tag[1]) || 2, 6);
      if (text) this.#add(`${'#'.repeat(level)} ${text}`);
    } else if (tag === 'pre') this.#code(renderedText(element));
    else if (TABLES.has(role) && !element.querySelector('table,iframe')) this.#table(element);
    else if (tag === 'li') this.#nested(element, markerOf(element), '  ');
    else if (tag === 'blockquote') this.#nested(element, '> ', '> ');
    else if (tag === 'hr') this.#add('---');
    else if (tag === 'img') this.#text += element.getAttribute('alt') ? ` ![${element.getAttribute('alt')}] ` : '';
    else if (tag === 'input' || tag === 'textarea' || tag === 'select') this.#text += ` ${fieldText(element)} `;
    else if (tag === 'code' && inline) this.#wrap(element, (text) => `\`${text}\``);
    else if (element instanceof HTMLAnchorElement && addressOf(element)) {
      this.#wrap(element, (text) => `[${text}](${addressOf(element)})`);
    } else return false;
    return true;
  }

  #children(element: Element, visible: boolean): void {
    const shadow = shadowRootOf(element);
    if (shadow) observe(shadow);
    else checkForClosedShadow(element);
    const showsText = visible && !(element instanceof HTMLDetailsElement && !element.open);
    for (const child of childrenOf(element)) {
      if (this.#charsLeft < 0) return;
      if (child instanceof Element) this.element(child);
      else if (child instanceof Text && showsText) this.#text += child.data;
    }
  }

  #lineOf(element: Element): string {
    if (!element.firstElementChild && !shadowRootOf(element))
      return escapeRefs(normalizeWhiteSpace(element.textContent));
    const writer = new Writer(Infinity);
    writer.#children(element, true);
    return normalizeWhiteSpace(
      writer
        .finish()
        .filter((block) => typeof block === 'string')
        .join(' '),
    );
  }

  #wrap(element: Element, form: (text: string) => string): void {
    const text = this.#lineOf(element);
    const space = (edge: RegExp) => (edge.test(element.textContent) ? ' ' : '');
    if (text) this.#text += space(/^\s/) + form(text) + space(/\s$/);
  }

  #nested(element: Element, marker: string, indent: string): void {
    this.#endBlock();
    const outer = this.#indent;
    this.#marker = (this.#marker || outer) + marker;
    this.#indent += indent;
    this.#children(element, true);
    this.#endBlock();
    this.#marker = '';
    this.#indent = outer;
  }

  #code(source: string): void {
    const longest = Math.max(2, ...(source.match(/`+/g) ?? []).map((run) => run.length));
    const fence = '`'.repeat(longest + 1);
    const text = escapeRefs(source.replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n').replace(/\n+$/, ''));
    if (text.trim()) this.#add(`${fence}\n${text}\n${fence}`);
  }

  #table(table: Element): void {
    const caption = table.querySelector(':scope > caption');
    if (caption) this.#add(this.#lineOf(caption));
    const grid = readTable(table, (cell) => this.#lineOf(cell), this.#charsLeft);
    if (grid.length > 0) this.#add(renderTable({ rows: grid }, 'markdown'));
    else this.#children(table, true);
  }

  #endBlock(): void {
    const text = normalizeWhiteSpace(this.#text.replace(/\p{Co}/gu, ''));
    this.#text = '';
    if (text) this.#add(escapeRefs(text).replace(/^(?=#+ |```|\| |> |[-+~] ["@])/, '\\'));
  }

  #add(block: Block): void {
    this.#endBlock();
    if (typeof block === 'number') this.#blocks.push(block);
    else {
      const text = (this.#marker || this.#indent) + block.replaceAll('\n', `\n${this.#indent}`);
      const last = this.#blocks.at(-1);
      const continuesList = this.#marker && typeof last === 'string' && /^\s*(-|\d+\.) /.test(last.slice(0, 40));
      if (continuesList) this.#blocks[this.#blocks.length - 1] += `\n${text}`;
      else this.#blocks.push(text);
      this.#marker = '';
      this.#charsLeft -= text.length;
    }
  }
}

const numbers = new WeakMap<Element, number>();

function markerOf(item: Element): string {
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement)) return '- ';
  const previous = item.previousElementSibling && numbers.get(item.previousElementSibling);
  const number = (item as HTMLLIElement).value || (previous ?? list.start - 1) + 1;
  numbers.set(item, number);
  return `${number}. `;
}

function fieldText(field: Element): string {
  const checked = checkedOf(field);
  if (checked !== undefined) return checked ? '[x]' : '[ ]';
  return isMasked(field) ? '' : (fieldValueOf(field) ?? (field as HTMLInputElement).value);
}

/** The link's URL, relative on the same origin. Empty for a link within the page. */
function addressOf(link: HTMLAnchorElement): string {
  if (!/^(https?|mailto|tel):$/.test(link.protocol) || link.getAttribute('href')?.startsWith('#')) return '';
  const address = link.origin === location.origin ? link.pathname + link.search + link.hash : link.href;
  return address.replace(/[()\s]/g, (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
