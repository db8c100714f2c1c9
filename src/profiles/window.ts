import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { findBrowser } from '../browser/sources/launch/find.ts';
import { joinFeatureLists, profileFlags } from '../browser/sources/launch/flags.ts';
import { prepareUserDataDir } from '../browser/sources/launch/folder.ts';
import { browserEnvironment, hasDisplay, type LaunchOptions } from '../browser/sources/launch/process.ts';
import { browserCommand } from '../browser/sources/launch/sandbox.ts';
import { takeOverFolder } from '../browser/sources/launch/singleton.ts';
import { saveUnsavedCookies } from '../browser/sources/launch/source.ts';
import { DEFAULT_PROFILE, defaultProfileFolder } from '../browser/sources/spec.ts';
import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { parseAddress } from '../policy/addresses.ts';
import { isRemote, unsupportedOnGrid } from './engines.ts';
import { keyOf } from './names.ts';
import { openRoute } from './proxy/route.ts';
import { launchOptionsOf } from './spec.ts';
import type { Store } from './store.ts';

const STDERR_KEPT = 1_500;

/**
 * Shows a profile in an ordinary window, with no automation attached, until the person closes it or `stop` aborts.
 * It locks the profile meanwhile, and runs its proxy relay.
 */
export async function openWindow(store: Store, name: string, addresses: string[], stop: AbortSignal): Promise<void> {
  const { settings } = store;
  const urls = addresses.map((address) => parseAddress(address).href);
  using _held = store.lockWhileStopped(name, 'opened', 'The person has it open in a window.');
  if (keyOf(name) === DEFAULT_PROFILE) {
    const options = { userDataDir: defaultProfileFolder(settings), executable: findBrowser(settings) };
    return await show(options, urls, settings, stop);
  }
  const profile = store.read(name);
  if (isRemote(profile.engine)) {
    throw unsupportedOnGrid(
      'Opening a window',
      'Log in through the tools, or bring the login in with browser_import_cookies.',
    );
  }
  // --only-host and --block-host restrict the agent, not the user.
  const route = await openRoute(profile.proxy, { ...settings, onlyHost: [], blockHost: [] });
  using relay = route.relay;
  const options = launchOptionsOf(profile, store.folderOf(name), settings);
  const routed = { ...options, flags: [...options.flags, ...route.flags], spawned: (pid: number) => relay?.serve(pid) };
  await show(routed, urls.length > 0 ? urls : profile.urls, settings, stop);
}

async function show(
  options: LaunchOptions & { executable: string },
  urls: string[],
  settings: Settings,
  stop: AbortSignal,
): Promise<void> {
  await takeOverFolder(options.userDataDir);
  await saveUnsavedCookies(options, settings);
  const env = { ...browserEnvironment(), ...prepareUserDataDir(options.userDataDir), ...options.env };
  if (!hasDisplay(env)) {
    throw new DeskhandError(
      'unavailable',
      'There is no display for the window: DISPLAY is not set.',
      'Run this on a desktop.',
    );
  }
  const flags = joinFeatureLists([...profileFlags(options.userDataDir), ...(options.flags ?? [])]);
  const args = [...flags, ...(urls.length > 0 ? urls : ['about:blank'])];
  const browser = spawn(...browserCommand(options, args, settings), {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    // Ctrl+C must reach the browser alone and not its helpers, or it cannot save its cookies.
    detached: process.platform !== 'win32',
  });
  if (browser.pid !== undefined) options.spawned?.(browser.pid);
  let stderr = '';
  browser.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  // Chrome shuts down cleanly on SIGINT; on SIGTERM it loses recent cookies. Windows forwards Ctrl+C itself.
  stop.addEventListener('abort', () => process.platform === 'win32' || browser.kill('SIGINT'));
  const [code, signal] = await once(browser, 'exit');
  if (code === 0 || stop.aborted) return;
  throw new DeskhandError('unavailable', `The browser ended with ${signal ?? `exit code ${code}`}:\n${stderr.trim()}`);
}
