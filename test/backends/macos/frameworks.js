// A model of the macOS frameworks, written from their documentation. It fails on a null, released or mistyped object.
import assert from 'node:assert/strict';
import { pause } from '../../../src/desktop/platform/native/wait.ts';
import { koffi, memory, mockLibraries } from '../mock-libraries.js';

const TYPES = ['string', 'number', 'boolean', 'array', 'dictionary', 'element', 'pair', 'data', 'other'];
const CF_RANGE = 4;
const AX = { cannotComplete: -25204, unsupported: -25205, invalid: -25202 };

export class Element {
  constructor(attributes, { pid = 0, windowNumber = 0 } = {}) {
    Object.assign(this, { attributes, pid, windowNumber, hash: Element.count++ % 3 });
  }
  static count = 0;
}
export const pair = (type, ...numbers) => ({ pairType: type, numbers });

/** What the system holds, for a test to arrange; and what was done to it. */
export const mac = {};

const heap = new Map();
// Tagged pointers use the top bit.
let nextAddress = 0x8000000000000010n;

function typeOf(value) {
  if (typeof value !== 'object') return typeof value;
  if (Array.isArray(value)) return 'array';
  if (value instanceof Element) return 'element';
  if (value.pairType) return 'pair';
  return Buffer.isBuffer(value) ? 'data' : 'dictionary';
}

function create(value, type = typeOf(value)) {
  nextAddress += 16n;
  heap.set(nextAddress, { value, type, references: 1, parts: [] });
  return nextAddress;
}

function entry(address, type) {
  assert.ok(heap.has(address), 'a null or released object was used');
  if (type) assert.equal(heap.get(address).type, type);
  return heap.get(address);
}

const get = (address, type) => entry(address, type).value;

/** An object that lasts as long as its container. */
function part(container, value) {
  if (value === undefined) return null;
  entry(container).parts.push(create(value));
  return entry(container).parts.at(-1);
}

function release(address) {
  if (--entry(address).references > 0) return;
  entry(address).parts.forEach(release);
  heap.delete(address);
}

/** The kinds of the objects that are still held, other than names and constants. */
export const held = () =>
  [...heap.values()].map(({ type }) => type).filter((type) => !['string', 'boolean'].includes(type));

const put = (address, type, value) => koffi.encode(address, type, value) ?? 0;
const putDoubles = (address, numbers) =>
  Boolean(Buffer.from(Float64Array.from(numbers).buffer).copy(memory(address, 8 * numbers.length)));
const typeId = (type) => () => TYPES.indexOf(type) + 1;
const display = (id) => mac.displays[id - 1];
const event = (fields) => create(fields, 'other');

function ask(address, answer) {
  const element = get(address, 'element');
  if (mac.hung.includes(element.pid)) pause(1_000);
  if ([...mac.hung, ...mac.mute].includes(element.pid)) return AX.cannotComplete;
  return element.gone ? AX.invalid : answer(element);
}

const MOUSE_MOVED = 5;
const PRESSES = [1, 3, 25];
const countOf = (type) => mac.events.filter((each) => each.type === type).length + (type === 1 ? mac.earlierClicks : 0);
let pressNumber;

/** Records in `mac.received` what reaches a view, by the rules of macOS 27. */
function deliverButtonEvent({ type, at, field0: number }) {
  if (!PRESSES.includes(type)) {
    // A drag or a release counts only with the number of its press.
    if (number !== undefined && number === pressNumber) mac.received.push({ type });
    return;
  }
  pressNumber = undefined;
  assert.ok(number > PRESSES.reduce((sum, each) => sum + countOf(each), 0), 'a press has a stale event number');
  const window = mac.surfaces.find(
    ({ kCGWindowBounds: { X, Y, Width, Height } }) => at.x >= X && at.x < X + Width && at.y >= Y && at.y < Y + Height,
  );
  const { AXFrontmost, AXFocusedWindow } = mac.programs[window?.kCGWindowOwnerPID]?.attributes ?? {};
  const isKey = AXFrontmost && AXFocusedWindow?.windowNumber === window.kCGWindowNumber;
  // NSView.acceptsFirstMouse is false by default.
  if (type === 1 && window?.kCGWindowLayer === 0 && !isKey) return;
  pressNumber = number;
  mac.received.push({ type, window: window?.kCGWindowNumber });
}

const sources = new Set();
const OBSERVER_CALLBACK = koffi.proto('void', ['void *', 'void *', 'void *', 'intptr_t']);

const foundation = {
  CFRetain: (address) => entry(address).references++ && address,
  CFRelease: release,
  CFEqual: (one, other) => get(one) === get(other),
  CFHash: (address) => get(address).hash,
  CFGetTypeID: (address) => typeId(entry(address).type)(),
  CFStringGetTypeID: typeId('string'),
  CFNumberGetTypeID: typeId('number'),
  CFBooleanGetTypeID: typeId('boolean'),
  CFArrayGetTypeID: typeId('array'),
  CFStringCreateWithCString: (_, text) => create(text),
  CFStringGetLength: (address) => get(address, 'string').length,
  CFStringGetCharacters: (address, { length }, to) =>
    void memory(to, 2 * length).write(get(address, 'string'), 'utf16le'),
  CFNumberCreate: (_, type, from) => create(Number(koffi.decode(from, { 10: 'int64_t', 13: 'double' }[type]))),
  CFURLCreateFromFileSystemRepresentation: (_, bytes, length) => create({ path: String(memory(bytes, length)) }),
  CFURLCopyResourcePropertyForKey: (url, key, to) =>
    get(key) === 'kCFURLLocalizedNameKey' && !put(to, 'void *', create(mac.localized(get(url).path))),
  CFRunLoopGetCurrent: () => 1n,
  CFRunLoopAddSource: (_, source) => void sources.add(source),
  CFRunLoopRemoveSource: (_, source) => void sources.delete(source),
  CFNumberGetValue: (address, _, to) => putDoubles(to, [get(address, 'number')]),
  CFBooleanGetValue: (address) => get(address, 'boolean'),
  CFArrayCreate: (_, items, count) => create(koffi.decode(items, 'void *', count).map((item) => get(item))),
  CFArrayGetCount: (address) => get(address, 'array').length,
  CFArrayGetValueAtIndex: (address, index) => part(address, get(address, 'array')[index]),
  CFDictionaryCreate: (_, keys, values) =>
    create({ [get(koffi.decode(keys, 'void *'), 'string')]: get(koffi.decode(values, 'void *')) }),
  CFDictionaryGetValue: (address, key) => part(address, get(address, 'dictionary')[get(key, 'string')]),
  CFDataCreate: (_, bytes, length) => create(Buffer.from(memory(bytes, length))),
  CFDataGetBytePtr: (address) => address,
  // Notifications arrive only here, and one at a time.
  CFRunLoopRunInMode() {
    const [pid, name] = mac.notifications?.shift() ?? [];
    for (const source of sources) {
      const { callback, contexts, pid: watched } = get(source);
      if (watched === pid && name in contexts)
        koffi.call(callback, OBSERVER_CALLBACK, source, null, null, contexts[name]);
    }
    return name ? 4 : 3;
  },
  objc_autoreleasePoolPush: () => 1n,
  objc_autoreleasePoolPop() {},
};

const graphics = {
  CGSessionCopyCurrentDictionary: () => (mac.session ? create(mac.session) : null),
  CGPreflightScreenCaptureAccess: () => mac.maySee,
  CGRequestScreenCaptureAccess: () => mac.maySee,
  CGGetActiveDisplayList(_, ids, count) {
    for (const index of mac.displays.keys()) put(ids + BigInt(4 * index), 'uint32_t', index + 1);
    return put(count, 'uint32_t', mac.displays.length);
  },
  CGMainDisplayID: () => 1,
  CGDisplayBounds: display,
  CGDisplayMirrorsDisplay: () => 0,
  CGDisplayCopyDisplayMode: (id) => create(display(id)),
  CGDisplayModeGetWidth: (mode) => get(mode).width,
  CGDisplayModeGetPixelWidth: (mode) => get(mode).width * get(mode).scale,
  CGWindowListCopyWindowInfo: (options) =>
    create(mac.surfaces.filter((each) => each.kCGWindowIsOnscreen || !(options & 1))),
  CGRectMakeWithDictionaryRepresentation: (address, to) => putDoubles(to, Object.values(get(address, 'dictionary'))),

  CGEventCreate: () => event({ at: mac.pointer }),
  CGEventGetLocation: (address) => get(address).at,
  CGEventCreateMouseEvent: (_, type, at, button) => event({ type, at, button }),
  CGEventCreateScrollWheelEvent2: (_, unit, count, ...wheels) =>
    event({ type: 22, unit, wheels: wheels.slice(0, count) }),
  CGEventCreateKeyboardEvent: (_, code, down) => event({ type: down ? 10 : 11, code }),
  CGEventKeyboardSetUnicodeString: (address, length, text) =>
    void Object.assign(get(address), { text: koffi.decode.string16(text, length) }),
  CGEventSetIntegerValueField: (address, field, value) =>
    void Object.assign(get(address), { [`field${field}`]: value }),
  CGEventSetFlags: (address, flags) => void Object.assign(get(address), { flags }),
  CGEventGetType: (address) => get(address).type,
  // Posted events count too.
  CGEventSourceSecondsSinceLastEventType: () => (Date.now() - (mac.lastInputAt ?? 0)) / 1000,
  CGEventSourceCounterForEventType: (_, type) => countOf(type),
  CGEventPost(_, address) {
    const posted = get(address);
    if (posted.at && posted.type !== MOUSE_MOVED) deliverButtonEvent(posted);
    mac.events.push(posted);
    mac.lastInputAt = Date.now();
    mac.pointer = posted.at ?? mac.pointer;
  },

  CGImageSourceCreateWithData: (data) => create(JSON.parse(get(data, 'data'))),
  CGImageSourceCreateImageAtIndex: (source) => create(get(source)),
  CGImageGetWidth: (image) => get(image).width,
  CGImageGetHeight: (image) => get(image).height,
  CGColorSpaceCreateWithName: (name) => create({ name: get(name) }),
  CGBitmapContextCreate: (_, _width, height, _bits, stride) =>
    create({ pixels: koffi.alloc('uint8_t', stride * height) }),
  CGBitmapContextGetData: (context) => get(context).pixels,
  CGContextSetInterpolationQuality() {},
  CGContextDrawImage: (_, rect, image) => void mac.drawn.push({ rect, image: get(image) }),
};

const accessibility = {
  AXIsProcessTrusted: () => mac.mayControl,
  // Only this call prompts for the permission that AXIsProcessTrusted tests.
  AXIsProcessTrustedWithOptions(options) {
    if (get(options, 'dictionary').kAXTrustedCheckOptionPrompt === true) mac.prompts++;
    return mac.mayControl;
  },
  AXUIElementGetTypeID: typeId('element'),
  AXValueGetTypeID: typeId('pair'),
  AXUIElementCreateSystemWide: () => create(new Element({})),
  AXUIElementCreateApplication: (pid) => create(mac.programs[pid] ?? new Element({})),
  AXUIElementSetMessagingTimeout: () => 0,
  AXUIElementCopyAttributeValue: (address, name, to) =>
    ask(address, ({ attributes }) =>
      get(name) in attributes ? put(to, 'void *', create(attributes[get(name)])) : AX.unsupported,
    ),
  AXUIElementCopyMultipleAttributeValues: (address, names, _, to) =>
    ask(address, ({ attributes }) =>
      put(to, 'void *', create(get(names, 'array').map((name) => attributes[name] ?? pair(5, AX.unsupported)))),
    ),
  AXUIElementSetAttributeValue: (address, name, value) =>
    ask(address, (element) => {
      if (!(get(name) in element.attributes)) return AX.unsupported;
      element.attributes[get(name)] = get(value);
      return 0;
    }),
  AXUIElementCopyParameterizedAttributeValue: (address, name, parameter, to) =>
    ask(address, ({ attributes }) => {
      const value = attributes[get(name)]?.(get(parameter));
      return value === undefined ? AX.unsupported : put(to, 'void *', create(value));
    }),
  AXUIElementIsAttributeSettable: (address, name, to) =>
    ask(address, ({ attributes }) => put(to, 'uint8_t', Number(get(name) in attributes))),
  AXUIElementCopyActionNames: (address, to) =>
    ask(address, ({ actions = {} }) => put(to, 'void *', create(Object.keys(actions)))),
  // AppKit often gives an error for an action that it has performed.
  AXUIElementPerformAction: (address, name) =>
    ask(address, (element) => void element.actions?.[get(name)]() ?? AX.unsupported),
  AXObserverCreate: (pid, callback, to) => put(to, 'void *', create({ pid, callback, contexts: {} })),
  AXObserverAddNotification: (observer, program, name, context) =>
    ask(program, () => Object.assign(get(observer).contexts, { [get(name)]: context }) && 0),
  AXObserverGetRunLoopSource: (observer) => observer,
  AXUIElementCopyElementAtPosition: (_, _x, _y, to) => put(to, 'void *', create(new Element({}, { pid: mac.hit }))),
  AXUIElementGetPid: (address, to) => put(to, 'int', get(address, 'element').pid),
  _AXUIElementGetWindow: (address, to) => put(to, 'uint32_t', get(address, 'element').windowNumber),
  AXValueGetType: (address) => get(address, 'pair').pairType,
  AXValueGetValue(address, type, to) {
    const { numbers } = get(address, 'pair');
    koffi.encode(to, type === CF_RANGE ? 'int64_t' : 'double', numbers, numbers.length);
    return true;
  },
  AXValueCreate: (type, from) =>
    create(pair(type, ...[...koffi.decode(from, type === CF_RANGE ? 'int64_t' : 'double', 2)].map(Number))),
};

const others = {
  PasteboardCreate: (_, to) => put(to, 'void *', create({})),
  PasteboardClear() {
    mac.clipboard = {};
    return 0;
  },
  PasteboardPutItemFlavor: (_, _item, flavor, data) =>
    Object.assign(mac.clipboard, { [get(flavor)]: String(get(data, 'data')) }) && 0,
  TISCopyCurrentKeyboardLayoutInputSource: () => create({ keys: mac.layout }),
  TISCopyCurrentASCIICapableKeyboardLayoutInputSource: () => create({ keys: mac.latinLayout }),
  TISGetInputSourceProperty: (source) => part(source, get(source).keys),
  LMGetKbdType: () => 40,
  UCKeyTranslate(layout, code, _action, state, _keyboard, _options, _deadKeys, _most, length, to) {
    const text = get(layout)[state]?.[code] ?? '';
    memory(to, 8).write(text, 'utf16le');
    return put(length, 'uint64_t', text.length);
  },
  LSCanURLAcceptURL: (item, target, roles, _flags, to) =>
    put(to, 'uint8_t', Number((mac.roleFor(get(target).path, get(item).path) & roles) !== 0)),
  proc_pidinfo(pid, flavor, _argument, to, size) {
    if (flavor === 4) return put(to + 88n, 'int', Number(mac.running.includes(pid))) + size;
    return mac.parents[pid] ? put(to + 4n, 'uint32_t', mac.parents[pid]) + size : 0;
  },
  proc_listchildpids(pid, to) {
    const children = Object.keys(mac.parents).filter((child) => mac.parents[child] === pid);
    for (const [index, child] of children.entries()) put(to + BigInt(4 * index), 'int', Number(child));
    return children.length;
  },
  proc_pidpath: (pid, to, size) =>
    memory(to, size).write(mac.executables[pid] ?? `/Applications/Program.app/Contents/MacOS/Program${pid}`),
  responsibility_get_pid_responsible_for_pid: () => mac.responsible,
};

export const functions = { ...foundation, ...graphics, ...accessibility, ...others };
mockLibraries(functions, (name) => create({ kCFBooleanTrue: true, kCFBooleanFalse: false }[name] ?? name));
