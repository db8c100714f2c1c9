import { readdirSync } from 'node:fs';
import { win32 } from 'node:path';
import type { Pointer } from '../../native/ffi.ts';
import type { Application } from '../../platform.ts';
import { ComObject, enterSingleThreadedApartment, guid, objectFrom, taskStringFrom, unlessComFails } from '../com.ts';
import { AnyEnumerator, IID_IShellItem, IShellItem, shell32 } from './shell.ts';

const FOLDERID_AppsFolder = '1e87508d-89c2-42f0-8a7e-645a0f50ca58';
const FOLDERID_Programs = 'a77f5d77-2e2b-44c3-a6a2-aba601054a51';
const FOLDERID_CommonPrograms = '0139d44e-6afe-49f2-8690-3dafcae6ffb8';
const BHID_EnumItems = '94f60519-2850-4924-aa5a-d15e84868039';
const IID_IEnumShellItems = '70629033-e363-4a28-a567-0db78006e6d7';
const SIGDN_NORMALDISPLAY = 0;
const SIGDN_PARENTRELATIVEPARSING = 0x80018001;
/** Installers also put web links, documents and scripts into the Start menu. Such an entry's id is its target. */
const NOT_A_PROGRAM = /^[a-z]+:\/\/|\\.*\.(?!exe$|msc$)\w+$/i;

/** What the Start menu shows, under its names in the person's language. An id is what ShellExecute takes. */
export function applications(): Application[] {
  enterSingleThreadedApartment();
  const all = unlessComFails(inAppsFolder) ?? [];
  // That folder belongs to Explorer, and is missing where another shell runs.
  return all.length > 0 ? all : [FOLDERID_Programs, FOLDERID_CommonPrograms].flatMap(shortcutsIn);
}

/** Calls `use` with each object, which lasts until it returns. */
export function mapEnumerator<T>(enumerator: ComObject, use: (item: ComObject) => T): T[] {
  const results: T[] = [];
  for (;;) {
    const next: [Pointer | null] = [null];
    AnyEnumerator.Next(enumerator, 1, next, [0]);
    if (!next[0]) return results;
    using item = new ComObject(next[0]);
    results.push(use(item));
  }
}

function inAppsFolder(): Application[] {
  using folder = objectFrom((result) =>
    shell32.SHGetKnownFolderItem(guid(FOLDERID_AppsFolder), 0, 0, guid(IID_IShellItem), result),
  );
  using items = IShellItem.BindToHandler(folder, null, guid(BHID_EnumItems), guid(IID_IEnumShellItems));
  return mapEnumerator(items, (item) => {
    const nameOf = (form: number) => taskStringFrom((result) => IShellItem.GetDisplayName(item, form, result));
    const id = nameOf(SIGDN_PARENTRELATIVEPARSING);
    if (NOT_A_PROGRAM.test(id)) return [];
    return { id: `shell:AppsFolder\\${id}`, name: nameOf(SIGDN_NORMALDISPLAY), otherNames: [untranslatedName(id)] };
  }).flat();
}

/** "notepad" of `{GUID}\notepad.exe`, and "Calculator" of `Microsoft.WindowsCalculator_8wekyb3d8bbwe!App`. */
function untranslatedName(id: string): string {
  return /([^.]+)_\w+!/.exec(id)?.[1]?.replace(/^Windows(?=[A-Z])/, '') ?? win32.basename(id).replace(/\.exe$/i, '');
}

function shortcutsIn(folderId: string): Application[] {
  const folder = taskStringFrom((result) => shell32.SHGetKnownFolderPath(guid(folderId), 0, 0, result));
  return (folder ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [])
    .filter((file) => /\.lnk$/i.test(file))
    .map((file) => ({ id: win32.join(folder, file), name: win32.parse(file).name, otherNames: [] }));
}
