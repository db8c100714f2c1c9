// The shell's functions and interfaces. The numbers are vtable slots, from ShObjIdl.h.
import { bytes, filled, int, library, out, pointer, struct, uint, utf16, word } from '../../native/ffi.ts';
import { method, objectMethod } from '../com.ts';

export const IID_IShellItem = '43826d1e-e718-42ee-bc55-a1e261c37bfe';

export const SHELLEXECUTEINFOW = struct({
  cbSize: uint,
  fMask: uint,
  hwnd: word,
  lpVerb: utf16,
  lpFile: utf16,
  lpParameters: utf16,
  lpDirectory: utf16,
  nShow: int,
  hInstApp: word,
  lpIDList: word,
  lpClass: word,
  hkeyClass: word,
  dwHotKey: uint,
  hIcon: word,
  hProcess: word,
});

export const shell32 = library('shell32.dll', {
  SHGetKnownFolderItem: [int, bytes, uint, word, bytes, out(pointer)],
  SHGetKnownFolderPath: [int, bytes, uint, word, out(pointer)],
  SHCreateItemFromParsingName: [int, utf16, pointer, bytes, out(pointer)],
  SHAssocEnumHandlers: [int, utf16, int, out(pointer)],
  ShellExecuteExW: [int, filled(SHELLEXECUTEINFOW)],
});
export const shlwapi = library('shlwapi.dll', { AssocIsDangerous: [int, utf16] });

export const IShellItem = {
  BindToHandler: objectMethod(3, pointer, bytes, bytes),
  GetDisplayName: method(5, uint, out(pointer)),
};
/** IEnumShellItems and IEnumAssocHandlers alike. */
export const AnyEnumerator = { Next: method(3, uint, out(pointer), out(uint)) };
export const IAssocHandler = {
  GetName: method(3, out(pointer)),
  GetUIName: method(4, out(pointer)),
  Invoke: method(8, pointer),
};
