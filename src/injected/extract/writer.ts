// Writes the readable content of elements as Markdown or as plain text.

import { toGrid } from '../../elements/table.ts';
import { renderTable } from '../../elements/table-formats.ts';
import { escapeRefs, normalizeWhiteSpace } from '../../elements/text.ts';
import { checkForClosedShadow } from '../dom/closed-shadow-roots.ts';
import { codeEditorOf, drawnTextOf, editorTextOf, isCodeEditor } from '../dom/code-editors.ts';
import { type Descent, descend } from '../dom/descent.ts';
import { idOf } from '../dom/ids.ts';
import { explicitName, saysAlready } from '../dom/names.ts';
import { roleOf } from '../dom/roles.ts';
import { childrenOf, isClobberedForm, shadowRootOf } from '../dom/tree.ts';
import { checkedOf, fieldValueOf, isMasked } from '../dom/values.ts';
import {
  escapesClip,
  hasFallbackContent,
  isCanvasLayer,
  isCollapsed,
  isForScreenReaders,
  isInFixedBar,
  isOutOfView,
  isRendered,
  isVisuallyHidden,
  scrollsAlong,
} from '../dom/visibility.ts';
import { observe } from '../settling/mutations.ts';
import { iconNameOf } from '../snapshot/naming/hints.ts';
import { isCodeStyle, isGutter, isListing, listingText, preformattedText } from './code.ts';
import { flowOf, generatedWords, isStruck, keepsSpaces, marksOf, textOf } from './inline.ts';
import type { Block, Content } from './protocol.ts';
import { cellsInColumns, type Row, RowReader, readRows, rowsOf, TABLES } from './tables.ts';
import { isVirtual, isVirtualList } from './virtual-grid.ts';

const SKIPPED_TAGS = new Set('script style template noscript head video audio title desc defs'.split(' '));
export const PAGE_CHROME = new Set(['navigation', 'banner', 'contentinfo', 'search']);
/** A smaller canvas is an icon or a spark line. */
const MIN_CANVAS_PX = 40;
/** Icon fonts' glyphs, soft hyphens and zero-width spaces. */
const INVISIBLE = /[\p{Co}\u00ad\u200b]/gu;

interface WriterOptions {
  plain: boolean;
  /** It stops soon after this many characters. */
  maxChars?: number;
  skipsPageChrome?: boolean;
  /** Leave out the words that are there only for screen readers. */
  onlySeen?: boolean;
}

export class Writer {
  readonly #blocks: Block[] = [];
  readonly #plain: boolean;
  readonly #skipsPageChrome: boolean;
  readonly #onlySeen: boolean;
  #charsLeft: number;
  #partialEditor = false;
  #partialList = false;
  #text = '';
  #followsSpace = true;
  /** The prefix of the next block, and of the blocks after it. */
  #marker = '';
  #indent = '';
  /** The styles of the innermost block. */
  #block = { struck: false, inFixedBar: false };

  constructor({ plain, maxChars = Infinity, skipsPageChrome = false, onlySeen = false }: WriterOptions) {
    this.#plain = plain;
    this.#onlySeen = onlySeen;
    this.#charsLeft = maxChars;
    this.#skipsPageChrome = skipsPageChrome;
  }

  /** An editor or a field that is asked for by itself gives its exact text, with no markup. */
  write(root: Element): void {
    const editor = codeEditorOf(root);
    if (editor) this.#blocks.push(this.#editorText(editor));
    else if (root.matches('input,textarea,select')) this.#blocks.push(fieldText(root));
    else if (root.matches('img,svg,video') && !root.textContent.trim()) this.#add({ kind: 'canvas', id: idOf(root) });
    else descend(this.#element(root, true));
    this.#endBlock();
  }

  content(): Content {
    return { blocks: this.#blocks, partialEditor: this.#partialEditor, partialList: this.#partialList };
  }

  /** Makes the function that reads a table's rows. */
  rowReader(): (row: Element, mayBeHeader: boolean) => Row {
    const reader = new RowReader(
      (cell) => this.#lineOf(cell, true) || this.#lineOf(cell) || iconText(cell),
      !this.#plain,
    );
    return (row, mayBeHeader) => reader.read(row, mayBeHeader);
  }

  *#element(element: Element, isRoot = false): Descent {
    const tag = element.localName;
    if (SKIPPED_TAGS.has(tag)) return;
    const style = getComputedStyle(element);
    if (!isRendered(element, style.display)) return;
    const display = flowOf(element, style);
    const inline = display.startsWith('inline') || display === 'contents';
    const box = inline ? undefined : element.getBoundingClientRect();
    if (box && (isClosed(element, box, style) || isVisuallyHidden(element, box, style))) return;
    if (box && this.#block.inFixedBar && isOutOfView(box)) return;
    if (this.#onlySeen && !element.matches('input') && isForScreenReaders(element, style)) return;
    const clobbered = isClobberedForm(element);
    const role = (!clobbered && roleOf(element)) || '';
    if ((this.#skipsPageChrome && PAGE_CHROME.has(role)) || (!inline && !clobbered && isGutter(element))) return;
    const visible = style.visibility === 'visible';
    const outer = this.#block;
    if (!inline || tag === 'br') this.#endBlock();
    if (box)
      this.#block = {
        struck: outer.struck || isStruck(style),
        inFixedBar: isInFixedBar(element, box, style, outer.inFixedBar),
      };
    const [opening, closing] = inline ? marksOf(element, style, display, this.#text) : ['', ''];
    this.#append(opening);
    const plainContent = !visible || clobbered;
    if (!plainContent && tag === 'li' && !isRoot && !this.#onlySeen)
      yield this.#nested(element, markerOf(element), '  ');
    else if (!plainContent && tag === 'blockquote' && !this.#plain) yield this.#nested(element, '> ', '> ');
    else if (
      plainContent ||
      !(this.#writeWhole(element, role, inline ? undefined : style) || this.#writeMarkup(element, role))
    )
      yield this.#children(element, style);
    this.#append(closing);
    if (!inline) this.#endBlock();
    this.#block = outer;
  }

  /** Writes an element that is not read as flowing text, and says whether it was one. `style` is given for a block. */
  #writeWhole(element: Element, role: string, style: CSSStyleDeclaration | undefined): boolean {
    const tag = element.localName;
    if (role === 'iframe') this.#add({ kind: 'frame', id: idOf(element) });
    else if (tag === 'canvas') return this.#canvas(element);
    else if (style && isCodeEditor(element)) this.#code(this.#editorText(element));
    else if (tag === 'textarea' && fieldText(element).includes('\n')) this.#code(fieldText(element));
    else if (tag === 'input' || tag === 'textarea' || tag === 'select') this.#append(` ${fieldText(element)} `);
    else if (isListing(element)) this.#code(listingText(element));
    else if (TABLES.has(role) && !isLayoutTable(element)) return this.#table(element);
    else if (tag === 'pre' || (style && isCodeStyle(style))) this.#code(preformattedText(element).replace(/\n+$/, ''));
    else if (role === 'img' && !element.querySelector('text,[aria-label]')) this.#picture(element);
    else if (role === 'checkbox' && !element.textContent.trim()) this.#append(` ${fieldText(element)} `);
    else return false;
    return true;
  }

  /** Writes an element that Markdown has a form for, and says whether it was one. */
  #writeMarkup(element: Element, role: string): boolean {
    const tag = element.localName;
    if (this.#plain) return false;
    if (role === 'heading') {
      const text = this.#lineOf(element);
      const level = Math.min(Number(element.ariaLevel ?? tag[1]) || 2, 6);
      if (text) this.#add(`${'#'.repeat(level)} ${text}`);
    } else if (tag === 'hr') this.#add('---');
    else if (tag === 'code') this.#wrap(element, (text) => `\`${text}\``);
    else if (element instanceof HTMLAnchorElement && addressOf(element)) {
      this.#wrap(element, (text) => `[${text}](${addressOf(element)})`);
    } else return false;
    return true;
  }

  *#children(element: Element, style: CSSStyleDeclaration): Descent {
    const shadow = shadowRootOf(element);
    if (shadow) observe(shadow);
    else checkForClosedShadow(element);
    const showsText = style.visibility === 'visible' && !(element instanceof HTMLDetailsElement && !element.open);
    this.#partialList ||= scrollsAlong(element, 'y', style) && isVirtualList(element);
    const children = childrenOf(element);
    if (showsText && children.length === 0) this.#append(generatedWords(element));
    for (const child of children) {
      if (this.#charsLeft < 0) return;
      if (child instanceof Element) yield this.#element(child);
      else if (child instanceof Text && showsText) this.#append(textOf(child), keepsSpaces(style));
    }
  }

  #lineOf(element: Element, onlySeen = this.#onlySeen): string {
    const writer = new Writer({ plain: this.#plain, onlySeen });
    const style = getComputedStyle(element);
    // An inline element has had its marks already.
    writer.#block.struck = style.display !== 'inline' && isStruck(style);
    descend(writer.#children(element, style));
    writer.#endBlock();
    const text = writer.#blocks.filter((block) => typeof block === 'string').join(' ');
    return this.#plain ? text : text.replace(/^\\(?!@)/, '').replaceAll('\n', ' ');
  }

  #wrap(element: Element, form: (text: string) => string): void {
    const text = this.#lineOf(element);
    if (!text) return;
    if (/^\s/.test(element.textContent)) this.#append(' ');
    this.#append(form(text), true);
    if (/\s$/.test(element.textContent)) this.#append(' ');
  }

  /** Collapses white space as the browser does, unless it is `kept`. */
  #append(given: string, kept = false): void {
    const shown = given.replace(INVISIBLE, '');
    const collapsed = kept ? withLineFeeds(shown) : shown.replace(/\s+/g, ' ');
    const text = !kept && this.#followsSpace ? collapsed.trimStart() : collapsed;
    if (!text) return;
    this.#text += text;
    this.#followsSpace = /\s/.test(text.slice(-1));
  }

  *#nested(element: Element, marker: string, indent: string): Descent {
    this.#endBlock();
    const outer = this.#indent;
    this.#marker = (this.#marker || outer) + marker;
    this.#indent += indent;
    yield this.#children(element, getComputedStyle(element));
    this.#endBlock();
    this.#marker = '';
    this.#indent = outer;
  }

  #picture(element: Element): void {
    const name = element.localName !== 'img' && element.ariaHidden === 'true' ? '' : explicitName(element);
    const around = element.parentElement;
    if (name && !(around && saysAlready(around, element, name)))
      this.#append(this.#plain ? ` ${name} ` : ` ![${name}] `);
  }

  #canvas(element: Element): boolean {
    const { width, height } = element.getBoundingClientRect();
    this.#picture(element);
    if (Math.min(width, height) >= MIN_CANVAS_PX && !isCanvasLayer(element))
      this.#add({ kind: 'canvas', id: idOf(element) });
    return !hasFallbackContent(element);
  }

  #editorText(editor: Element): string {
    const text = editorTextOf(editor);
    this.#partialEditor ||= text === undefined;
    return text ?? drawnTextOf(editor);
  }

  #code(source: string): void {
    if (!source.trim()) return;
    const longest = (source.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
    const fence = '`'.repeat(longest + 1);
    const fenced = () => `${fence}\n${escapeRefs(withLineFeeds(source).replace(/\n+$/, ''))}\n${fence}`;
    this.#add(this.#plain ? source : fenced());
  }

  #table(table: Element): boolean {
    const elements = rowsOf(table);
    if (elements.length === 0) return false;
    const caption = table.querySelector(':scope > caption');
    if (caption) this.#add(this.#lineOf(caption));
    if (isVirtual(table, elements)) this.#add({ kind: 'grid', id: idOf(table) });
    else {
      const rows = toGrid(cellsInColumns(readRows(elements, this.rowReader(), this.#charsLeft)));
      const text = renderTable({ rows }, this.#plain ? 'text' : 'markdown');
      if (text) this.#add(this.#plain ? text : escapeRefs(text));
    }
    return true;
  }

  #endBlock(): void {
    if (!this.#text) return;
    const text = this.#text.replace(/^\s*\n/, '').trimEnd();
    this.#text = '';
    this.#followsSpace = true;
    if (!text) return;
    const marked = this.#block.struck ? `~~${text}~~` : text;
    this.#add(this.#plain ? marked : escapeRefs(marked).replace(/^(?=#+ |```|\| |> |[-+~] ["@])/gm, '\\'));
  }

  #add(block: Block): void {
    this.#endBlock();
    if (typeof block !== 'string') this.#blocks.push(block);
    else {
      const text =
        (this.#marker || this.#indent) + (this.#indent ? block.replaceAll('\n', `\n${this.#indent}`) : block);
      const last = this.#blocks.at(-1);
      const continuesList = this.#marker && typeof last === 'string' && /^\s*(-|\d+\.) /.test(last.slice(0, 40));
      if (continuesList) this.#blocks[this.#blocks.length - 1] += `\n${text}`;
      else this.#blocks.push(text);
      this.#marker = '';
      this.#charsLeft -= text.length;
    }
  }
}

function isLayoutTable(table: Element): boolean {
  return (
    table.querySelector('table,iframe') !== null || (table.querySelector('pre') !== null && !table.querySelector('th'))
  );
}

function isClosed(element: Element, box: DOMRect, style: CSSStyleDeclaration): boolean {
  const floatsOut = (child: Node) => child instanceof Element && escapesClip(child, getComputedStyle(child), element);
  return isCollapsed(element, box, style) && !childrenOf(element).some(floatsOut);
}

const withLineFeeds = (text: string) => text.replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n');

/** For a cell with no text: the name of the icon that it shows. */
function iconText(cell: Element): string {
  const named = [...cell.querySelectorAll('[aria-label],[title]')].find((each) => each.checkVisibility());
  const icon = named
    ? (named.ariaLabel ?? named.getAttribute('title'))
    : cell.firstElementChild?.checkVisibility() && iconNameOf(cell);
  return normalizeWhiteSpace(icon || '');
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
  return isMasked(field) ? '' : (fieldValueOf(field) ?? (field as HTMLInputElement).value ?? '');
}

/** The link's URL, relative on the same origin. Empty for a link within the page. */
function addressOf(link: HTMLAnchorElement): string {
  if (!/^(https?|mailto|tel):$/.test(link.protocol) || link.getAttribute('href')?.startsWith('#')) return '';
  const address = link.origin === location.origin ? link.pathname + link.search + link.hash : link.href;
  return address.replace(/[()\s]/g, (character) => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`);
}
