import { DeskhandError } from '../../../../core/error.ts';
import type { Control } from '../../accessibility.ts';
import { pause, waitUntil } from '../../native/wait.ts';
import type { DesktopWindow } from '../../platform.ts';
import { requireResponsive, windowName } from '../preconditions.ts';
import { threadAndProcessOf } from '../processes.ts';
import { classOf, visibleWindows } from '../window-list.ts';
import { Automation, childrenOf, propertiesOf, setFocus } from './client.ts';
import { ComError, type ComObject } from './com.ts';
import { controlOf, TITLE_BAR } from './controls.ts';

const UIA_E_TIMEOUT = 0x80131505;
const MENU_CLASS = '#32768';
const CHROMIUM_TREE_DELAY_MS = 400;
const FOCUS_TIMEOUT_MS = 500;

let automation: Automation | undefined;
/** The elements of the last reading, by control id. */
const elements = new Map<string, { element: ComObject; depth: number }>();
const accessibilityRequested = new Set<number>();

export function controls(window: DesktopWindow): Control[] | undefined {
  requireResponsive(window.hwnd);
  if (window.className.startsWith('Chrome_WidgetWin') && !accessibilityRequested.has(window.hwnd)) {
    // Chromium and Electron start to build their tree when first asked, and give no sign when it is there.
    accessibilityRequested.add(window.hwnd);
    read(window);
    pause(CHROMIUM_TREE_DELAY_MS);
  }
  return read(window);
}

export function control(window: DesktopWindow, id: string): Control | undefined {
  const known = current(window, id);
  return known ?? controls(window)?.find((each) => each.id === id);
}

export function focusControl(window: DesktopWindow, id: string): boolean {
  const element = control(window, id) && elements.get(id)?.element;
  if (!element) return false;
  ignoreComErrors(window, () => setFocus(element));
  return waitUntil(() => current(window, id)?.states.includes('focused') ?? false, FOCUS_TIMEOUT_MS);
}

function current(window: DesktopWindow, id: string): Control | undefined {
  const known = elements.get(id);
  const properties = known && ignoreComErrors(window, () => automation?.currentProperties(known.element));
  if (!properties || properties.IsOffscreen) return undefined;
  const now = controlOf(properties, known.depth);
  return now.id === id && now.rect.width > 0 ? now : undefined;
}

function read(window: DesktopWindow): Control[] | undefined {
  for (const { element } of elements.values()) element[Symbol.dispose]();
  elements.clear();
  const found: Control[] = [];
  let hasContent = false;

  function visit(element: ComObject, depth: number, inTitleBar: boolean): void {
    const properties = propertiesOf(element);
    const each = controlOf(properties, depth);
    if (elements.has(each.id)) {
      element[Symbol.dispose]();
      return;
    }
    elements.set(each.id, { element, depth });
    found.push(each);
    // Windows supplies a title bar and its buttons even for a program with no accessibility support.
    const ofFrame = inTitleBar || properties.ControlType === TITLE_BAR;
    hasContent ||= !ofFrame && each.role !== 'generic';
    for (const child of childrenOf(element)) visit(child, depth + 1, ofFrame);
  }

  ignoreComErrors(window, () => {
    automation ??= new Automation();
    for (const menu of openMenus(window)) {
      const tree = ignoreComErrors(window, () => automation?.treeOf(menu));
      if (tree) visit(tree, 0, false);
    }
    using tree = automation.treeOf(window.hwnd);
    for (const child of tree ? childrenOf(tree) : []) visit(child, 0, false);
  });
  return hasContent ? found : undefined;
}

/** A context menu is a window of its own, outside the tree of the window that opened it. */
function openMenus({ hwnd }: DesktopWindow): number[] {
  const { threadId } = threadAndProcessOf(hwnd);
  return visibleWindows().filter(
    (each) => classOf(each) === MENU_CLASS && threadAndProcessOf(each).threadId === threadId,
  );
}

/** Elements can vanish at any moment and providers fail in many ways, so only a timeout is reported. */
function ignoreComErrors<T>({ hwnd }: DesktopWindow, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ComError)) throw error;
    if (error.status !== UIA_E_TIMEOUT) return undefined;
    const cause = `The window ${windowName(hwnd)} took too long to describe its controls.`;
    throw new DeskhandError('timeout', cause, 'Read it with ocr:true.');
  }
}
