// Collects a snapshot's lines in one pass over what is drawn.

import { normalizeWhiteSpace } from '../../elements/text.ts';
import { askForClosedRoots, checkForClosedShadow } from '../dom/closed-shadow-roots.ts';
import { areasOf } from '../dom/image-maps.ts';
import { clearLabelCache } from '../dom/labels.ts';
import { hasClickListener } from '../dom/listeners.ts';
import { nameOf } from '../dom/names.ts';
import { CELLS, CONTROLS, DIALOGS, isEditor, NAMED_BY_CONTENT, roleOf } from '../dom/roles.ts';
import {
  childrenOf,
  closest,
  elementAt,
  focusedElement,
  isClobberedForm,
  queryAll,
  shadowRootOf,
} from '../dom/tree.ts';
import { isRendered, isVisuallyHidden, scrollsAlong } from '../dom/visibility.ts';
import { generatedWords, marksOf } from '../extract/inline.ts';
import { knownRoots, observe } from '../settling/mutations.ts';
import { clickableLines, listIn, type Sign, signOf } from './clickables.ts';
import { type Context, contextFor, OPAQUE, place, saysNothing } from './context.ts';
import { describe } from './describe.ts';
import type { Entry } from './entry.ts';
import { distill, stripLabelMarks, withoutEchoes } from './simplify.ts';
import type { ChildFilter } from './viewport-pruning.ts';

export interface WalkOptions {
  /** The elements to walk, in the place of the document. */
  roots?: Element[];
  childFilter?: ChildFilter;
  /** The walk stops once it has this many lines. */
  most?: number;
  whole?: boolean;
}

const NEVER_DRAWN = new Set(['script', 'style', 'template', 'noscript', 'head', 'defs', 'title', 'desc']);
/** Controls that are laid out in parts, each of which may be clicked. */
const COMPOSITES = new Set(['gridcell', 'listbox', 'combobox']);
const ONE_PIECE = new Set(['slider', 'checkbox', 'radio', 'switch']);
const POPUPS = new Set([...DIALOGS, 'menu', 'alert']);
const READABLE_SVG = 'text,a,foreignObject,[role],[tabindex],[onclick]';
/** Longer text goes on several lines, broken at spaces if it has any, so that paging can reach all of it. */
const LONGEST_TEXT = 1000;
const PIECES = new RegExp(`\\S.{0,${LONGEST_TEXT}}(?=\\s|$)|\\S{1,${LONGEST_TEXT}}`, 'gsu');
const DECORATION = /^[\p{Co}\s|·•]*$/u;

export function walk(options: WalkOptions = {}): Entry[] {
  clearLabelCache();
  observe(document);
  askForClosedRoots();
  const roots = options.roots ?? [modalDialog() ?? document.documentElement];
  return new Walk(options).from(roots.filter(Boolean));
}

/** Behind this, nothing can be used. */
export function modalDialog(): Element | undefined {
  const open = queryAll('dialog:modal', knownRoots());
  // The one that was opened last has the focus, and its backdrop covers the view.
  const inFront = open.length > 1 && (focusedElement() ?? elementAt(0, 0));
  return (inFront && closest(inFront, 'dialog:modal')) || open.at(-1);
}

class Walk {
  readonly #options: WalkOptions;
  readonly #entries: Entry[] = [];
  #spent = 0;
  /** The text met since the last line ended. */
  #run: { text: string; context: Context } | undefined;

  constructor(options: WalkOptions) {
    this.#options = options;
  }

  from(roots: Element[]): Entry[] {
    for (const root of roots) {
      this.#element(root, contextFor(root));
      this.#endText();
    }
    return withoutEchoes(this.#entries);
  }

  #element(element: Element, outer: Context): void {
    const tag = element.localName;
    if (NEVER_DRAWN.has(tag)) return;
    const style = getComputedStyle(element);
    const { display, cursor } = style;
    if (!isRendered(element, display) || (element as HTMLElement).inert === true) return;
    if (tag === 'form' && isClobberedForm(element)) {
      this.#endText();
      for (const child of childrenOf(element)) {
        if (isElement(child)) this.#element(child, outer);
        else if (child instanceof Text && outer.visible && !outer.clippedBy) this.#addText(child.data, outer);
      }
      this.#endText();
      return;
    }
    const flows = display === 'inline' || display === 'contents';
    const inline = tag !== 'br' && (flows || display.startsWith('inline'));
    const visible = style.visibility === 'visible';
    const context: Context = { ...outer, visible, pointer: cursor === 'pointer' };
    let role = roleOf(element);
    if (display !== 'contents' && (role || !flows) && !place(element, role, style, context)) return;
    if (!inline && tag !== 'br') context.block = element;
    if (tag === 'pre') context.preformatted = true;
    if (element.ariaHidden === 'true') context.decorative = true;
    if (context.decorative && !outer.decorative && outer.control) context.muted = true;

    const isCell = role !== undefined && CELLS.has(role);
    const breaks = !inline || isCell || tag === 'label';
    const [opening, closing] =
      flows && !role ? marksOf(element, style, this.#run?.text ?? '') : flows ? [] : [' ', ' '];
    if (breaks) this.#endText();
    else if (opening) this.#addText(opening, outer);
    if (isCell) outer.cellStarts?.push(this.#entries.length);
    if (isCell) context.cellStarts = undefined;

    const shown = visible && !context.clippedBy;
    const scrolls = shown && !inline && tag !== 'html' && scrollsAlong(element, 'y', style);
    if (role && saysNothing(element, role, context)) role = undefined;
    if (scrolls) role ??= 'group';
    if (shown && tag === 'label') this.#label(element as HTMLLabelElement, context);
    const mayClick = shown && !context.sealed && (!role || role === 'img' || scrolls);
    let sign = mayClick ? signOf(element, cursor, outer) : undefined;
    const list = sign && sign !== 'focuses' ? listIn(element, sign) : undefined;
    if (list) context.list = list;
    if (list || scrolls) sign = undefined;

    if (sign) this.#clickable(element, sign, context);
    else if (role && shown) this.#line(element, role, context, scrolls);
    else this.#content(element, context);
    if (breaks) this.#endText();
    else if (closing) this.#addText(closing, outer);
  }

  /** A label's text is its control's name. If the control is hidden, the label is all there is to see of it. */
  #label(label: HTMLLabelElement, context: Context): void {
    const { control } = label;
    if (!control) return;
    const role = roleOf(control);
    if (
      control.matches('[tabindex="-1"]') &&
      isVisuallyHidden(control, control.getBoundingClientRect(), getComputedStyle(control))
    )
      return;
    const hidden = !control.checkVisibility({ visibilityProperty: true });
    if (hidden && !(role && control.matches('[type=checkbox],[type=radio],[type=file]'))) return;
    if (hidden && role)
      this.#push({ ...describe(control, role), depth: context.depth, zone: context.zone, node: control });
    context.said = nameOf(control, role);
    context.sealed = true;
  }

  #clickable(element: Element, sign: Sign, context: Context): void {
    this.#endText();
    const at = this.#entries.length;
    const cells = context.cellStarts?.length;
    const { depth, zone, caption } = context;
    context.block = element;
    this.#content(element, context);
    this.#endText();
    if (context.cellStarts?.length !== cells) return;
    const own = { name: '', depth, zone, node: element };
    this.#replace(at, clickableLines(own, sign, this.#entries.slice(at), caption));
  }

  #line(element: Element, role: string, context: Context, scrolls: boolean): void {
    this.#endText();
    if (POPUPS.has(role) && context.zone === 'view') context.zone = 'dialog';
    const { depth, zone } = context;
    const entry: Entry = { ...describe(element, role, this.#options), depth, zone, node: element };
    if (role === 'img' && context.said.includes(entry.name)) return;
    if (scrolls) entry.states?.push('scrollable');
    if (role === 'row' && (context.pointer || hasClickListener(element))) entry.states?.push('clickable');
    const at = this.#push(entry);
    context.depth++;
    context.said = NAMED_BY_CONTENT.has(role) ? `${context.said} ${entry.name}` : '';
    context.caption = entry.name;
    context.block = element;
    context.muted ||= isEditor(element);
    context.sealed ||= context.muted || ONE_PIECE.has(role);
    context.control = CONTROLS.has(role) && !COMPOSITES.has(role) ? element : undefined;
    const starts: number[] | undefined = role === 'row' ? [] : undefined;
    context.cellStarts = starts;
    this.#content(element, context);
    this.#endText();
    const entries = this.#entries;
    const cells = starts?.map((start, index) => entries.slice(index === 0 ? at + 1 : start, starts[index + 1]));
    this.#replace(at, distill(entry, entries.slice(at + 1), cells));
  }

  /** Puts `lines`, if there are any, in the place of all from `at` on. */
  #replace(at: number, lines: Entry[] | undefined): void {
    if (!lines) return;
    this.#entries.length = at;
    for (const line of lines) this.#entries.push(line);
  }

  #content(element: Element, context: Context): void {
    const tag = element.localName;
    for (const area of tag === 'img' ? areasOf(element) : []) {
      this.#push({ ...describe(area, 'link'), depth: context.depth, zone: context.zone, node: area });
    }
    if (OPAQUE.has(tag) || (tag === 'svg' && !element.querySelector(READABLE_SVG))) return;
    const shadow = shadowRootOf(element);
    if (shadow) observe(shadow);
    else checkForClosedShadow(element);
    const children = childrenOf(element);
    const showsText =
      context.visible && !context.clippedBy && !context.muted && !(tag === 'details' && !element.hasAttribute('open'));
    if (showsText && !context.control && children.length === 0) this.#addText(generatedWords(element), context);
    const { childFilter, most = Infinity } = this.#options;
    const wanted = childFilter && children.length > 8 && childFilter(children.filter(isElement));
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
    const name = context.preformatted ? text.trim() : normalizeWhiteSpace(text);
    const { depth, zone, block, said, caption } = context;
    if (name === caption || said.includes(stripLabelMarks(name) || name) || DECORATION.test(name)) return;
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
