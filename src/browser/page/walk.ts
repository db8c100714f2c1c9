// Collects a snapshot's lines in one pass over what is drawn.
import type { Zone } from '../../snapshot/budget.ts';
import { clip } from '../../snapshot/line.ts';
import { describe } from './describe.ts';
import type { Entry } from './entry.ts';
import { forgetLabels } from './labels.ts';
import { takesClicks } from './listeners.ts';
import { observe } from './mutations.ts';
import { nameOf } from './names.ts';
import { CELLS, CONTROLS, DIALOGS, isEditor, NAMED_BY_CONTENT, NEED_A_NAME, roleOf } from './roles.ts';
import { foldRow } from './rows.ts';
import { consider } from './suspects.ts';
import type { Thinning } from './thinning.ts';
import { childrenOf, shadowOf, tidy } from './tree.ts';
import { isCollapsed, isRendered, scrollsAlong } from './visibility.ts';

export interface WalkOptions {
  root?: Element;
  thinning?: Thinning;
  /** The walk stops once it has this many lines. */
  most?: number;
  whole?: boolean;
}

/** What an element's content inherits from it. */
interface Context {
  depth: number;
  zone: Zone;
  /** Text that an enclosing name has said already. */
  said: string;
  /** The name of the table or group around, which its caption need not repeat. */
  caption: string;
  /** The element that text here is a line of. */
  block: Element;
  visible: boolean;
  collapsed: boolean;
  pointer: boolean;
  /** Inside a button or link, where nothing is clickable in its own right. */
  sealed: boolean;
  preformatted: boolean;
  /** Where each cell begins, for the row that is being walked. */
  cellStarts?: number[];
}

const NEVER_DRAWN = new Set(['script', 'style', 'template', 'noscript', 'head', 'defs', 'title', 'desc']);
const OPAQUE = new Set([
  'input',
  'select',
  'textarea',
  'iframe',
  'frame',
  'img',
  'video',
  'audio',
  'progress',
  'meter',
]);
const LISTS = new Set(['ul', 'ol', 'tbody']);
const POPUPS = new Set([...DIALOGS, 'menu', 'alert']);
const READABLE_SVG = 'text,a,foreignObject,[role],[tabindex],[onclick]';
/** With more text than this, an element that listens for clicks is doing so on behalf of what is in it. */
const MOST_CLICKABLE_TEXT = 300;
/** Longer text goes on several lines, broken at spaces if it has any, so that paging can reach all of it. */
const LONGEST_TEXT = 1000;
const PIECES = new RegExp(`\\S.{0,${LONGEST_TEXT}}(?=\\s|$)|\\S{1,${LONGEST_TEXT}}`, 'gsu');
const DECORATION = /^[\p{Co}\s|·•]*$/u;

export function walk(options: WalkOptions = {}): Entry[] {
  forgetLabels();
  observe(document);
  // Behind a modal dialog nothing can be used.
  const modal = [...document.querySelectorAll('dialog:modal')].at(-1);
  const root = options.root ?? modal ?? document.documentElement;
  return root ? new Walk(options).from(root) : [];
}

class Walk {
  readonly #options: WalkOptions;
  readonly #entries: Entry[] = [];
  readonly #view = { width: innerWidth, height: innerHeight };
  #spent = 0;
  /** The text met since the last line ended. */
  #run: { text: string; context: Context } | undefined;

  constructor(options: WalkOptions) {
    this.#options = options;
  }

  from(root: Element): Entry[] {
    const flags = { visible: true, collapsed: false, pointer: false, sealed: false, preformatted: false };
    this.#element(root, { depth: 0, zone: 'view', said: '', caption: '', block: root, ...flags });
    this.#endText();
    return this.#entries;
  }

  #element(element: Element, outer: Context): void {
    const tag = element.localName;
    if (NEVER_DRAWN.has(tag)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (!isRendered(element, display) || element.hasAttribute('inert')) return;
    const inline = tag !== 'br' && (display.startsWith('inline') || display === 'contents');
    const context: Context = { ...outer, visible: style.visibility === 'visible', pointer: style.cursor === 'pointer' };
    let role = roleOf(element);
    if (display !== 'contents' && (role || display !== 'inline')) this.#place(element, style, context);
    if (!inline && tag !== 'br') context.block = element;
    if (tag === 'pre') context.preformatted = true;

    const isCell = role !== undefined && CELLS.has(role);
    if (!inline || isCell) this.#endText();
    else if (display !== 'inline' && display !== 'contents') this.#addText(' ', outer);
    if (isCell) outer.cellStarts?.push(this.#entries.length);
    if (isCell) context.cellStarts = undefined;

    const shown = context.visible && !context.collapsed;
    const scrolls = shown && !inline && tag !== 'html' && scrollsAlong(element, 'y', style);
    if (role && this.#saysNothing(element, role)) role = undefined;
    if (shown && tag === 'label') this.#label(element as HTMLLabelElement, context);
    else if (shown && (!role || role === 'img') && this.#isClickable(element, context, outer)) role = 'clickable';
    if (scrolls) role ??= 'group';

    if (role && shown) this.#line(element, role, context, scrolls);
    else this.#content(element, context);
    if (!inline || isCell) this.#endText();
    else if (display !== 'inline' && display !== 'contents') this.#addText(' ', outer);
  }

  #place(element: Element, style: CSSStyleDeclaration, context: Context): void {
    const box = element.getBoundingClientRect();
    if (context.collapsed && style.position === 'fixed') context.collapsed = false;
    // A field with no size is often the real one behind a drawn check box or an editor.
    if (!OPAQUE.has(element.localName) && isCollapsed(element, box, style)) context.collapsed = true;
    if (element.localName === 'iframe' && box.width * box.height <= 1) context.collapsed = true;
    if (context.zone === 'dialog') return;
    const inView = box.bottom >= 0 && box.top < this.#view.height && box.right >= 0 && box.left < this.#view.width;
    context.zone = inView ? 'view' : 'rest';
  }

  #saysNothing(element: Element, role: string): boolean {
    if (role === 'cell' || role === 'rowheader') return true;
    if (role === 'columnheader') return !element.hasAttribute('aria-sort') && !takesClicks(element);
    return NEED_A_NAME.has(role) && !nameOf(element, role);
  }

  #isClickable(element: Element, context: Context, outer: Context): boolean {
    const tag = element.localName;
    if (outer.sealed || tag === 'html' || tag === 'body' || tag === 'slot' || LISTS.has(tag)) return false;
    if (
      (context.pointer && !outer.pointer && !element.closest('label')) ||
      (element.getAttribute('draggable') === 'true' && tag !== 'img')
    )
      return true;
    const list = tag === 'li' && !element.querySelector('a,button,input') && element.parentElement;
    const listened = takesClicks(element) || element.getAttribute('tabindex') === '0' || (list && takesClicks(list));
    return Boolean(listened) && element.textContent.length <= MOST_CLICKABLE_TEXT * 4 && isBrief(element);
  }

  /** A label's text is its control's name. If the control is hidden, the label is all there is to see of it. */
  #label(label: HTMLLabelElement, context: Context): void {
    const { control } = label;
    const role = control && roleOf(control);
    if (!control || !role) return;
    const hidden = !control.checkVisibility({ visibilityProperty: true });
    if (hidden && !control.matches('[type=checkbox],[type=radio],[type=file]')) return;
    this.#endText();
    if (hidden) this.#push({ ...describe(control, role), depth: context.depth, zone: context.zone, node: control });
    context.said = nameOf(control, role);
  }

  #line(element: Element, role: string, context: Context, scrolls: boolean): void {
    this.#endText();
    if (POPUPS.has(role) && context.zone === 'view') context.zone = 'dialog';
    const { depth, zone } = context;
    const entry: Entry = { ...describe(element, role, this.#options.whole), depth, zone, node: element };
    if (role === 'img' && context.said.includes(entry.name)) return;
    if (role === 'clickable' && entry.name.length > MOST_CLICKABLE_TEXT) entry.name = clip(entry.name, 60);
    if (scrolls) entry.states?.push('scrollable');
    if (role === 'row' && (context.pointer || takesClicks(element))) entry.states?.push('clickable');
    const before = this.#entries.at(-1);
    if (before && !before.role && before.name === entry.name && before.depth === depth && entry.value !== undefined) {
      if (!context.cellStarts) this.#entries.pop();
    }
    const at = this.#push(entry);
    if (isEditor(element)) return;
    context.depth++;
    context.said = NAMED_BY_CONTENT.has(role) ? `${context.said} ${entry.name}` : '';
    context.caption = entry.name;
    context.block = element;
    context.sealed ||= role === 'button' || role === 'link';
    context.cellStarts = role === 'row' ? [] : undefined;
    this.#content(element, context);
    this.#endText();
    this.#simplify(at, entry, context.cellStarts);
  }

  /** Takes out what says nothing of its own, now that the element's content is known. */
  #simplify(at: number, entry: Entry, cellStarts: number[] | undefined): void {
    const entries = this.#entries;
    const inside = entries.length - at - 1;
    const role = entry.role ?? '';
    if (cellStarts?.length) {
      const cells = cellStarts.map((start, index) =>
        entries.slice(index === 0 ? at + 1 : start, cellStarts[index + 1]),
      );
      const rest = foldRow(entry, cells);
      if (rest) entries.splice(at + 1, inside, ...rest);
      if (rest) return;
    }
    const only = inside === 1 ? entries[at + 1] : undefined;
    const wraps = only && CONTROLS.has(only.role ?? '') && (only.name === entry.name || !entry.name);
    if (only && wraps && (role === 'clickable' || role === 'gridcell')) {
      const states =
        role === 'gridcell' ? [...new Set([...(only.states ?? []), ...(entry.states ?? [])])] : only.states;
      entries.splice(at, 2, { ...only, states, depth: entry.depth });
    } else if (inside === 0 && !entry.name && entry.value === undefined && !CONTROLS.has(role)) {
      if (!OPAQUE.has(entry.node.localName) && role !== 'canvas' && role !== 'progressbar') entries.pop();
    }
  }

  #content(element: Element, context: Context): void {
    const tag = element.localName;
    if (OPAQUE.has(tag) || (tag === 'svg' && !element.querySelector(READABLE_SVG))) return;
    const shadow = shadowOf(element);
    if (shadow) observe(shadow);
    else consider(element);
    const children = childrenOf(element);
    const showsText = context.visible && !context.collapsed && !(tag === 'details' && !element.hasAttribute('open'));
    const { thinning, most = Infinity } = this.#options;
    const wanted = thinning && children.length > 8 && thinning(children.filter(isElement));
    let gap: Entry | undefined;
    for (const child of children) {
      if (this.#entries.length >= most) return;
      if (child instanceof Text) {
        if (showsText && !gap && tag !== 'canvas') this.#addText(child.data, context);
      } else if (!isElement(child)) continue;
      else if (!wanted || wanted(child, this.#spent)) {
        gap = undefined;
        this.#element(child, context);
      } else if (gap) gap.gap = (gap.gap ?? 0) + 1;
      else {
        this.#endText();
        gap = { depth: context.depth, zone: 'rest', name: '', gap: 1, node: child };
        this.#push(gap);
      }
    }
  }

  #addText(text: string, context: Context): void {
    if (this.#run) this.#run.text += text;
    else if (/\S/.test(text)) this.#run = { text, context };
  }

  #endText(): void {
    if (!this.#run) return;
    const { text, context } = this.#run;
    this.#run = undefined;
    const name = context.preformatted ? text.trim() : tidy(text);
    const { depth, zone, block, said, caption } = context;
    if (name === caption || said.includes(name) || DECORATION.test(name)) return;
    for (const piece of name.length > LONGEST_TEXT ? (name.match(PIECES) ?? []) : [name]) {
      this.#push({ depth, zone, name: piece, node: block });
    }
  }

  #push(entry: Entry): number {
    this.#spent += entry.name.length + 4;
    return this.#entries.push(entry) - 1;
  }
}

function isElement(node: Node): node is Element {
  return node.nodeType === Node.ELEMENT_NODE;
}

function isBrief(element: Element): boolean {
  const controls = element.querySelectorAll('a[href],button,input,select,textarea').length;
  return controls <= 2 && tidy(element.textContent).length <= MOST_CLICKABLE_TEXT;
}
