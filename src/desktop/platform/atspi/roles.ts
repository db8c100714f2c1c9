// The numbers are those of AtspiRole and AtspiStateType, in at-spi2-core's atspi-constants.h.

/** AT-SPI roles that need different handling from others with the same ARIA role. */
export const ROLE = {
  frame: 23,
  panel: 39,
  password: 40,
  scrollPane: 49,
  cell: 56,
  terminal: 60,
  text: 61,
  toggleButton: 62,
  window: 69,
  paragraph: 73,
  entry: 79,
  spreadsheet: 92,
  textDocument: 94,
  webDocument: 95,
} as const;

const ARIA_ROLES: Record<string, number[]> = {
  alert: [2, 101, 102],
  /** A page of a document viewer. */
  article: [84],
  button: [43, 62, 129],
  canvas: [6, 18],
  cell: [56],
  checkbox: [7],
  columnheader: [10, 57],
  combobox: [11],
  dialog: [16, 19, 9, 22],
  document: [82, 92, 93, 94, 95, 96],
  grid: [5],
  group: [39, 99],
  heading: [83],
  img: [26, 27, 13],
  link: [88],
  list: [31],
  listbox: [98],
  listitem: [32],
  menu: [33, 41],
  menubar: [34],
  menuitem: [35, 59],
  menuitemcheckbox: [8],
  menuitemradio: [45],
  meter: [103],
  paragraph: [73, 85],
  progressbar: [42],
  radio: [44],
  row: [90],
  rowheader: [47, 58],
  scrollbar: [48],
  separator: [50],
  slider: [51, 15],
  spinbutton: [52],
  status: [54],
  switch: [130],
  tab: [37],
  table: [55],
  tablist: [38],
  text: [29, 116, 81, 1],
  textbox: [61, 79, 40, 60, 77, 12],
  toolbar: [63],
  tooltip: [64],
  tree: [65, 66],
  treeitem: [91],
};
const BY_NUMBER = new Map(Object.entries(ARIA_ROLES).flatMap(([aria, roles]) => roles.map((role) => [role, aria])));

const STATE = {
  active: 1,
  checked: 4,
  defunct: 6,
  editable: 7,
  enabled: 8,
  expandable: 9,
  expanded: 10,
  focused: 12,
  modal: 16,
  multiLine: 17,
  pressed: 20,
  selected: 23,
  sensitive: 24,
  showing: 25,
  vertical: 29,
  visible: 30,
  managesDescendants: 31,
  mixed: 32,
  required: 33,
  invalid: 36,
  readOnly: 43,
} as const;

export class States {
  readonly #words: number[];

  constructor(words: number[] = []) {
    this.#words = words;
  }

  has(state: keyof typeof STATE): boolean {
    const bit = STATE[state];
    return (((this.#words[bit >> 5] ?? 0) >>> (bit & 31)) & 1) === 1;
  }
}

export function ariaRole(role: number): string {
  return BY_NUMBER.get(role) ?? 'generic';
}

/** The state names that a snapshot shows. */
export function stateNames(role: number, states: States): string[] {
  const aria = ariaRole(role);
  const toggle = role === ROLE.toggleButton;
  const disabled = !states.has('sensitive') && !states.has('enabled');
  const words = {
    checked: states.has('checked') && !toggle && !states.has('mixed'),
    pressed: toggle && (states.has('checked') || states.has('pressed')),
    mixed: states.has('mixed') && aria !== 'progressbar',
    selected: states.has('selected'),
    // Qt calls every row of an unfolded tree expanded.
    expanded: states.has('expanded') && (states.has('expandable') || aria !== 'cell'),
    collapsed: states.has('expandable') && !states.has('expanded'),
    disabled,
    readonly:
      aria === 'textbox' && role !== ROLE.terminal && !disabled && (states.has('readOnly') || !states.has('editable')),
    required: states.has('required'),
    invalid: states.has('invalid'),
    // Qt calls the current tab focused, wherever the focus is.
    [aria === 'tab' ? 'selected' : 'focused']: states.has('focused') || (aria === 'tab' && states.has('selected')),
  };
  return Object.keys(words).filter((word) => words[word]);
}
