// Accessible names, after the W3C's "Accessible Name and Description Computation".

import { normalizeWhiteSpace } from '../../elements/text.ts';
import { generated } from '../extract/inline.ts';
import { ariaOf } from './aria.ts';
import { labelsOf } from './labels.ts';
import { NAMED_BY_CONTENT } from './roles.ts';
import { childrenOf, shadowRootOf } from './tree.ts';
import { isMasked } from './values.ts';

const LABELLED = 'input,select,textarea,button,meter,progress,output';
const CAPTIONS: Record<string, string> = { fieldset: 'legend', table: 'caption', svg: 'title' };
const BUTTON_DEFAULTS: Record<string, string> = { submit: 'Submit', reset: 'Reset', button: '' };
/** What a tree item or a menu item opens is no part of its name. */
const NESTED = '[role=group],[role=menu],[role=tree],[role=listbox],select,textarea,script,style,noscript';
/** Icon fonts draw with private-use characters, which mean nothing as text. */
export const ICON_GLYPHS = /\p{Co}/gu;

interface Reading {
  /** The element being named, which is left out of its own label. */
  subject: Element;
  /** Hidden content counts when a hidden element was pointed at as the label. */
  withHidden?: boolean;
  /** Styles can add text, but asking for it is slow. */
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
    '';
  return normalizeWhiteSpace(name);
}

/** The name that an element has been given, as opposed to one that is made of what it shows. */
export function explicitName(element: Element): string {
  return normalizeWhiteSpace(referencedName(element) || givenName(element) || labelText(element));
}

/** A component is labelled from outside, and the field in its shadow root is what that label is for. */
function hostName(element: Element): string {
  const root = element.matches(LABELLED) && element.getRootNode();
  return root instanceof ShadowRoot ? explicitName(root.host) : '';
}

function contentName(subject: Element): string {
  const read = (reading: Reading) => contentOf(subject, reading).replace(ICON_GLYPHS, '').trim();
  return read({ subject }) || read({ subject, withGenerated: true });
}

function referencedName(subject: Element): string {
  if (!subject.hasAttribute('aria-labelledby')) return '';
  const root = subject.getRootNode() as Document | ShadowRoot;
  const ids = subject.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const labels = subject.ariaLabelledByElements ?? ids.flatMap((id) => root.getElementById(id) ?? []);
  const read = (label: Element) =>
    givenName(label) || contentOf(label, { subject, withHidden: !label.checkVisibility({ visibilityProperty: true }) });
  return labels.map(read).join(' ').trim();
}

/** A name that the element's own markup states. */
function givenName(element: Element): string {
  const label = ariaOf(element, 'aria-label')?.trim();
  if (label) return label;
  const tag = element.localName;
  if (tag === 'img' || tag === 'area') return element.getAttribute('alt') ?? '';
  if (element instanceof HTMLInputElement) {
    if (element.type === 'image') return element.alt;
    return element.type in BUTTON_DEFAULTS ? element.value || (BUTTON_DEFAULTS[element.type] ?? '') : '';
  }
  const caption = Object.hasOwn(CAPTIONS, tag) && element.querySelector(`:scope > ${CAPTIONS[tag]}`);
  return caption ? contentOf(caption, { subject: element, withHidden: tag === 'svg' }).trim() : '';
}

function labelText(subject: Element): string {
  if (!subject.matches(LABELLED) && !subject.localName.includes('-')) return '';
  return labelsOf(subject)
    .map((label) => givenName(label) || contentOf(label, { subject }))
    .join(' ')
    .trim();
}

function contentOf(element: Element, reading: Reading): string {
  const plain = !element.firstElementChild && !shadowRootOf(element) && element.localName !== 'slot';
  let text = '';
  if (plain) text = element.textContent;
  else {
    for (const child of childrenOf(element)) {
      if (child instanceof Text) text += child.data;
      else if (child instanceof Element) text += partOf(child, reading);
    }
  }
  return reading.withGenerated ? generated(element, '::before') + text + generated(element, '::after') : text;
}

function partOf(element: Element, reading: Reading): string {
  if (element === reading.subject || element.matches(NESTED)) return ' ';
  const { display, visibility } = getComputedStyle(element);
  const hidden = display === 'none' || visibility !== 'visible' || element.ariaHidden === 'true';
  if (hidden && !reading.withHidden) return '';
  if (element instanceof HTMLInputElement && !(element.type in BUTTON_DEFAULTS)) {
    return element.type === 'checkbox' || element.type === 'radio' || isMasked(element) ? ' ' : ` ${element.value} `;
  }
  const given = givenName(element);
  if (given) return ` ${given} `;
  if (element.localName === 'svg' && !element.querySelector('text')) return '';
  const text = contentOf(element, reading) || element.getAttribute('title') || '';
  return (display === 'inline' || display === 'contents') && element.localName !== 'br' ? text : ` ${text} `;
}
