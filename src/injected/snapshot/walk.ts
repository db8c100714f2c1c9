// Collects a snapshot's lines in one pass over the rendered tree.

import { normalizeWhiteSpace } from '../../elements/text.ts';
import { askForClosedRoots, checkForClosedShadow } from '../dom/closed-shadow-roots.ts';
import { isCodeEditor, isEditorDrawing } from '../dom/code-editors.ts';
import { type Descent, descend } from '../dom/descent.ts';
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
import { hasFallbackContent, isRendered, isVisuallyHidden, scrollsAlong } from '../dom/visibility.ts';
import { isGutter, isListing } from '../extract/code.ts';
import { clearAffixCache, flowOf, generatedWords, isStruck, keepsSpaces, marksOf, textOf } from '../extract/inline.ts';
import { knownRoots, observe } from '../settling/mutations.ts';
import { type ClickEvidence, clickableLines, clickEvidenceOf, delegatingListIn } from './clickables.ts';
import { applyLayout, isRoleRedundant, LEAF_TAGS, rootContext, type WalkContext } from './context.ts';
import { describe } from './describe.ts';
import type { Entry } from './entry.ts';
import { linkNamesakes } from './naming/namesakes.ts';
import { dropRepeatedLabels, foldNamelessRuns, simplifyLines, stripLabelMarks } from './simplify.ts';
import { clearRowLayouts } from './tables/columns.ts';
import type { ChildFilter } from './viewport-pruning.ts';

export interface WalkOptions {
  /** The elements to walk. By default, the top modal dialog or else the document. */
  roots?: Element[];
  childFilter?: ChildFilter;
  /** The walk stops once it has this many lines. */
  maxLines?: number;
  /** List every option of a select. */
  whole?: boolean;
}

const NEVER_RENDERED = new Set(['script', 'style', 'template', 'noscript', 'head', 'defs', 'title', 'desc']);
/** Controls that are laid out in parts, each of which may be clicked. */
const COMPOSITES = new Set(['gridcell', 'listbox', 'combobox']);
const ATOMIC_CONTROLS = new Set(['slider', 'checkbox', 'radio', 'switch']);
const POPUPS = new Set([...DIALOGS, 'menu', 'alert']);
const READABLE_SVG = 'text,a,foreignObject,[role],[tabindex],[onclick],[aria-label],:not(svg) > title';
/** Longer text goes on several lines, broken at line ends or spaces if it has any, so that paging can reach all of it. */
const MAX_TEXT_LENGTH = 1000;
const TEXT_CHUNKS = new RegExp(
  `(?:(?<=^|\\n)[ \\t]+)?\\S.{0,${MAX_TEXT_LENGTH}}(?=\\n|$)|\\S.{0,${MAX_TEXT_LENGTH}}(?=\\s|$)|\\S{1,${MAX_TEXT_LENGTH}}`,
  'gsu',
);
/** A row with no more child nodes than this is never cut, since its cells would lose their columns. */
const MAX_WHOLE_ROW = 200;
const DECORATION = /^[\p{Co}\s|·•]*$/u;
/** What is left between links. */
const PUNCTUATION = /^[\s.,:;/›»()[\]]+$/;

/** The items of long lists that each walk went into. A line may stand for many, as a paragraph does for its parts. */
const visitedItems = new WeakMap<Entry[], Element[]>();

export const itemsVisitedFor = (entries: Entry[]) => visitedItems.get(entries) ?? [];

export function walk(options: WalkOptions = {}): Entry[] {
  clearLabelCache();
  clearAffixCache();
  clearRowLayouts();
  observe(document);
  askForClosedRoots();
  const roots = options.roots ?? [modalDialog() ?? document.documentElement];
  return new Walk(options).from(roots.filter(Boolean));
}

/** The topmost modal dialog. Everything behind it is inert. */
export function modalDialog(): Element | undefined {
  const open = queryAll('dialog:modal', knownRoots());
  // The one that was opened last has the focus, and its backdrop covers the view.
  const inFront = open.length > 1 && (focusedElement() ?? elementAt(0, 0));
  return (inFront && closest(inFront, 'dialog:modal')) || open.at(-1);
}

class Walk {
  readonly #options: WalkOptions;
  readonly #entries: Entry[] = [];
  readonly #items: Element[] = [];
  #usedChars = 0;
  /** The text collected since the last line ended. */
  #pendingText: { text: string; context: WalkContext } | undefined;

  constructor(options: WalkOptions) {
    this.#options = options;
  }

  from(roots: Element[]): Entry[] {
    for (const root of roots) {
      descend(this.#visitElement(root, rootContext(root)));
      this.#flushText();
    }
    const entries = foldNamelessRuns(dropRepeatedLabels(this.#entries));
    linkNamesakes(entries);
    visitedItems.set(entries, this.#items);
    return entries;
  }

  *#visitElement(element: Element, outer: WalkContext): Descent {
    const tag = element.localName;
    if (NEVER_RENDERED.has(tag)) return;
    const style = getComputedStyle(element);
    const display = flowOf(element, style);
    if (!isRendered(element, display) || (element as HTMLElement).inert === true) return;
    if (tag === 'form' && isClobberedForm(element)) {
      this.#flushText();
      for (const child of childrenOf(element)) {
        if (isElement(child)) yield this.#visitElement(child, outer);
        else if (child instanceof Text && outer.visible && !outer.clippedBy) this.#addText(child.data, outer);
      }
      this.#flushText();
      return;
    }
    const inTextFlow = display === 'inline' || display === 'contents';
    const inline = tag !== 'br' && (inTextFlow || display.startsWith('inline'));
    const { cursor } = style;
    const visible = style.visibility === 'visible';
    const context: WalkContext = { ...outer, visible, pointer: cursor === 'pointer' };
    let role = roleOf(element);
    if (display !== 'contents' && (role || !inTextFlow) && !applyLayout(element, role, style, context)) return;
    if (!inline && tag !== 'br') {
      if (isLineNumberOrDrawing(element, outer)) return;
      context.block = element;
      context.struck ||= isStruck(style);
      if (tag === 'table') context.code = isListing(element) ? 'listing' : undefined;
      else if (element.hasAttribute('class') && isCodeEditor(element)) context.code = 'editor';
    }
    context.preformatted = keepsSpaces(style);
    if (element.ariaHidden === 'true') context.decorative = true;
    if (context.decorative && !outer.decorative && outer.control) context.noText = true;

    const isCell = role !== undefined && CELLS.has(role);
    const breaks = !inline || isCell || tag === 'label';
    const [opening, closing] =
      breaks || (role && inTextFlow) ? [] : marksOf(element, style, display, this.#pendingText?.text ?? '');
    if (breaks) this.#flushText();
    else if (opening) this.#addText(opening, outer);
    if (isCell) outer.cellStarts?.push({ element, at: this.#entries.length });
    if (isCell) context.cellStarts = undefined;

    const shown = visible && !context.clippedBy;
    const scrolls =
      shown && !inline && tag !== 'html' && context.code !== 'editor' && scrollsAlong(element, 'y', style);
    if (role && isRoleRedundant(element, role, context)) role = undefined;
    if (scrolls) role ??= 'group';
    if (shown && tag === 'label') this.#visitLabel(element as HTMLLabelElement, context);
    const mayClick = shown && !context.noClickables && !context.code && (!role || role === 'img' || scrolls);
    let evidence = mayClick ? clickEvidenceOf(element, cursor, outer) : undefined;
    const list = evidence && evidence !== 'tabindex' ? delegatingListIn(element, evidence) : undefined;
    if (list) context.list = list;
    if (list || scrolls || (evidence && isDivider(element))) evidence = undefined;

    if (evidence) yield this.#visitClickable(element, evidence, context);
    else if (role && shown) yield this.#visitWithRole(element, role, context, scrolls);
    else yield this.#visitChildren(element, context);
    if (breaks) this.#flushText();
    else if (closing) this.#addText(closing, outer);
  }

  /** A label's text is listed as its control's name. A hidden checkbox, radio or file input is listed at its label. */
  #visitLabel(label: HTMLLabelElement, context: WalkContext): void {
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
    context.nameAbove = nameOf(control, role);
    context.noClickables = true;
  }

  *#visitClickable(element: Element, evidence: ClickEvidence, context: WalkContext): Descent {
    this.#flushText();
    const at = this.#entries.length;
    const cells = context.cellStarts?.length;
    const { depth, zone, caption } = context;
    context.block = element;
    yield this.#visitChildren(element, context);
    this.#flushText();
    if (context.cellStarts?.length !== cells) return;
    const own = { name: '', depth, zone, node: element };
    this.#replace(at, clickableLines(own, evidence, this.#entries.slice(at), caption));
  }

  *#visitWithRole(element: Element, role: string, context: WalkContext, scrolls: boolean): Descent {
    this.#flushText();
    if (POPUPS.has(role) && context.zone === 'view') context.zone = 'dialog';
    const { depth, zone } = context;
    const entry: Entry = { ...describe(element, role, this.#options), depth, zone, node: element };
    if (role === 'img' && entry.name && context.nameAbove.includes(entry.name)) return;
    if (scrolls) entry.states?.push('scrollable');
    if (role === 'row' && (context.pointer || hasClickListener(element))) entry.states?.push('clickable');
    const at = this.#push(entry);
    context.depth++;
    context.nameAbove = NAMED_BY_CONTENT.has(role) ? `${context.nameAbove} ${entry.name}` : '';
    context.caption = entry.name;
    context.block = element;
    context.noText ||= isEditor(element);
    context.noClickables ||= context.noText || ATOMIC_CONTROLS.has(role);
    context.control = CONTROLS.has(role) && !COMPOSITES.has(role) ? element : undefined;
    const starts: WalkContext['cellStarts'] = role === 'row' ? [] : undefined;
    context.cellStarts = starts;
    yield this.#visitChildren(element, context);
    this.#flushText();
    const entries = this.#entries;
    const cells = starts?.map(({ element, at: start }, index) => ({
      element,
      lines: entries.slice(index === 0 ? at + 1 : start, starts[index + 1]?.at),
    }));
    this.#replace(at, simplifyLines(entry, entries.slice(at + 1), cells));
  }

  /** Replaces the entries from `at` on with `lines`, if given. */
  #replace(at: number, lines: Entry[] | undefined): void {
    if (!lines) return;
    this.#entries.length = at;
    for (const line of lines) this.#entries.push(line);
  }

  *#visitChildren(element: Element, context: WalkContext): Descent {
    const tag = element.localName;
    for (const area of tag === 'img' ? areasOf(element) : []) {
      this.#push({ ...describe(area, 'link'), depth: context.depth, zone: context.zone, node: area });
    }
    if (LEAF_TAGS.has(tag) || (tag === 'svg' && !element.querySelector(READABLE_SVG))) return;
    if (tag === 'canvas' && !hasFallbackContent(element)) return;
    const shadow = shadowRootOf(element);
    if (shadow) observe(shadow);
    else checkForClosedShadow(element);
    const children = childrenOf(element);
    const showsText =
      context.visible && !context.clippedBy && !context.noText && !(tag === 'details' && !element.hasAttribute('open'));
    if (showsText && !context.control && children.length === 0) this.#addText(generatedWords(element), context);
    const { childFilter, maxLines = Infinity } = this.#options;
    const shouldVisit =
      childFilter &&
      children.length > (context.cellStarts ? MAX_WHOLE_ROW : 8) &&
      childFilter(children.filter(isElement));
    let gap: Entry | undefined;
    for (const child of children) {
      if (this.#entries.length >= maxLines) return;
      if (child instanceof Text) {
        if (showsText && !gap && tag !== 'canvas')
          this.#addText(context.preformatted ? child.data : textOf(child), context);
      } else if (!isElement(child)) continue;
      else if (!shouldVisit || shouldVisit(child, this.#usedChars)) {
        gap = undefined;
        if (shouldVisit) this.#items.push(child);
        yield this.#visitElement(child, context);
      } else if (gap) gap.gap = (gap.gap ?? 0) + 1;
      else {
        this.#flushText();
        gap = { depth: context.depth, zone: 'rest', name: '', gap: 1, node: child };
        this.#push(gap);
      }
    }
  }

  #addText(text: string, context: WalkContext): void {
    if (this.#pendingText) this.#pendingText.text += text;
    else if (context.preformatted || /\S/.test(text)) this.#pendingText = { text, context };
  }

  #flushText(): void {
    if (!this.#pendingText) return;
    const { text, context } = this.#pendingText;
    this.#pendingText = undefined;
    const name = context.preformatted ? text.replace(/^\s*\n/, '').trimEnd() : normalizeWhiteSpace(text);
    const { depth, zone, block, nameAbove, caption, struck } = context;
    const words = context.preformatted ? normalizeWhiteSpace(name) : name;
    const isRepeated = words === caption || nameAbove.includes(stripLabelMarks(words) || words);
    if ((isRepeated && !struck) || DECORATION.test(name)) return;
    if (PUNCTUATION.test(name) && block.firstElementChild && !context.preformatted) return;
    for (const chunk of name.length > MAX_TEXT_LENGTH ? (name.match(TEXT_CHUNKS) ?? []) : [name]) {
      this.#push({ depth, zone, name: struck ? `~~${chunk}~~` : chunk, node: block });
    }
  }

  #push(entry: Entry): number {
    this.#usedChars += entry.name.length + 4;
    return this.#entries.push(entry) - 1;
  }
}

/** An editor's text is its field's value, so what it draws is left out. So are the numbers beside any code. */
function isLineNumberOrDrawing(element: Element, { code }: WalkContext): boolean {
  if (code === 'editor') return isEditorDrawing(element);
  return code === 'listing' ? element.localName === 'td' && element.nextElementSibling !== null : isGutter(element);
}

/** A rule between the items of a list that listens for them all. */
function isDivider(element: Element): boolean {
  return (
    (!element.firstChild && element.matches('hr,[role=separator],[class*=divider],[class*=separator]')) ||
    (element.ariaHidden === 'true' && element.matches('[class*=separator]'))
  );
}

function isElement(node: Node): node is Element {
  return node.nodeType === Node.ELEMENT_NODE;
}
