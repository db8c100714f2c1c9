import { opendir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { App } from '../../app/app.ts';
import { EverydayBrowser, usesSwitch } from '../../browser/sources/attach/everyday.ts';
import { findBrowser } from '../../browser/sources/launch/find.ts';
import { requireSnapAccess } from '../../browser/sources/launch/sandbox.ts';
import { Call } from '../../core/call.ts';
import { Deadline } from '../../core/deadline.ts';
import { DeskhandError, messageOf } from '../../core/error.ts';
import { sharp } from '../../core/pictures/sharp.ts';
import { claudePackageCaches, possibleHomes, thisMachine } from '../../core/settings/default-home.ts';
import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import type { Group } from '../../core/settings/table.ts';
import { Desktop } from '../../desktop/desktop.ts';
import { pointerPosition } from '../../desktop/info.ts';
import { findTextModels } from '../../perception/model-files.ts';
import { Workers } from '../../perception/workers/pool.ts';

export interface Finding {
  verdict: 'ok' | 'warn' | 'skip' | 'FAIL';
  detail: string;
}

export interface CheckContext {
  /** The person's settings. `app` has a copy with a temporary home. */
  settings: Settings;
  app: App;
  /** Throws the tool's own error, which holds the remedy. */
  call(tool: string, args?: object): Promise<{ text: string; notices?: string }>;
  passed(check: string): boolean;
}

const SAMPLE_WORD = 'HELLO';
/** Drawn in strokes, because the machine may have no font. */
const SAMPLE = `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="96">
<rect width="240" height="96" fill="white"/><g fill="none" stroke="black" stroke-width="3">
<path d="M60 35v26M78 35v26M60 48h18M102 36h-15v24h15M87 48h14M110 35v25h15M132 35v25h15"/>
<ellipse cx="163" cy="48" rx="11" ry="12"/></g></svg>`;
const BLANK = { width: 64, height: 64, data: new Uint8Array(64 * 64) };
const NEEDS_DISPLAY: Finding = { verdict: 'skip', detail: 'It needs a display.' };
const WINDOWS_TO_TRY = 5;

const ok = (detail: string): Finding => ({ verdict: 'ok', detail });

export const CHECKS: { name: string; group?: Group; run(context: CheckContext): Promise<Finding> }[] = [
  { name: 'folders', run: folders },
  { name: 'browser', group: 'browser', run: browser },
  ...(process.platform === 'darwin' ? [{ name: 'permissions', run: permissions }] : []),
  { name: 'display', group: 'desktop', run: display },
  { name: 'capture', group: 'desktop', run: capture },
  { name: 'input', group: 'desktop', run: input },
  { name: 'accessibility', group: 'desktop', run: accessibility },
  { name: 'models', group: 'desktop', run: models },
  { name: 'vision', group: 'desktop', run: vision },
];

async function folders({ settings }: CheckContext): Promise<Finding> {
  const probe = join(homeFolder(settings), `doctor-${process.pid}`);
  const refuse = (flag: string) => (cause: unknown) => {
    throw new DeskhandError('unavailable', `${messageOf(cause)}.`, `Correct ${flag}, or that folder's permissions.`);
  };
  await writeFile(probe, '').catch(refuse('--home'));
  await rm(probe);
  for (const folder of settings.allowPath) await (await opendir(folder).catch(refuse('--allow-path'))).close();
  const lines = [`Home: ${settings.home}`, ...settings.allowPath.map((folder) => `Allowed: ${folder}`)];
  const machine = thisMachine();
  const isRedirected = /\\AppData\\(?!Local\\(Packages|Temp)\\)/i.test(settings.home);
  if (!isRedirected || claudePackageCaches(machine).length === 0) return ok(lines.join('\n'));
  const remedy = `Claude Desktop's package redirects new files there, and hides them from you. Close it, and move that folder to ${possibleHomes(machine)[0]}.`;
  return { verdict: 'warn', detail: [...lines, remedy].join('\n') };
}

async function permissions(): Promise<Finding> {
  const { granted, text } = (await import('../../desktop/platform/macos/permission-report.ts')).permissionReport();
  return { verdict: granted ? 'ok' : 'warn', detail: text };
}

async function browser({ settings, app, call }: CheckContext): Promise<Finding> {
  if (usesSwitch(settings)) {
    await app.use(EverydayBrowser).requireSwitch();
    return ok('Remote debugging is on. The browser will ask you to allow it when an agent first uses it.');
  }
  if (settings.cdpUrl || settings.attachUserDataDir || settings.attachExePath) {
    return ok(`Attached; ${JSON.parse((await call('browser_list_tabs')).text).length} tabs.`);
  }
  // The check runs in a temporary home, which a snap can use even where it cannot use the real one.
  requireSnapAccess(findBrowser(settings), settings.home);
  await call('browser_navigate', { url: 'about:blank' });
  const { text } = await call('browser_evaluate', { script: 'navigator.userAgent' });
  // Close it, or the desktop checks would test its window in place of the person's programs.
  await call('browser_close');
  return ok(`Started ${/(Edg|\w*Chrome)\/\d+/.exec(text)?.[0] ?? 'a browser'} and ran a script in it.`);
}

async function display({ call }: CheckContext): Promise<Finding> {
  const { text, notices } = await call('desktop_screen_size');
  const { width, height } = JSON.parse(text);
  const windows = JSON.parse((await call('desktop_windows_list')).text);
  return ok([`${width} × ${height}, ${windows.length} windows.`, notices].filter(Boolean).join('\n'));
}

async function capture({ call, passed }: CheckContext): Promise<Finding> {
  if (!passed('display')) return NEEDS_DISPLAY;
  await call('desktop_screenshot');
  return ok('Took a screenshot.');
}

async function input({ app, passed }: CheckContext): Promise<Finding> {
  if (!passed('display')) return NEEDS_DISPLAY;
  using deadline = new Deadline(10_000);
  return await app.use(Desktop).inspect(new Call(deadline), async (desktop) => {
    if (!desktop.platform.input.capabilities.pointerPosition.supported) {
      await desktop.withInputLock(() => desktop.platform.input.flush());
      return ok('The desktop gave Deskhand a pointer and a keyboard.');
    }
    await desktop.platform.input.movePointer(await pointerPosition(desktop));
    return ok('Moved the pointer to where it was.');
  });
}

async function accessibility({ app, passed }: CheckContext): Promise<Finding> {
  if (!passed('display')) return NEEDS_DISPLAY;
  using deadline = new Deadline(20_000);
  return await app.use(Desktop).inspect(new Call(deadline), async ({ platform }): Promise<Finding> => {
    const windows = (await platform.windows.list()).filter((window) => window.visible).slice(0, WINDOWS_TO_TRY);
    if (windows.length === 0) return { verdict: 'skip', detail: 'No window is open to try it on.' };
    for (const window of windows) {
      const controls = await platform.accessibility.controls(window, deadline);
      if (controls) return ok(`Read ${controls.length} controls of ${window.processName}.`);
    }
    const remedy = 'Install at-spi2-core, see that DBUS_SESSION_BUS_ADDRESS is set, and start the program again.';
    const cause = 'No window in front has an accessibility tree, so desktop_snapshot will read their text instead.';
    return { verdict: 'warn', detail: process.platform === 'linux' ? `${cause}\n${remedy}` : cause };
  });
}

async function models({ app, call }: CheckContext): Promise<Finding> {
  const { text, notices } = await call('desktop_perceive', { path: await samplePicture(app) });
  const { elements, yolo_available: icons, models_dir: folder } = JSON.parse(text);
  const read = elements.map((element: { text: string }) => element.text).join('');
  if (read.toUpperCase().replaceAll('0', 'O') !== SAMPLE_WORD) {
    const cause = `The models in ${folder} read "${SAMPLE_WORD}" as ${JSON.stringify(read)}.`;
    throw new DeskhandError('failed', cause, 'Put the matching dictionary there, or leave --models-dir out.');
  }
  // Text on a plain background is found without the detection model, so run that model separately.
  using deadline = new Deadline(20_000);
  await app.use(Workers).run(deadline, 'detect', findTextModels(app.settings).detector, BLANK, 1);
  if (notices) return { verdict: 'warn', detail: notices };
  return ok(`Read a test picture with the text models${icons ? ' and the icon model' : ''} in ${folder}.`);
}

async function vision({ settings, app, call }: CheckContext): Promise<Finding> {
  if (!settings.visionApiKey && !settings.visionModel && !settings.visionBaseUrl) {
    return { verdict: 'skip', detail: 'Optional. Set DESKHAND_VISION_API_KEY and DESKHAND_VISION_MODEL to use it.' };
  }
  await call('desktop_vision', { path: await samplePicture(app), prompt: 'Which word is this?' });
  return ok(`${settings.visionModel} described a test picture.`);
}

async function samplePicture(app: App): Promise<string> {
  const file = await app.files.writable('sample.png', true, 'picture');
  await file.write(await sharp()(Buffer.from(SAMPLE)).png().toBuffer());
  return file.path;
}
