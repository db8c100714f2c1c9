// Runs first in each cross-site iframe. Chrome's screen emulation does not reach those, so they would see the real
// screen.
/** The profile's screen size, declared by the code that wraps this script. */
declare const frozen: { width: number; height: number };

const { width, height } = frozen;
const metrics = { width, height, availWidth: width, availHeight: height, availLeft: 0, availTop: 0 };

for (const [name, value] of Object.entries(metrics)) {
  if (Reflect.get(screen, name) !== value) Object.defineProperty(Screen.prototype, name, { get: () => value });
}
if (devicePixelRatio !== 1) Object.defineProperty(window, 'devicePixelRatio', { get: () => 1 });

export {};
