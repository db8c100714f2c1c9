import { homedir } from 'node:os';
import { win32 } from 'node:path';
import { DeskhandError, type ErrorCode } from '../../../../core/error.ts';
import { quote } from '../../../../core/text.ts';
import { sizeOf } from '../../native/ffi.ts';
import type { Application, Launch, Launched } from '../../platform.ts';
import { kernel32 } from '../api.ts';
import {
  type ComObject,
  enterSingleThreadedApartment,
  guid,
  objectFrom,
  taskStringFrom,
  unlessComFails,
} from '../com.ts';
import { requireDesktop } from '../preconditions.ts';
import { applications, mapEnumerator } from './applications.ts';
import { restoreUserEnvironment } from './environment.ts';
import { IAssocHandler, IID_IShellItem, IShellItem, SHELLEXECUTEINFOW, shell32, shlwapi } from './shell.ts';

const SEE_MASK_NOCLOSEPROCESS = 0x40;
const SEE_MASK_NOASYNC = 0x100;
const SEE_MASK_FLAG_NO_UI = 0x400;
const SW_SHOWNORMAL = 1;
const SE_ERR_NOASSOC = 31;
const ASSOC_FILTER_RECOMMENDED = 1;
const BHID_DataObject = 'b8c0bd9f-ed24-455c-83e6-d5390c4fe8c4';
const IID_IDataObject = '0000010e-0000-0000-c000-000000000046';
/** Opening these runs code or installs something, and the system's own list lacks some of them. */
const RUNS_CODE =
  /^\.(exe|com|scr|pif|bat|cmd|ps1|vb[se]?|jse?|ws[fhc]|hta|msc|cpl|lnk|url|scf|reg|inf|chm|ms[ipu]|(msix|appx)(bundle)?|appinstaller|application|appref-ms|settingcontent-ms|diagcab|rdp|xll|jar|jnlp|py[wzc]?|pl|rb|sh|ahk|au3)$/i;

export function launch({ application, path }: Launch): Launched {
  requireDesktop();
  enterSingleThreadedApartment();
  // Windows ignores dots and spaces at the end of a name.
  const extension = win32.extname(path?.replace(/[. ]+$/, '') ?? '');
  if (path && (RUNS_CODE.test(extension) || (extension && shlwapi.AssocIsDangerous(extension)))) {
    throw refusal(
      'refused',
      `${quote(win32.basename(path))} is a program or a script, and launch opens only documents.`,
    );
  }
  const chosen = application === undefined ? undefined : applications().find(({ id }) => id === application);
  if (application !== undefined && !chosen) throw refusal('not_found', 'That application is no longer installed.');
  restoreUserEnvironment();
  if (!chosen || path === undefined) return shellExecute(chosen?.id ?? path ?? '');
  openWith(chosen, path, extension);
  return {};
}

function shellExecute(file: string): Launched {
  const info = {
    cbSize: sizeOf(SHELLEXECUTEINFOW),
    fMask: SEE_MASK_NOCLOSEPROCESS | SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
    hwnd: 0,
    lpVerb: null,
    lpFile: file,
    lpParameters: null,
    lpDirectory: homedir(),
    nShow: SW_SHOWNORMAL,
    hInstApp: 0,
    lpIDList: 0,
    lpClass: 0,
    hkeyClass: 0,
    dwHotKey: 0,
    hIcon: 0,
    hProcess: 0,
  };
  // There is no process where a running program or the system took the request.
  if (shell32.ShellExecuteExW(info)) return { processId: kernel32.GetProcessId(info.hProcess) || undefined };
  const error = kernel32.GetLastError();
  const name = quote(win32.basename(file));
  if (info.hInstApp !== SE_ERR_NOASSOC) throw refusal('failed', `Windows could not open ${name} (error ${error}).`);
  throw refusal('not_found', `No installed application is known to open ${name}.`, 'Name one with app.');
}

/** As "Open with" does. The file is never passed as an argument, which an interpreter would run whatever its name. */
function openWith({ name, otherNames }: Application, path: string, extension: string): void {
  const names = new Set([name, ...otherNames].map((each) => each.toLowerCase()));
  const offered: string[] = [];
  let opened = false;
  using handlers = unlessComFails(() =>
    objectFrom((result) => shell32.SHAssocEnumHandlers(extension, ASSOC_FILTER_RECOMMENDED, result)),
  );
  if (handlers) {
    mapEnumerator(handlers, (handler) => {
      const shown = taskStringFrom((result) => IAssocHandler.GetUIName(handler, result));
      const program = win32.parse(taskStringFrom((result) => IAssocHandler.GetName(handler, result))).name;
      offered.push(quote(shown));
      if (opened || !(names.has(shown.toLowerCase()) || names.has(program.toLowerCase()))) return;
      invoke(handler, path);
      opened = true;
    });
  }
  if (opened) return;
  const cause = `Windows does not offer ${quote(name)} for ${quote(win32.basename(path))}`;
  const remedy = 'Launch the file without app, or the application without path.';
  throw refusal('bad_argument', `${cause}${offered.length > 0 ? `, only ${offered.join(', ')}` : ''}.`, remedy);
}

function invoke(handler: ComObject, path: string): void {
  using file = objectFrom((result) => shell32.SHCreateItemFromParsingName(path, null, guid(IID_IShellItem), result));
  using data = IShellItem.BindToHandler(file, null, guid(BHID_DataObject), guid(IID_IDataObject));
  IAssocHandler.Invoke(handler, data.address);
}

function refusal(code: ErrorCode, cause: string, remedy?: string): DeskhandError {
  return new DeskhandError(code, cause, remedy, { sent: 'no' });
}
