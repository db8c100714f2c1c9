import type { Rect } from '../../../core/geometry.ts';
import { sizeOf } from '../native/ffi.ts';
import type { Display } from '../platform.ts';
import { emptyEdges, MONITORINFO, rectOf, shcore, user32 } from './api.ts';

const DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2 = -4;
const MDT_EFFECTIVE_DPI = 0;
const MONITORINFOF_PRIMARY = 1;
const MONITOR_DEFAULTTONEAREST = 2;
const SM_XVIRTUALSCREEN = 76;
const SM_YVIRTUALSCREEN = 77;
const SM_CXVIRTUALSCREEN = 78;
const SM_CYVIRTUALSCREEN = 79;
const UNSCALED_DPI = 96;

/** Otherwise Windows scales each coordinate and picture for us, by a factor that differs from display to display. */
export function workInPhysicalPixels(): void {
  // The process-wide call fails if the manifest or a compatibility setting has already set the DPI awareness.
  if (!user32.SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2)) {
    user32.SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
  }
}

export function displays(): Display[] {
  const monitors: number[] = [];
  user32.EnumDisplayMonitors(0, null, (monitor) => monitors.push(monitor), 0);
  return monitors.flatMap((monitor) => {
    const info = { cbSize: sizeOf(MONITORINFO), rcMonitor: emptyEdges(), rcWork: emptyEdges(), dwFlags: 0 };
    if (!user32.GetMonitorInfoW(monitor, info)) return [];
    const primary = (info.dwFlags & MONITORINFOF_PRIMARY) !== 0;
    return [{ ...rectOf(info.rcMonitor), primary, scale: dpiOf(monitor) / UNSCALED_DPI }];
  });
}

export function virtualScreen(): Rect {
  return {
    x: user32.GetSystemMetrics(SM_XVIRTUALSCREEN),
    y: user32.GetSystemMetrics(SM_YVIRTUALSCREEN),
    width: user32.GetSystemMetrics(SM_CXVIRTUALSCREEN),
    height: user32.GetSystemMetrics(SM_CYVIRTUALSCREEN),
  };
}

/** The factor by which Windows scales a window that is not DPI-aware; 1 for one that is. */
export function dpiScalingOf(hwnd: number): number {
  const shown = dpiOf(user32.MonitorFromWindow(hwnd, MONITOR_DEFAULTTONEAREST));
  return shown / (user32.GetDpiForWindow(hwnd) || shown);
}

function dpiOf(monitor: number): number {
  const dpi: [number] = [0];
  return shcore.GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, dpi, [0]) === 0 ? dpi[0] : UNSCALED_DPI;
}
