import { ariaOf } from './aria.ts';
import { closest } from './tree.ts';

const setOf = (list: string) => new Set(list.split(' '));

/** Interactive roles. `clickable` is our own, for an element that takes clicks but has no role. */
export const CONTROLS = setOf(
  'button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab treeitem ' +
    'menuitem menuitemcheckbox menuitemradio gridcell clickable',
);

export const FIELDS = setOf('textbox searchbox combobox listbox checkbox radio switch slider spinbutton');

export const NAMED_BY_CONTENT = setOf(
  'button link checkbox radio switch option tab treeitem menuitem menuitemcheckbox menuitemradio gridcell ' +
    'columnheader rowheader cell heading clickable',
);

const LANDMARKS = setOf('banner navigation main complementary contentinfo search form region');
export const DIALOGS = setOf('dialog alertdialog');
export const CELLS = setOf('cell gridcell columnheader rowheader');

/** Roles that get a line only if they have a name. */
export const NEED_A_NAME = setOf('group region form img figure list article separator application document');

/** The remaining roles that get a line. Any other role is mere structure, and is left out of snapshots. */
const OTHER_ROLES = setOf(
  'heading table grid treegrid row tree tablist tabpanel menu menubar toolbar radiogroup alert status log ' +
    'tooltip progressbar meter timer',
);

const SNAPSHOT_ROLES = new Set([...CONTROLS, ...LANDMARKS, ...DIALOGS, ...CELLS, ...NEED_A_NAME, ...OTHER_ROLES]);

const BY_TAG = new Map(
  Object.entries({
    button: 'button',
    summary: 'button',
    textarea: 'textbox',
    option: 'option',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    img: 'img',
    svg: 'img',
    table: 'table',
    tr: 'row',
    th: 'columnheader',
    nav: 'navigation',
    main: 'main',
    aside: 'complementary',
    search: 'search',
    form: 'form',
    section: 'region',
    article: 'article',
    fieldset: 'group',
    ul: 'list',
    ol: 'list',
    dialog: 'dialog',
    output: 'status',
    progress: 'progressbar',
    meter: 'meter',
    iframe: 'iframe',
    frame: 'iframe',
    canvas: 'canvas',
    video: 'video',
    audio: 'audio',
  }),
);

/** The shapes of an SVG. Like any picture, one is listed only if it has a name. */
const SHAPES = setOf('path rect circle ellipse polygon');

const BY_INPUT_TYPE: Record<string, string> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  file: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
};

/** The element's ARIA role, if it is one that a snapshot shows. */
export function roleOf(element: Element): string | undefined {
  const explicit = ariaOf(element, 'role')?.trim().toLowerCase().split(/\s+/)[0];
  if (explicit && SNAPSHOT_ROLES.has(explicit)) return explicit;
  const native = nativeRole(element);
  if (explicit === 'image' || explicit === 'graphics-symbol') return 'img';
  // A native control or iframe keeps its role when the explicit role is one that snapshots leave out.
  return !explicit || (native && (CONTROLS.has(native) || native === 'iframe')) ? native : undefined;
}

function nativeRole(element: Element): string | undefined {
  const tag = element.localName;
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : undefined;
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      return list && type !== 'range' ? 'combobox' : (BY_INPUT_TYPE[type] ?? 'textbox');
    }
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'embed': {
      const { type, src } = element as HTMLEmbedElement;
      return /pdf|html/.test(type) || /\.(pdf|html?)($|[?#])/i.test(src) ? 'iframe' : undefined;
    }
    case 'object':
      return (element as HTMLObjectElement).contentWindow ? 'iframe' : undefined;
    case 'td':
      return element.closest('table')?.role?.endsWith('grid') ? 'gridcell' : 'cell';
    case 'header':
    case 'footer':
      if (closest(element, 'article,aside,main,nav,section,dialog,[role=dialog],[role=main]')) return undefined;
      return tag === 'header' ? 'banner' : 'contentinfo';
    default:
      return isEditor(element) ? 'textbox' : (BY_TAG.get(tag) ?? (SHAPES.has(tag) ? 'img' : undefined));
  }
}

/** Whether the element is an editing host: the root of contenteditable content. */
export function isEditor(element: Element): element is HTMLElement {
  if (element.hasAttribute('contenteditable')) {
    return (element as HTMLElement).isContentEditable && !element.parentElement?.isContentEditable;
  }
  return element.localName === 'body' && document.designMode === 'on';
}

export function isRadioGroup(element: Element): boolean {
  if (ariaOf(element, 'role') === 'radiogroup') return true;
  return (
    element.localName === 'fieldset' &&
    element.querySelectorAll('[type=radio]').length > 1 &&
    !element.querySelector('input:not([type=radio]),select')
  );
}

export function isControl(element: Element): boolean {
  return CONTROLS.has(roleOf(element) ?? '');
}

export function isDisabled(element: Element): boolean {
  if (ariaOf(element, 'aria-disabled') === 'true') return true;
  return element.matches(':disabled') || element.closest('[aria-disabled]')?.ariaDisabled === 'true';
}
