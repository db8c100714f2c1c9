import { IdleClock } from '../../native/idle-clock.ts';
import { kernel32, user32 } from '../api.ts';

const LASTINPUTINFO_SIZE = 8;
const LAST_VIRTUAL_KEY = 0xfe;

let lastPosition: string | undefined;

export const idleClock = new IdleClock('AppData/Local/Temp', systemIdleMs, leftTrace);

function systemIdleMs(): number {
  const info = Uint32Array.of(LASTINPUTINFO_SIZE, 0);
  user32.GetLastInputInfo(info);
  // The ticks wrap around, and an injected event may carry a time ahead of them.
  return Math.max(0, (kernel32.GetTickCount() - (info[1] ?? 0)) | 0);
}

/** Windows also counts moves of no distance, which drivers, virtual machines and keep-awake tools send. */
function leftTrace(): boolean {
  const point = { x: 0, y: 0 };
  user32.GetCursorPos(point);
  const before = lastPosition;
  lastPosition = `${point.x},${point.y}`;
  let pressed = false;
  // Each call tells whether that key or button is down, or was pressed since the last call. So none may be skipped.
  for (let key = 1; key <= LAST_VIRTUAL_KEY; key++) if (user32.GetAsyncKeyState(key) !== 0) pressed = true;
  return pressed || before !== lastPosition;
}
