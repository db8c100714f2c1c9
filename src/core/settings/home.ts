import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DeskhandError, messageOf } from '../error.ts';
import type { Settings } from './settings.ts';

/** A folder of Deskhand's own data, made on first use and readable by its owner alone. */
export function homeFolder(settings: Settings, ...parts: string[]): string {
  const folder = join(settings.home, ...parts);
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (cause) {
    const remedy = 'Choose a folder that can be written with --home.';
    throw new DeskhandError('unavailable', `Cannot make ${folder}: ${messageOf(cause)}.`, remedy, { cause });
  }
  return folder;
}
