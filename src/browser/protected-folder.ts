import { codeOf, DeskhandError } from '../core/error.ts';

/** The error for a browser's folder that we may not read; undefined if `cause` is any other failure. */
export function unreadableFolder(folder: string, cause: unknown): DeskhandError | undefined {
  if (!['EPERM', 'EACCES'].includes(codeOf(cause) ?? '')) return undefined;
  const remedy =
    process.platform === 'darwin'
      ? 'From macOS 27 that needs Full Disk Access, in System Settings > Privacy & Security, for the program that `deskhand doctor` names.'
      : "Check that folder's permissions.";
  return new DeskhandError('unavailable', `The system does not let Deskhand read ${folder}.`, remedy, { cause });
}
