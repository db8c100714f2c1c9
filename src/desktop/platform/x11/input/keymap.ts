import type { Done } from 'x11';
import type { XConnection } from '../connection.ts';

// XKB's GetMap and SetMap, which the package lacks. The core protocol's view of a keyboard loses groups and levels.

export const CORE_KEYBOARD = 0x100;
const GET_MAP = 8;
const SET_MAP = 9;
const TYPES = 1;
const SYMBOLS = 2;

export interface KeyType {
  /** The modifiers that matter to keys of this type. */
  mask: number;
  width: number;
  /** The shift level for each combination of those modifiers. Any other combination gives level 0. */
  levels: Map<number, number>;
  /** The encoded type, as SetMap takes it. */
  wire: Buffer;
}

export interface Key {
  code: number;
  /** An index into `Keymap.types` for each group. */
  types: number[];
  /** The low four bits are the number of groups. The high bits say how an out-of-range group is treated. */
  groupInfo: number;
  width: number;
  /** `width` keysyms for each group. */
  keysyms: number[];
}

export interface Keymap {
  device: number;
  types: KeyType[];
  /** Every key, in order. */
  keys: Key[];
}

export function readKeymap(connection: XConnection, opcode: number): Promise<Keymap> {
  const request = Buffer.alloc(28);
  request.set([opcode, GET_MAP]);
  request.writeUInt16LE(CORE_KEYBOARD, 4);
  request.writeUInt16LE(TYPES | SYMBOLS, 6);
  return connection.request((done: Done<Keymap>) => connection.send(request, [parseKeymap, done]));
}

function parseKeymap(body: Buffer, device: number): Keymap {
  let at = 32;
  const types = Array.from({ length: body.readUInt8(7) }, (): KeyType => {
    const [mask = 0, , , , width = 0, entries = 0, preserves = 0] = body.subarray(at, at + 8);
    const levels = new Map<number, number>();
    const wire = [body.subarray(at, at + 8)];
    const end = at + 8 + entries * 8;
    for (let entry = at + 8; entry < end; entry += 8) {
      wire.push(body.subarray(entry + 2, entry + 6));
      const [active, modifiers = 0, level = 0] = body.subarray(entry, entry + 3);
      if (active && !levels.has(modifiers)) levels.set(modifiers, level);
    }
    at = end + (preserves ? entries * 4 : 0);
    return { mask, width, levels, wire: Buffer.concat([...wire, body.subarray(end, at)]) };
  });
  const keys = Array.from({ length: body.readUInt8(12) }, (_, index): Key => {
    const start = at;
    const keysyms: number[] = [];
    const end = start + 8 + body.readUInt16LE(start + 6) * 4;
    for (at += 8; at < end; at += 4) keysyms.push(body.readUInt32LE(at));
    return {
      code: body.readUInt8(9) + index,
      types: [0, 1, 2, 3].map((group) => body.readUInt8(start + group)),
      groupInfo: body.readUInt8(start + 4),
      width: body.readUInt8(start + 5),
      keysyms,
    };
  });
  return { device, types, keys };
}

/**
 * Writes the keys in one request, since each change makes every program load the map again. The types go back with
 * them unchanged: Xwayland 22 refuses keys whose types are not in the same request.
 */
export function writeKeymap(connection: XConnection, opcode: number, { device, types, keys }: Keymap): void {
  const typesWire = Buffer.concat(types.map(({ wire }) => wire));
  const first = keys[0]?.code ?? 0;
  const keysyms = keys.reduce((sum, key) => sum + key.keysyms.length, 0);
  const request = Buffer.alloc(36 + typesWire.length + keys.length * 8 + keysyms * 4);
  request.set([opcode, SET_MAP]);
  request.writeUInt16LE(device, 4);
  request.writeUInt16LE(TYPES | SYMBOLS, 6);
  request.set([first, first + keys.length - 1, 0, types.length, first, keys.length], 10);
  request.writeUInt16LE(keysyms, 16);
  let at = 36 + typesWire.copy(request, 36);
  for (const key of keys) {
    request.set([...key.types, key.groupInfo, key.width], at);
    at = request.writeUInt16LE(key.keysyms.length, at + 6);
    for (const keysym of key.keysyms) at = request.writeUInt32LE(keysym, at);
  }
  connection.send(request);
}
