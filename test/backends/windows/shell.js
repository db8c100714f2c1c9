// A model of the shell's objects, which Wine lacks: the folder of applications, and the handlers of "Open with".
import assert from 'node:assert/strict';
import { koffi, memory } from '../mock-libraries.js';

/** What is installed, for a test to arrange, and what was started. */
export const shell = { applications: {}, handlers: {}, started: [] };

const SIGDN_NORMALDISPLAY = 0;
const objects = new Map();
const put = (to, address) => koffi.encode(to, 'void *', address) ?? 0;

function putString(to, text) {
  const address = koffi.alloc('uint16_t', text.length + 1);
  memory(address, 2 * text.length + 2).write(`${text}\0`, 'utf16le');
  return put(to, address);
}

/** One table serves every object, since koffi cannot register a callback from inside another. */
const TABLE = koffi.alloc('void *', 9);
for (let slot = 0; slot < 9; slot++) {
  const method = (self, ...args) => objects.get(self).methods[slot](...args);
  put(TABLE + BigInt(8 * slot), koffi.register(method, koffi.pointer(koffi.proto('int', Array(5).fill('void *')))));
}

/** `methods` follow those of IUnknown, in the order of the interface's declaration. */
function putObject(to, methods, data) {
  const object = koffi.alloc('void *', 1);
  put(object, TABLE);
  objects.set(object, { methods: [null, null, () => 0, ...methods], data });
  return put(to, object);
}

function putEnumerator(to, items, putItem) {
  const rest = [...items];
  const S_FALSE = 1;
  const Next = (_count, item, _fetched) => (rest.length > 0 ? putItem(item, rest.shift()) : S_FALSE);
  return putObject(to, [Next]);
}

function putApplication(to, [id, name]) {
  const GetDisplayName = (form, result) =>
    putString(result, Number(BigInt.asUintN(32, form ?? 0n)) === SIGDN_NORMALDISPLAY ? name : id);
  return putObject(to, [null, null, GetDisplayName]);
}

function putHandler(to, [program, name]) {
  const GetName = (result) => putString(result, program);
  const GetUIName = (result) => putString(result, name);
  const Invoke = (data) => shell.started.push([program, objects.get(data).data]) && 0;
  return putObject(to, [GetName, GetUIName, null, null, null, Invoke]);
}

export const shellFunctions = {
  CoInitializeEx: () => 0,
  IIDFromString: () => 0,
  CoTaskMemFree() {},
  OpenProcessToken: () => 0,
  AssocIsDangerous: () => 0,
  GetProcessId: () => 0,
  SHGetKnownFolderItem: (_folder, _flags, _token, _iid, to) =>
    putObject(to, [
      (_context, _handler, _id, items) => putEnumerator(items, Object.entries(shell.applications), putApplication),
    ]),
  SHCreateItemFromParsingName: (path, _context, _iid, to) =>
    putObject(to, [(_bind, _handler, _id, data) => putObject(data, [], path)]),
  SHAssocEnumHandlers: (extension, _filter, to) =>
    putEnumerator(to, Object.entries(shell.handlers[extension] ?? {}), putHandler),
  ShellExecuteExW(info) {
    const [size, file, parameters] = [
      koffi.decode(info, 'uint32_t'),
      koffi.decode(info, 24, 'str16'),
      koffi.decode(info, 32, 'str16'),
    ];
    assert.deepEqual([size, parameters], [112, null]);
    return shell.started.push([file]);
  },
};
