import { findBrowser, installedBrowsers } from '../browser/sources/launch/find.ts';
import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { clip, quote } from '../core/text.ts';

/** The engine of a profile that runs in whatever `--browser-path` names. */
const CUSTOM = 'custom';

export function isRemote(engine: string): boolean {
  return /^(wss?|https?):\/\//i.test(engine);
}

/** The engine for display. A grid's address is cut to its origin, because the rest may hold a token. */
export function redactedEngine(engine: string): string {
  return isRemote(engine) ? (URL.parse(engine)?.origin ?? '') : engine;
}

/** What a new profile stores as its engine: an installed browser's name, or a grid's address. */
export function readEngine(given: string | undefined, settings: Settings): string {
  const installed = installedBrowsers();
  if (given === undefined) {
    const defaultBrowser = findBrowser(settings);
    return installed.find(({ executable }) => executable === defaultBrowser)?.name ?? CUSTOM;
  }
  const engine = given.trim();
  const known = isRemote(engine)
    ? URL.parse(engine)?.href
    : installed.find(({ name }) => name === engine.toLowerCase())?.name;
  if (known) return known;
  throw new DeskhandError(
    'bad_argument',
    `The engine ${quote(clip(engine.replace(/[?@].*/s, '…'), 60))} is unknown. Installed: ${installedNames()}.`,
    'Give one of those, or the ws:// address of a browser grid.',
  );
}

/** The executable of a local engine. There is no fallback: another browser must not open this profile's data. */
export function executableOf(engine: string, settings: Settings): string {
  if (engine === CUSTOM) return findBrowser(settings);
  const executable = installedBrowsers().find(({ name }) => name === engine)?.executable;
  if (executable) return executable;
  const cause = `The profile's engine, ${quote(engine)}, is not installed. Installed: ${installedNames()}.`;
  throw new DeskhandError('unavailable', cause, 'Install it.');
}

/** The error for a feature that needs a local browser. */
export function unsupportedOnGrid(what: string, remedy: string): DeskhandError {
  return new DeskhandError('refused', `${what} cannot work with a remote engine.`, remedy);
}

function installedNames(): string {
  return (
    installedBrowsers()
      .map(({ name }) => name)
      .join(', ') || 'none'
  );
}
