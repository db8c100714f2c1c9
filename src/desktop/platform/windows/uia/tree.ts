import type { Control } from '../../accessibility.ts';
import { pause } from '../../native/wait.ts';
import { readWithWebContent } from '../../native/web-content.ts';
import type { DesktopWindow } from '../../window.ts';
import type { ComObject } from '../com.ts';
import { requireResponsive } from '../preconditions.ts';
import { threadAndProcessOf } from '../processes.ts';
import { classOf, descendantOfClass, focusedWindow, visibleWindows } from '../window-list.ts';
import { automation, childrenOf, ignoreComErrors, propertiesOf } from './client.ts';
import { controlOf, TITLE_BAR } from './controls.ts';
import { type Found, recall, remember } from './elements.ts';

const MENU_CLASS = '#32768';
/** Chromium, Electron and WebView2 have a window of this class for each page. */
const WEB_CONTENT_CLASS = 'Chrome_RenderWidgetHostHWND';
/** A provider that is rebuilding its elements fails for a moment, and with it the request for the whole window. */
const READ_ATTEMPTS = 3;
const RETRY_MS = 40;

const webContentAwaited = new Set<number>();

export function controls({ hwnd }: DesktopWindow): Control[] | undefined {
  requireResponsive(hwnd);
  if (webContentAwaited.has(hwnd) || !descendantOfClass(hwnd, WEB_CONTENT_CLASS)) return readWindow(hwnd);
  webContentAwaited.add(hwnd);
  return readWithWebContent(() => readWindow(hwnd));
}

export function control(window: DesktopWindow, id: string): Control | undefined {
  const found = find(window, id);
  return found && isShown(found) ? found.control : undefined;
}

/** The element of a control or item, shown or not. A program may have replaced it by another with the same id. */
export function find(window: DesktopWindow, id: string): Found | undefined {
  requireResponsive(window.hwnd);
  return recall(window.hwnd, id) ?? (controls(window) && recall(window.hwnd, id));
}

export function isShown({ properties, control }: Omit<Found, 'element'>): boolean {
  return !properties.IsOffscreen && control.rect.width > 0;
}

export function focusedControl(window: DesktopWindow): Control | undefined {
  // In a window without the focus, no control has it.
  if (focusedWindow() !== window.hwnd) return undefined;
  requireResponsive(window.hwnd);
  return ignoreComErrors(window.hwnd, () => {
    using focused = automation().focusedElement();
    const found = focused && adopt(focused);
    // A program with no accessibility support gives its window or a pane.
    return found && !['generic', 'dialog'].includes(found.control.role) ? found.control : undefined;
  });
}

/** Reads an element that no tree has given, and keeps it for later calls. */
export function adopt(given: ComObject): Found | undefined {
  const element = automation().read(given, 'element');
  if (!element) return undefined;
  const properties = propertiesOf(element);
  const found = { element, properties, control: controlOf(properties, 0) };
  remember(found.control, element);
  return found;
}

/** A classic menu is a window of its own, outside the tree of the window that opened it. Front to back. */
export function openMenus(hwnd: number): number[] {
  const { threadId } = threadAndProcessOf(hwnd);
  return visibleWindows().filter(
    (each) => classOf(each) === MENU_CLASS && threadAndProcessOf(each).threadId === threadId,
  );
}

function readWindow(hwnd: number): Control[] | undefined {
  const found = new Map<string, Control>();
  let hasContent = false;

  /** Takes over `element`. `isWhole` says that its subtree was read with it. */
  function visit(element: ComObject, depth: number, inTitleBar: boolean, isWhole: boolean): void {
    const properties = propertiesOf(element);
    const each = controlOf(properties, depth);
    if (found.has(each.id)) return void element[Symbol.dispose]();
    found.set(each.id, each);
    // Windows supplies a title bar and its buttons even for a program with no accessibility support.
    const ofFrame = inTitleBar || properties.ControlType === TITLE_BAR;
    hasContent ||= !ofFrame && each.role !== 'generic';
    const inside = isWhole ? { children: childrenOf(element), isWhole } : readChildren(hwnd, element, 1);
    if (!inside) each.states.push('unreadable');
    for (const child of inside?.children ?? []) visit(child, depth + 1, ofFrame, inside?.isWhole ?? true);
    remember(each, element);
  }

  for (const menu of openMenus(hwnd)) {
    ignoreComErrors(hwnd, () => {
      using element = automation().elementOf(menu);
      const tree = automation().read(element, 'shownSubtree');
      if (tree) visit(tree, 0, false, true);
    });
  }
  const isComplete = ignoreComErrors(hwnd, () => {
    using element = automation().elementOf(hwnd);
    const inside = readChildren(hwnd, element, READ_ATTEMPTS);
    for (const child of inside?.children ?? []) visit(child, 0, false, inside?.isWhole ?? true);
    return true;
  });
  return isComplete && hasContent ? [...found.values()] : undefined;
}

/** With their subtrees if possible, and else alone, so that one failing provider costs only its own part of the tree. */
function readChildren(hwnd: number, element: ComObject, attempts: number) {
  for (let attempt = 0; attempt <= attempts; attempt++) {
    const isWhole = attempt < attempts;
    if (attempt > 0 && isWhole) pause(RETRY_MS);
    using read = ignoreComErrors(hwnd, () => automation().read(element, isWhole ? 'shownSubtree' : 'shownChildren'));
    if (read) return { children: childrenOf(read), isWhole };
  }
  return undefined;
}
