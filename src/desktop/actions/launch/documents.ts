// What `launch` may open: an allowed document or folder, and never something that the system would run.
import { open, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import type { App } from '../../../app/app.ts';
import { DeskhandError } from '../../../core/error.ts';
import { quote } from '../../../core/text.ts';

/** Programs, installers, scripts and shortcuts. Every system refuses all of them, so a flow does the same on each. */
const RUNNABLE = new Set(
  `action ahk apk app appimage applescript application appref-ms appx appxbundle bash bat bin cab chm class cmd com command
  cpl csh deb desktop diagcab dll dmg dylib exe fileloc fish flatpak flatpakref gadget hta inetloc inf ins isp jar jnlp js
  jse ksh library-ms lnk lua mjs cjs mobileconfig mpkg msc msh msi msix msixbundle msp mst php pif pkg pl prefpane ps1
  ps1xml psc1 psd1 psm1 py pyc pyw pyz rb rdp reg rpm run saver scf scpt scptd scr sct search-ms settingcontent-ms sh shb
  shs snap so tcl terminal tool url vb vbe vbs vsto webloc website workflow ws wsc wsf wsh xbap xll zsh`.split(/\s+/),
);
/** A script's first line, ELF, PE, Mach-O and Java's classes, and a desktop entry. */
const RUNNABLE_START =
  /^(#!|\x7fELF|MZ[^ -~]|MZ[Px][^ -~]|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|\s*\[Desktop Entry\])/;
const START_BYTES = 64;
const EXECUTE_BITS = 0o111;

/** The real path, or an error. */
export async function documentPath({ files }: App, given: string): Promise<string> {
  const path = await files.readable(given, { folders: true });
  if (!(await isRunnable(path))) return path;
  const cause = `${quote(path)} is a script, a program or a shortcut, and launch opens only documents.`;
  throw new DeskhandError('refused', cause, "To edit it, launch an editor and use that program's Open command.");
}

async function isRunnable(path: string): Promise<boolean> {
  // Windows ignores dots and spaces at the end of a name, and reads a colon as the start of a stream's name.
  const extension = extname(path.replace(/[. ]+$/, ''))
    .slice(1)
    .replace(/:.*/, '')
    .toLowerCase();
  if (RUNNABLE.has(extension)) return true;
  const found = await stat(path);
  if (found.isDirectory()) return false;
  // Some disks call every file executable, so that counts only where the name says nothing.
  if (extension === '' && (process.platform === 'win32' || found.mode & EXECUTE_BITS)) return true;
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(START_BYTES));
  return RUNNABLE_START.test(buffer.toString('latin1', 0, bytesRead));
}
