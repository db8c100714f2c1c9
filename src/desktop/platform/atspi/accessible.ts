import { setTimeout } from 'node:timers/promises';
import type { Message } from 'dbus-native';
import type { Point, Rect } from '../../../core/geometry.ts';
import type { DBusClient } from './dbus.ts';
import { States } from './roles.ts';

type Reference = [owner: string, path: string];

const PROPERTIES = 'org.freedesktop.DBus.Properties';
const NO_OBJECT = '/org/a11y/atspi/null';
const COORDINATES = { screen: 0, window: 1 };
const RELATIONS = { labelledBy: 2, flowsTo: 10, flowsFrom: 11 };
/** Qt answers only once the action's handler has returned, and a modal dialog holds that up. */
const ACTION_REPLY_MS = 150;
const BY_LINE = 3;

/** The connection to one program, and how its toolkit differs. */
export interface Program {
  /** The client for a bus name: the program's own, or that of another program whose controls it embeds. */
  clientFor(owner: string): DBusClient;
  /** A further connection straight to the program, if it offers one. The caller closes it. */
  connectAgain?(owner: string): Promise<DBusClient | undefined>;
  /** Its positions are relative to its window. GTK 4's always are. */
  windowCoordinates?: boolean;
  /** GTK 4 may set the `showing` state on the window alone. */
  gtk4?: boolean;
  qt?: boolean;
}

/** An object in a program's accessibility tree, with its AT-SPI methods. */
export class Accessible {
  readonly owner: string;
  readonly path: string;
  readonly program: Program;

  constructor(program: Program, owner: string, path = '/org/a11y/atspi/accessible/root') {
    this.program = program;
    this.owner = owner;
    this.path = path;
  }

  /** Unique, since a bus never reuses a name and a program never reuses a path. */
  get id(): string {
    return this.owner + this.path;
  }

  async states(): Promise<States> {
    return new States(await this.#call<number[]>('Accessible', 'GetState'));
  }

  async role(): Promise<number> {
    return (await this.#call<number>('Accessible', 'GetRole')) ?? 0;
  }

  async text(property: 'Name' | 'Description'): Promise<string> {
    return (await this.#get<string>('Accessible', property)) ?? '';
  }

  /** In the program's own units. */
  async extents(): Promise<Rect> {
    return toRect(await this.#call<number[]>('Component', 'GetExtents', 'u', this.#coordinates));
  }

  async childCount(): Promise<number> {
    return (await this.#get<number>('Accessible', 'ChildCount')) ?? 0;
  }

  indexInParent(): Promise<number | undefined> {
    return this.#call('Accessible', 'GetIndexInParent');
  }

  async children(): Promise<Accessible[]> {
    return this.#all(await this.#call<Reference[]>('Accessible', 'GetChildren'));
  }

  child(index: number): Promise<Accessible | undefined> {
    return this.#one(this.#call('Accessible', 'GetChildAtIndex', 'i', index));
  }

  parent(): Promise<Accessible | undefined> {
    return this.#one(this.#get('Accessible', 'Parent'));
  }

  childAt({ x, y }: Point): Promise<Accessible | undefined> {
    return this.#one(this.#call('Component', 'GetAccessibleAtPoint', 'iiu', x, y, this.#coordinates));
  }

  async contains({ x, y }: Point): Promise<boolean> {
    return (await this.#call<boolean>('Component', 'Contains', 'iiu', x, y, this.#coordinates)) ?? false;
  }

  /** In lower case, by index. */
  async actions(): Promise<string[]> {
    const length = (await this.implements('Action')) ? ((await this.#get<number>('Action', 'NActions')) ?? 0) : 0;
    const names = await Promise.all(
      Array.from({ length }, (_, at) => this.#call<string>('Action', 'GetName', 'i', at)),
    );
    return names.map((name = '') => name.toLowerCase());
  }

  doAction(index: number): Promise<boolean> {
    return this.#start('Action', 'DoAction', 'i', index);
  }

  selectChild(index: number): Promise<boolean> {
    return this.#start('Selection', 'SelectChild', 'i', index);
  }

  clearSelection(): Promise<boolean> {
    return this.#start('Selection', 'ClearSelection');
  }

  selectRow(row: number): Promise<boolean> {
    return this.#start('Table', 'AddRowSelection', 'i', row);
  }

  rowOfChild(index: number): Promise<number | undefined> {
    return this.#call('Table', 'GetRowAtIndex', 'i', index);
  }

  async rowCount(): Promise<number> {
    return (await this.#get<number>('Table', 'NRows')) ?? 0;
  }

  cell(row: number, column: number): Promise<Accessible | undefined> {
    return this.#one(this.#call('Table', 'GetAccessibleAt', 'ii', row, column));
  }

  /** The chosen child of a combo box or list. */
  selectedChild(): Promise<Accessible | undefined> {
    return this.#one(this.#call('Selection', 'GetSelectedChild', 'i', 0));
  }

  async columnCount(): Promise<number> {
    return (await this.#get<number>('Table', 'NColumns')) ?? 0;
  }

  columnHeader(column: number): Promise<Accessible | undefined> {
    return this.#one(this.#call('Table', 'GetColumnHeader', 'i', column));
  }

  async related(relation: keyof typeof RELATIONS): Promise<Accessible[]> {
    const relations = await this.#call<[number, Reference[]][]>('Accessible', 'GetRelationSet');
    return this.#all(relations?.find(([kind]) => kind === RELATIONS[relation])?.[1]);
  }

  async attributes(): Promise<Record<string, string>> {
    return (await this.#call<Record<string, string>>('Accessible', 'GetAttributes')) ?? {};
  }

  async implements(name: 'Text' | 'EditableText' | 'Value' | 'Table' | 'Action' | 'Selection'): Promise<boolean> {
    return (await this.#call<string[]>('Accessible', 'GetInterfaces'))?.includes(`org.a11y.atspi.${name}`) ?? false;
  }

  characterCount(): Promise<number | undefined> {
    return this.#get('Text', 'CharacterCount');
  }

  caretOffset(): Promise<number | undefined> {
    return this.#get('Text', 'CaretOffset');
  }

  async characterAt({ x, y }: Point): Promise<number> {
    return Math.max(0, (await this.#layout<number>('GetOffsetAtPoint', 'iiu', x, y, this.#coordinates)) ?? 0);
  }

  async characters(start: number, end: number): Promise<string> {
    return (await this.#call<string>('Text', 'GetText', 'ii', start, end)) ?? '';
  }

  /** All of its text; undefined if it has no text interface or is gone. */
  async allText(): Promise<string | undefined> {
    // GTK 4 does not take -1 for the end.
    const end = this.program.gtk4 ? await this.characterCount() : -1;
    return end === undefined ? undefined : this.#call('Text', 'GetText', 'ii', 0, end);
  }

  /** The line at that offset as it is displayed, which is masked in a password field, and where the next begins. */
  async lineAt(offset: number): Promise<{ text: string; end: number }> {
    const [text = '', , end = offset] =
      (await this.#call<[string, number, number]>('Text', 'GetStringAtOffset', 'iu', offset, BY_LINE)) ?? [];
    return { text, end };
  }

  async characterExtents(offset: number): Promise<Rect> {
    return toRect(await this.#layout<number[]>('GetCharacterExtents', 'iu', offset, this.#coordinates));
  }

  setText(text: string): Promise<boolean> {
    return this.#start('EditableText', 'SetTextContents', 's', text);
  }

  value(property: 'CurrentValue' | 'MinimumValue' | 'MaximumValue' = 'CurrentValue'): Promise<number | undefined> {
    return this.#get('Value', property);
  }

  async setValue(value: number): Promise<boolean> {
    return (
      (await this.#call<boolean>(PROPERTIES, 'Set', 'ssv', 'org.a11y.atspi.Value', 'CurrentValue', ['d', value])) ??
      false
    );
  }

  async grabFocus(): Promise<void> {
    await this.#call('Component', 'GrabFocus');
  }

  /** The address of the application's peer-to-peer socket, if it has one. */
  directAddress(): Promise<string | undefined> {
    return this.#call('Application', 'GetApplicationBusAddress');
  }

  async toolkit(): Promise<string | undefined> {
    return this.#get('Application', 'ToolkitName');
  }

  get #coordinates(): number {
    return this.program.windowCoordinates ? COORDINATES.window : COORDINATES.screen;
  }

  #call<T>(name: string, member: string, signature?: string, ...body: unknown[]): Promise<T | undefined> {
    return this.program.clientFor(this.owner).call(this.#message(name, member, signature, body));
  }

  async #start(name: string, member: string, signature?: string, ...body: unknown[]): Promise<boolean> {
    const message = this.#message(name, member, signature, body);
    const late = () => setTimeout(ACTION_REPLY_MS, true, { ref: false });
    // While a GTK 3 action runs a modal dialog, nothing more is answered on the connection that asked for it.
    const own = await this.program.connectAgain?.(this.owner);
    try {
      // The reply to this shows that the connection is up, so that the action's time limit is its own.
      await own?.call(this.#message('Accessible', 'GetRole', undefined, []));
      return (await (own ?? this.program.clientFor(this.owner)).callUnless<boolean>(message, late)) ?? false;
    } finally {
      own?.closeOnceRead();
    }
  }

  /** Older GTK 4 never answers a call about a text's layout. It answers in order, so the reply to a later call tells. */
  #layout<T>(member: string, signature: string, ...body: unknown[]): Promise<T | undefined> {
    if (!this.program.gtk4) return this.#call('Text', member, signature, ...body);
    const message = this.#message('Text', member, signature, body);
    return this.program.clientFor(this.owner).callUnless<T>(message, () => this.role().then(() => undefined));
  }

  #message(name: string, member: string, signature: string | undefined, body: unknown[]): Message {
    const target = name.includes('.') ? name : `org.a11y.atspi.${name}`;
    return { destination: this.owner, path: this.path, interface: target, member, signature, body };
  }

  // One property at a time: GetAll crashes Qt 5 programs.
  #get<T>(name: string, property: string): Promise<T | undefined> {
    return this.#call(PROPERTIES, 'Get', 'ss', `org.a11y.atspi.${name}`, property);
  }

  #all(references: Reference[] = []): Accessible[] {
    return references
      .filter(([, path]) => path !== NO_OBJECT)
      .map(([owner, path]) => new Accessible(this.program, owner || this.owner, path));
  }

  async #one(reply: Promise<Reference | undefined>): Promise<Accessible | undefined> {
    const reference = await reply;
    return reference && this.#all([reference])[0];
  }
}

function toRect([x = 0, y = 0, width = 0, height = 0]: number[] = []): Rect {
  return { x, y, width, height };
}
