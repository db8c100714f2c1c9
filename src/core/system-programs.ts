import { join } from 'node:path';

/** The full path of one of Windows' own programs. A bare name would be looked for in the working folder first. */
export function system32(...parts: string[]): string {
  return join(process.env.SYSTEMROOT ?? 'C:\\Windows', 'System32', ...parts);
}

export function powershell(): string {
  return system32('WindowsPowerShell', 'v1.0', 'powershell.exe');
}
