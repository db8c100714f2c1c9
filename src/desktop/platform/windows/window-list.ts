import { centerOf, type Point, type Rect } from '../../../core/geometry.ts';
import { sizeOf } from '../native/ffi.ts';
import type { DesktopWindow } from '../platform.ts';
import { dwmapi, emptyEdges, GUITHREADINFO, rectOf, textFrom, user32 } from './api.ts';
import { displays } from './displays.ts';
import { GA_ROOTOWNER, processName, threadAndProcessOf } from './processes.ts';

const GWL_STYLE = -16;
const GWL_EXSTYLE = -20;
const WS_CAPTION = 0xc00000;
const WS_SYSMENU = 0x80000;
const WS_THICKFRAME = 0x40000;
const WS_MINIMIZEBOX = 0x20000;
const WS_EX_TRANSPARENT = 0x20;
const WS_EX_TOOLWINDOW = 0x80;
const WS_EX_APPWINDOW = 0x40000;
const WS_EX_LAYERED = 0x80000;
const WS_EX_NOACTIVATE = 0x8000000;
const GW_OWNER = 4;
const GA_ROOT = 2;
const TITLEBARINFO = { size: 44, bottom: 16 };
const DWMWA_EXTENDED_FRAME_BOUNDS = 9;
const DWMWA_CLOAKED = 14;
/** The desktop and the taskbars. */
const SHELL_CLASSES = ['Progman', 'WorkerW', 'Shell_TrayWnd', 'Shell_SecondaryTrayWnd'];
/** Also that of the Start menu and the search box. */
const STORE_APP_CLASS = 'Windows.UI.Core.CoreWindow';
const TOOLTIP_CLASS = 'tooltips_class32';

export function windows(): DesktopWindow[] {
  const showing = visibleWindows();
  // EnumWindows leaves out the shell's own layers: the Start menu, search, the notification centre.
  const focused = focusedWindow();
  if (focused && !showing.includes(focused) && isVisible(focused)) showing.unshift(focused);
  const listed = showing.filter((hwnd) => isListed(hwnd, focused));
  const modal = new Set(listed.flatMap(modalChainOf));
  return listed
    .map((hwnd) => ({ ...describe(hwnd), ...(modal.has(hwnd) && { modal: true }) }))
    .filter(({ processId }) => processId !== 0);
}

export function windowStack(): string {
  const isTooltip = (hwnd: number) => classOf(hwnd) === TOOLTIP_CLASS;
  const stack = visibleWindows().flatMap((hwnd) => (isTooltip(hwnd) ? [] : [hwnd, outerRectOf(hwnd)]));
  return JSON.stringify([focusedWindow(), stack]);
}

/** A modal dialog disables its owner, which may be a modal dialog itself. */
function modalChainOf(hwnd: number): number[] {
  const chain: number[] = [];
  for (let dialog = user32.IsWindowEnabled(hwnd) ? hwnd : 0; dialog; ) {
    const owner = user32.GetWindow(dialog, GW_OWNER);
    if (!owner || user32.IsWindowEnabled(owner)) break;
    chain.push(dialog);
    dialog = owner;
  }
  return chain;
}

/** The first window of that class anywhere inside this one. */
export function descendantOfClass(hwnd: number, className: string): number | undefined {
  const all: number[] = [];
  user32.EnumChildWindows(hwnd, (child) => all.push(child), 0);
  return all.find((child) => classOf(child) === className);
}

/** One system process owns the frames of all Store apps. The app's own process has a window inside its frame. */
export function contentProcessOf(hwnd: number): number {
  const hosted = classOf(hwnd) === 'ApplicationFrameWindow' && descendantOfClass(hwnd, STORE_APP_CLASS);
  return threadAndProcessOf(hosted || hwnd).processId;
}

export function focusedWindow(): number | undefined {
  return user32.GetAncestor(user32.GetForegroundWindow(), GA_ROOT) || undefined;
}

export function windowAt(point: Point): { hwnd?: number; processId: number } | undefined {
  const hwnd = topLevelAt(point);
  if (!hwnd) return undefined;
  return isListed(hwnd, focusedWindow())
    ? { hwnd, processId: threadAndProcessOf(hwnd).processId }
    : { processId: rootOwnerProcessOf(hwnd) };
}

export function popups(): { rect: Rect; processId: number }[] {
  const focused = focusedWindow();
  return visibleWindows()
    .filter((hwnd) => !isListed(hwnd, focused) && ![...SHELL_CLASSES, TOOLTIP_CLASS].includes(classOf(hwnd)))
    .filter((hwnd) => topLevelAt(centerOf(frameOf(hwnd))) === hwnd)
    .map((hwnd) => ({ rect: frameOf(hwnd), processId: rootOwnerProcessOf(hwnd) }));
}

/** The process of the window that a menu belongs to. Store apps and embedded browsers draw theirs in another. */
function rootOwnerProcessOf(menu: number): number {
  return threadAndProcessOf(user32.GetAncestor(menu, GA_ROOTOWNER) || menu).processId;
}

export function topLevelAt({ x, y }: Point): number {
  return user32.GetAncestor(user32.WindowFromPoint({ x, y }), GA_ROOT);
}

/** Every top-level window that is shown or minimized, menus and the taskbar included, front to back. */
export function visibleWindows(): number[] {
  const all: number[] = [];
  user32.EnumWindows((hwnd) => all.push(hwnd), 0);
  return all.filter(isVisible);
}

/** The control of this window that has the keyboard focus, or else the window itself. */
export function focusedControlOf(hwnd: number): number {
  const info = {
    cbSize: sizeOf(GUITHREADINFO),
    flags: 0,
    hwndActive: 0,
    hwndFocus: 0,
    hwndCapture: 0,
    hwndMenuOwner: 0,
    hwndMoveSize: 0,
    hwndCaret: 0,
    rcCaret: emptyEdges(),
  };
  const { threadId } = threadAndProcessOf(hwnd);
  return (threadId && user32.GetGUIThreadInfo(threadId, info) && info.hwndFocus) || hwnd;
}

/** The visible frame, without the invisible resize borders. */
export function frameOf(hwnd: number): Rect {
  const edges = new Int32Array(4);
  if (dwmapi.DwmGetWindowAttribute(hwnd, DWMWA_EXTENDED_FRAME_BOUNDS, edges, edges.byteLength) !== 0)
    return outerRectOf(hwnd);
  const [left = 0, top = 0, right = 0, bottom = 0] = edges;
  return rectOf({ left, top, right, bottom });
}

/** The rectangle that SetWindowPos takes, which includes the invisible resize borders. */
export function outerRectOf(hwnd: number): Rect {
  const edges = emptyEdges();
  user32.GetWindowRect(hwnd, edges);
  return rectOf(edges);
}

export function titleOf(hwnd: number): string {
  return textFrom((buffer, capacity) => user32.GetWindowTextW(hwnd, buffer, capacity));
}

export function classOf(hwnd: number): string {
  return textFrom((buffer, capacity) => user32.GetClassNameW(hwnd, buffer, capacity));
}

/** A transparent, click-through overlay. */
export function isOverlay(hwnd: number): boolean {
  const both = WS_EX_LAYERED | WS_EX_TRANSPARENT;
  return (user32.GetWindowLongW(hwnd, GWL_EXSTYLE) & both) === both;
}

/** A cloaked window claims to be visible: it is on another virtual desktop, or is a suspended Store app's. */
function isVisible(hwnd: number): boolean {
  if (!user32.IsWindowVisible(hwnd)) return false;
  const cloaked = new Uint32Array(1);
  return dwmapi.DwmGetWindowAttribute(hwnd, DWMWA_CLOAKED, cloaked, cloaked.byteLength) !== 0 || cloaked[0] === 0;
}

/** Whether a person would call it a window, and not a menu, a tooltip, a shadow, the taskbar or the desktop. */
export function isListed(hwnd: number, focused: number | undefined): boolean {
  const { width, height } = outerRectOf(hwnd);
  if (width <= 1 || height <= 1 || SHELL_CLASSES.includes(classOf(hwnd)) || isOverlay(hwnd)) return false;
  const extended = user32.GetWindowLongW(hwnd, GWL_EXSTYLE);
  if (extended & WS_EX_APPWINDOW || (user32.GetWindowLongW(hwnd, GWL_STYLE) & WS_CAPTION) === WS_CAPTION) return true;
  return titleOf(hwnd) !== '' && (hwnd === focused || !(extended & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE)));
}

function describe(hwnd: number): DesktopWindow {
  const { processId } = threadAndProcessOf(hwnd);
  const minimized = user32.IsIconic(hwnd) !== 0;
  return {
    hwnd,
    title: titleOf(hwnd),
    visible: !minimized,
    minimized,
    maximized: user32.IsZoomed(hwnd) !== 0,
    window: frameOf(hwnd),
    client: clientRectOf(hwnd),
    processId,
    processName: processName(contentProcessOf(hwnd)),
    className: classOf(hwnd),
    ownerHwnd: user32.GetWindow(hwnd, GW_OWNER) || undefined,
    ...(isSplashScreen(hwnd) && { shell: true }),
  };
}

/** A window that draws its own frame keeps one of these styles. A game or a slide show has none, but fills its display. */
function isSplashScreen(hwnd: number): boolean {
  const hasFrame = user32.GetWindowLongW(hwnd, GWL_STYLE) & (WS_CAPTION | WS_SYSMENU | WS_THICKFRAME | WS_MINIMIZEBOX);
  if (hasFrame || user32.GetWindow(hwnd, GW_OWNER) || classOf(hwnd) === STORE_APP_CLASS) return false;
  const { width } = outerRectOf(hwnd);
  return displays().every((display) => width < display.width);
}

/** The client area with the menu bar, which Windows counts as frame, but which is read and clicked like the rest. */
function clientRectOf(hwnd: number): Rect {
  const edges = emptyEdges();
  user32.GetClientRect(hwnd, edges);
  // Unlike ClientToScreen, this is right for a right-to-left window.
  user32.MapWindowPoints(hwnd, 0, edges, 2);
  const titleBar = Buffer.alloc(TITLEBARINFO.size);
  titleBar.writeUInt32LE(titleBar.length);
  if (user32.GetMenu(hwnd) && user32.GetTitleBarInfo(hwnd, titleBar)) {
    edges.top = Math.min(edges.top, Math.max(frameOf(hwnd).y, titleBar.readInt32LE(TITLEBARINFO.bottom)));
  }
  return rectOf(edges);
}
