// Accessible names, after the W3C's "Accessible Name and Description Computation".

import { normalizeForMatch, normalizeWhiteSpace } from '../../elements/text.ts';
import { figureMarksOf, flowOf, generated, textOf } from '../extract/inline.ts';
import { ariaOf } from './aria.ts';
import { labelsOf } from './labels.ts';
import { NAMED_BY_CONTENT } from './roles.ts';
import { renderedText } from './text.ts';
import { childrenOf, shadowRootOf } from './tree.ts';
import { isMasked } from './values.ts';

const LABELABLE = 'input,select,textarea,button,meter,progress,output';
const CAPTION_TAGS: Record<string, string> = {
  fieldset: 'legend',
  table: 'caption',
  svg: 'title',
  path: 'title',
  rect: 'title',
  circle: 'title',
};
const BUTTON_DEFAULTS: Record<string, string> = { submit: 'Submit', reset: 'Reset', button: '' };
/** A submenu or subtree is not part of its item's name. */
const EXCLUDED_FROM_NAME = '[role=group],[role=menu],[role=tree],[role=listbox],select,textarea,script,style,noscript';
/** Icon fonts draw with private-use characters, which mean nothing as text. */
export const ICON_GLYPHS = /\p{Co}/gu;

interface NameOptions {
  /** The element being named, which is left out of its own label. */
  subject: Element;
  /** Include hidden content, as when `aria-labelledby` refers to a hidden element. */
  withHidden?: boolean;
  /** Include the content of ::before and ::after, which is slow to read. */
  withGenerated?: boolean;
}

export function nameOf(element: Element, role: string | undefined): string {
  const name =
    explicitName(element) ||
    (role && NAMED_BY_CONTENT.has(role) && contentName(element)) ||
    element.getAttribute('title') ||
    element.getAttribute('placeholder') ||
    element.getAttribute('aria-placeholder') ||
    hostName(element) ||
    ((role === 'link' || role === 'button') && wrapperTitle(element)) ||
    '';
  return normalizeWhiteSpace(name);
}

/** The name from ARIA, attributes or a label, as opposed to the name from content. */
export function explicitName(element: Element): string {
  return normalizeWhiteSpace(labelledByName(element) || attributeName(element) || labelText(element));
}

/** A field in a shadow root takes its host's name, since a label outside can only refer to the host. */
function hostName(element: Element): string {
  const root = element.matches(LABELABLE) && element.getRootNode();
  return root instanceof ShadowRoot ? explicitName(root.host) : '';
}

/** The tooltip of the box around an icon is the one that a person sees for it. */
function wrapperTitle({ parentElement: wrapper }: Element): string | null {
  return wrapper?.childElementCount === 1 && !wrapper.textContent.trim() ? wrapper.getAttribute('title') : null;
}

function contentName(subject: Element): string {
  const read = (options: NameOptions) => textFromContent(subject, options).replace(ICON_GLYPHS, '').trim();
  return read({ subject }) || read({ subject, withGenerated: true });
}

function labelledByName(subject: Element): string {
  if (!subject.hasAttribute('aria-labelledby')) return '';
  const root = subject.getRootNode() as Document | ShadowRoot;
  const ids = subject.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const labels = subject.ariaLabelledByElements ?? ids.flatMap((id) => root.getElementById(id) ?? []);
  const read = (label: Element) =>
    attributeName(label) ||
    textFromContent(label, { subject, withHidden: !label.checkVisibility({ visibilityProperty: true }) });
  return labels.map(read).join(' ').trim();
}

/** The name from the element's own attributes, or from its legend, caption or title child. */
function attributeName(element: Element): string {
  const label = ariaOf(element, 'aria-label')?.trim();
  if (label) return label;
  const tag = element.localName;
  if (tag === 'img' || tag === 'area') return element.getAttribute('alt') ?? '';
  if (element instanceof HTMLInputElement) {
    if (element.type === 'image') return element.alt;
    return element.type in BUTTON_DEFAULTS ? element.value || (BUTTON_DEFAULTS[element.type] ?? '') : '';
  }
  const caption = Object.hasOwn(CAPTION_TAGS, tag) && element.querySelector(`:scope > ${CAPTION_TAGS[tag]}`);
  return caption
    ? textFromContent(caption, { subject: element, withHidden: element instanceof SVGElement }).trim()
    : '';
}

function labelText(subject: Element): string {
  if (!subject.matches(LABELABLE) && !subject.localName.includes('-')) return '';
  const texts = labelsOf(subject).map((label) => (attributeName(label) || textFromContent(label, { subject })).trim());
  return [...new Set(texts)].join(' ').trim();
}

function textFromContent(element: Element, options: NameOptions): string {
  const isLeaf = !element.firstElementChild && !shadowRootOf(element) && element.localName !== 'slot';
  const first = element.firstChild;
  let text = '';
  if (isLeaf)
    text = first instanceof Text && !first.nextSibling && !options.withGenerated ? textOf(first) : element.textContent;
  else {
    for (const child of childrenOf(element)) {
      if (child instanceof Text) text += options.withGenerated ? child.data : textOf(child);
      else if (child instanceof Element) text += textOfChild(child, options, text);
    }
  }
  return options.withGenerated ? generated(element, '::before') + text + generated(element, '::after') : text;
}

function textOfChild(element: Element, options: NameOptions, before: string): string {
  if (element === options.subject || element.matches(EXCLUDED_FROM_NAME)) return ' ';
  const style = getComputedStyle(element);
  const display = flowOf(element, style);
  const hidden = display === 'none' || style.visibility !== 'visible' || element.ariaHidden === 'true';
  if (hidden && !options.withHidden) return '';
  if (element instanceof HTMLInputElement && !(element.type in BUTTON_DEFAULTS)) {
    return element.type === 'checkbox' || element.type === 'radio' || isMasked(element) ? ' ' : ` ${element.value} `;
  }
  const ownName = attributeName(element);
  // An icon often repeats the words beside it.
  if (ownName && element.matches('img,svg') && saysAlready(options.subject, element, ownName)) return ' ';
  if (ownName) return ` ${ownName} `;
  if (element.localName === 'svg' && !element.querySelector('text')) return '';
  const text = textFromContent(element, options) || element.getAttribute('title') || '';
  const marks = display.startsWith('inline') && figureMarksOf(element, style, before);
  if (marks) return marks[0] + text + marks[1];
  return (display === 'inline' || display === 'contents') && element.localName !== 'br' ? text : ` ${text} `;
}

/** Whether the words that `subject` shows begin with the name of an icon in it. */
export function saysAlready(subject: Element, icon: Element, name: string): boolean {
  const words = subject.textContent.replace(icon.textContent, '');
  return (
    `${normalizeForMatch(words)} `.startsWith(`${normalizeForMatch(name)} `) && renderedText(subject).trim() !== ''
  );
}
