// Runs first in each frame of another site. Chrome's screen emulation stops at such a frame, which would see the real one.
declare const frozen: { width: number; height: number };

const { width, height } = frozen;
const sides = { width, height, availWidth: width, availHeight: height, availLeft: 0, availTop: 0 };

for (const [name, value] of Object.entries(sides)) {
  if (Reflect.get(screen, name) !== value) Object.defineProperty(Screen.prototype, name, { get: () => value });
}
if (devicePixelRatio !== 1) Object.defineProperty(window, 'devicePixelRatio', { get: () => 1 });

export {};
