import { basename, extname } from 'node:path';
import { DeskhandError } from '../../../core/error.ts';
import { quote } from '../../../core/text.ts';
import { holdsText } from '../../../elements/search.ts';
import { assertApproved } from '../../../policy/approval.ts';
import type { DesktopEffect } from '../../../steps/desktop/result.ts';
import type { Step } from '../../../steps/step.ts';
import type { DesktopContext } from '../../context.ts';
import { requireCapability } from '../../platform/capability.ts';
import type { Application, DesktopWindow } from '../../platform/platform.ts';
import type { Batch } from '../batch/batch.ts';
import { isSameWindow } from '../family.ts';
import { launchKey } from '../places.ts';
import { findApplication } from './applications.ts';
import { documentPath } from './documents.ts';

const DEFAULT_TIMEOUT_MS = 40_000;
const POLL_MS = 25;
/** Shorter names, such as "vi", stand in too many titles. */
const MIN_NAME_LENGTH = 3;

interface Launching {
  application?: Application;
  path?: string;
}

export function checkLaunch({ app, path }: Step): void {
  if ((app ?? path) === undefined) throw new DeskhandError('bad_argument', 'launch needs app or path.');
}

/** Throws for anything that may not be launched. */
export async function resolveLaunch(desktop: DesktopContext, { app, path }: Step): Promise<Launching> {
  requireCapability(desktop.platform.windows.capabilities.launch);
  return {
    path: path === undefined ? undefined : await documentPath(desktop.app, path),
    application: app === undefined ? undefined : await findApplication(desktop, app),
  };
}

export async function launch(batch: Batch, step: Step): Promise<DesktopEffect> {
  const { desktop } = batch;
  const { platform, call } = desktop;
  batch.refuseInBackground('Launching, which opens a window in front,');
  const launching = await resolveLaunch(desktop, step);
  const { application, path } = launching;
  const what = quote(application?.name ?? path ?? '');
  assertApproved(call, launchKey(step), what);
  call.recordTarget([application?.name, path].filter(Boolean).join(' '));
  const [before, focused] = await Promise.all([desktop.windows(), platform.windows.focused()]);
  const { processId } = await platform.windows.launch({ application: application?.id, path }, call.deadline);
  call.recordInput('yes');

  const ms = Math.min(step.timeout_ms ?? DEFAULT_TIMEOUT_MS, call.deadline.remaining - 2 * POLL_MS);
  for (const end = performance.now() + ms; performance.now() < end; await call.deadline.sleep(POLL_MS)) {
    const window = await launchedWindow(desktop, launching, { processId, before, focused });
    if (!window) continue;
    batch.working.choose(window, launchKey(step));
    await batch.watch(window);
    await batch.settle();
    return { kind: 'desktop', did: 'launch', window: batch.working.current ?? window };
  }
  const cause = `${what} was started, and has shown no window after ${Math.round(ms / 1000)} s.`;
  throw new DeskhandError('unverified', cause, 'A wait step with window waits on.');
}

/** A program that is running already may open the window, or show the file in one that it has. */
async function launchedWindow(
  desktop: DesktopContext,
  { application, path }: Launching,
  { processId, before, focused }: { processId?: number; before: DesktopWindow[]; focused?: number },
): Promise<DesktopWindow | undefined> {
  const { windows } = desktop.platform;
  const names = [application?.name ?? [], application?.otherNames ?? []].flat();
  const fitsName = ({ processName, className, title }: DesktopWindow) =>
    [processName, className].some(
      (own) => own.length >= MIN_NAME_LENGTH && names.some((name) => holdsText(name, own, true)),
    ) ||
    (application !== undefined && holdsText(title, application.name, true));
  const showsFile = ({ title }: DesktopWindow) =>
    path !== undefined && holdsText(title, basename(path, extname(path)), true);
  const focusedNow = await windows.focused();
  for (const window of await desktop.windows()) {
    if (!window.visible || window.shell || desktop.isOwn(window)) continue;
    const old = before.find((each) => isSameWindow(each, window));
    if (old) {
      const cameForward = window.hwnd === focusedNow && window.hwnd !== focused;
      if (path === undefined ? cameForward && fitsName(window) : showsFile(window) && (cameForward || !showsFile(old)))
        return window;
    } else {
      if (showsFile(window) || fitsName(window) || (processId === undefined && window.hwnd === focusedNow))
        return window;
      if (processId && [window.processId, ...(await windows.ancestorProcesses(window.processId))].includes(processId))
        return window;
    }
  }
  return undefined;
}
