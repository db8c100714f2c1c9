const FULL = 'The disk is full. Free some space, or use a folder on another disk, and try again.';
const NO_ACCESS =
  "This account has no access there, or it is read-only. Change its permissions, or use another folder (--home moves Deskhand's own).";
const REMEDIES: Record<string, string> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EACCES: NO_ACCESS,
  EPERM: NO_ACCESS,
  EROFS: NO_ACCESS,
};
const FILE_CALLS = /^(open|write|fsync|close|access|mkdir|mkdtemp|rename|link|copyfile|unlink|rmdir|scandir|chmod)$/;

/** What to do about a full disk or a folder that cannot be written, if that is the error or one of its causes. */
export function diskRemedy(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code = '', syscall = '' } = error as NodeJS.ErrnoException;
  return FILE_CALLS.test(syscall) ? REMEDIES[code] : diskRemedy(error.cause);
}
