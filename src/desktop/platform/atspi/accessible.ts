import type { Point, Rect } from '../../../core/geometry.ts';
import type { DBusClient } from './dbus.ts';
import { States } from './roles.ts';

type Reference = [owner: string, path: string];

const NO_OBJECT = '/org/a11y/atspi/null';
const COORDINATES = { screen: 0, window: 1 };
const LABELLED_BY = 2;
const BY_LINE = 3;

/** The connection to one program, and how its toolkit differs. */
export interface Program {
  /** The client for a bus name: the program's own, or that of another program whose controls it embeds. */
  clientFor(owner: string): DBusClient;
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
    const [x = 0, y = 0, width = 0, height = 0] =
      (await this.#call<number[]>('Component', 'GetExtents', 'u', this.#coordinates)) ?? [];
    return { x, y, width, height };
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

  childAt({ x, y }: Point): Promise<Accessible | undefined> {
    return this.#one(this.#call('Component', 'GetAccessibleAtPoint', 'iiu', x, y, this.#coordinates));
  }

  async contains({ x, y }: Point): Promise<boolean> {
    return (await this.#call<boolean>('Component', 'Contains', 'iiu', x, y, this.#coordinates)) ?? false;
  }

  firstAction(): Promise<string | undefined> {
    return this.#call('Action', 'GetName', 'i', 0);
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

  async labels(): Promise<Accessible[]> {
    const relations = await this.#call<[number, Reference[]][]>('Accessible', 'GetRelationSet');
    return this.#all(relations?.find(([kind]) => kind === LABELLED_BY)?.[1]);
  }

  async attributes(): Promise<Record<string, string>> {
    return (await this.#call<Record<string, string>>('Accessible', 'GetAttributes')) ?? {};
  }

  async implements(name: 'Text' | 'Value' | 'Table' | 'Action' | 'Selection'): Promise<boolean> {
    return (await this.#call<string[]>('Accessible', 'GetInterfaces'))?.includes(`org.a11y.atspi.${name}`) ?? false;
  }

  characterCount(): Promise<number | undefined> {
    return this.#get('Text', 'CharacterCount');
  }

  async characterAt({ x, y }: Point): Promise<number> {
    return Math.max(0, (await this.#call<number>('Text', 'GetOffsetAtPoint', 'iiu', x, y, this.#coordinates)) ?? 0);
  }

  async characters(start: number, end: number): Promise<string> {
    return (await this.#call<string>('Text', 'GetText', 'ii', start, end)) ?? '';
  }

  /** The first line as displayed, which is masked in a password field. */
  async firstLine(): Promise<string> {
    return (await this.#call<string>('Text', 'GetStringAtOffset', 'iu', 0, BY_LINE)) ?? '';
  }

  currentValue(): Promise<number | undefined> {
    return this.#get('Value', 'CurrentValue');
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
    const { owner: destination, path } = this;
    const target = name.includes('.') ? name : `org.a11y.atspi.${name}`;
    return this.program.clientFor(destination).call({ destination, path, interface: target, member, signature, body });
  }

  // One property at a time: GetAll crashes Qt 5 programs.
  #get<T>(name: string, property: string): Promise<T | undefined> {
    return this.#call('org.freedesktop.DBus.Properties', 'Get', 'ss', `org.a11y.atspi.${name}`, property);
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
