import type { Point } from '../core/geometry.ts';
import { clip } from '../core/text.ts';
import type { DesktopContext } from './context.ts';
import { requireCapability } from './platform/capability.ts';

// The JSON that describes displays and windows to the agent.

const MAX_TITLE_LENGTH = 500;

export async function screenInfo(desktop: DesktopContext): Promise<object> {
  const { width, height, x, y } = await desktop.bounds();
  return { width, height, x, y, displays: await desktop.platform.windows.displays() };
}

export function pointerPosition({ platform }: DesktopContext): Promise<Point> {
  requireCapability(platform.input.capabilities.pointerPosition);
  return platform.input.pointerPosition();
}

export async function windowList(desktop: DesktopContext): Promise<object[]> {
  const [windows, focused] = await Promise.all([desktop.windows(), desktop.platform.windows.focused()]);
  return windows.map((each) => ({
    hwnd: each.hwnd,
    title: clip(each.title, MAX_TITLE_LENGTH),
    ...each.window,
    visible: each.visible,
    process_id: each.processId,
    process_name: each.processName,
    ...(each.hwnd === focused && { focused: true }),
    ...(desktop.isOwn(each) && { own: true }),
  }));
}

export async function windowInfo(desktop: DesktopContext, hwnd: number): Promise<object> {
  const found = await desktop.window(hwnd);
  const { visible, minimized, maximized, window, client } = found;
  const state = { hwnd, title: clip(found.title, MAX_TITLE_LENGTH), visible, minimized, maximized };
  const program = { process_id: found.processId, process_name: found.processName, class_name: found.className };
  return { ...state, window, client, ...program, dialog_of: found.ownerHwnd };
}
