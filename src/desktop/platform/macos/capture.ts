// macOS 15 made the C functions for capture obsolete, and ScreenCaptureKit needs Objective-C blocks. The system's
// `screencapture` works on every version, and inherits our Screen Recording permission.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DeskhandError } from '../../../core/error.ts';
import { intersection, type Rect } from '../../../core/geometry.ts';
import type { Bitmap } from '../../../core/pictures/bitmap.ts';
import { koffi, type Pointer } from '../native/ffi.ts';
import { CORE_GRAPHICS, cf, cg, imageIO } from './api.ts';
import { displays } from './displays.ts';
import { constant, ownOrFail } from './foundation.ts';
import { requireScreenRecording } from './permissions.ts';
import { responsibleProgram } from './processes.ts';
import { onScreenWindows } from './window-server.ts';

const kCGImageAlphaNoneSkipLast = 5;
const kCGInterpolationHigh = 3;
const CAPTURE_TIMEOUT_MS = 10_000;

export function capture(region: Rect): Bitmap {
  requireScreenRecording();
  // Each display has its own density, so each is taken alone.
  const parts = displays().flatMap((display) => intersection(display, region) ?? []);
  return compose(
    region,
    parts.map((rect) => ({ rect, image: screencapture(`-R${rect.x},${rect.y},${rect.width},${rect.height}`) })),
  );
}

export function captureWindow(hwnd: number): { bitmap: Bitmap; rect: Rect } {
  requireScreenRecording();
  const image = screencapture('-o', `-l${hwnd}`);
  const stack = onScreenWindows();
  const window = stack.find(({ id }) => id === hwnd);
  // The picture takes in an attached sheet or popover, which may stick out.
  const extents = window
    ? [window, ...stack.filter(({ processId }) => processId === window.processId)].map(({ rect }) =>
        union(window.rect, rect),
      )
    : [];
  const [width, height] = [cg.CGImageGetWidth(image), cg.CGImageGetHeight(image)];
  const scales = displays().map(({ scale }) => scale);
  const rect = extents.find((extent) =>
    scales.some(
      (scale) => Math.abs(width / scale - extent.width) <= 1 && Math.abs(height / scale - extent.height) <= 1,
    ),
  );
  if (!rect) {
    const cause = `The picture of hwnd ${hwnd} does not match the window's size, so points in it could not be trusted.`;
    throw new DeskhandError('not_actionable', cause, 'Call desktop_window_activate, then desktop_screenshot.');
  }
  return { bitmap: compose(rect, [{ rect, image }]), rect };
}

function screencapture(...options: string[]): Pointer {
  const folder = mkdtempSync(join(tmpdir(), 'deskhand-private-'));
  try {
    const path = join(folder, 'screen.tiff');
    const run = spawnSync('/usr/sbin/screencapture', ['-x', '-t', 'tiff', ...options, path], {
      encoding: 'utf8',
      timeout: CAPTURE_TIMEOUT_MS,
    });
    if (run.status !== 0 || !existsSync(path)) {
      throw new DeskhandError(
        'unavailable',
        `macOS gave no picture: ${run.error?.message ?? run.stderr.trim()}`,
        `If macOS asks whether ${responsibleProgram()} may record the screen, the person must allow that.`,
      );
    }
    const file = readFileSync(path);
    const source = ownOrFail(
      imageIO.CGImageSourceCreateWithData(ownOrFail(cf.CFDataCreate(null, file, file.length), 'memory'), null),
      'a picture',
    );
    return ownOrFail(imageIO.CGImageSourceCreateImageAtIndex(source, 0, null), 'a picture');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Draws each image over its rectangle, at one pixel to a point and in sRGB. */
function compose({ x, y, width, height }: Rect, parts: { rect: Rect; image: Pointer }[]): Bitmap {
  const colours = ownOrFail(
    cg.CGColorSpaceCreateWithName(constant(CORE_GRAPHICS, 'kCGColorSpaceSRGB')),
    'a colour space',
  );
  const context = ownOrFail(
    cg.CGBitmapContextCreate(null, width, height, 8, 4 * width, colours, kCGImageAlphaNoneSkipLast),
    'a bitmap',
  );
  cg.CGContextSetInterpolationQuality(context, kCGInterpolationHigh);
  for (const { rect, image } of parts) {
    // A context's origin is at the bottom left, though its top row comes first in memory.
    cg.CGContextDrawImage(context, { ...rect, x: rect.x - x, y: y + height - rect.y - rect.height }, image);
  }
  return {
    width,
    height,
    data: new Uint8Array(koffi.view(cg.CGBitmapContextGetData(context), 4 * width * height)).slice(),
  };
}

function union(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}
