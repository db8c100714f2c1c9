import { knownRoots } from './mutations.ts';
import { waitAtMost } from './waits.ts';

const MAX_WAIT_MS = 1000;
const LAYOUT_PROPERTIES =
  /height|width|^(top|left|right|bottom|inset|margin|visibility|display|grid|flex|contentVisibility)/i;
const TRANSFORM_PROPERTIES = /^(transform|translate|scale|rotate)$/;

export interface RunningAnimation {
  animation: Animation;
  target: Element;
  /** It animates a property that affects layout or visibility. */
  reshapes: boolean;
  moves: boolean;
  /** It animates opacity. A page may wait for a fade to end before it removes the element. */
  fades: boolean;
}

/** The transitions and animations that are running and will soon end. */
export function runningAnimations(): RunningAnimation[] {
  return knownRoots()
    .flatMap((root) => root.getAnimations())
    .flatMap((animation) => {
      const { effect, currentTime, playState } = animation;
      if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement)
        return [];
      const { endTime } = effect.getComputedTiming();
      if (typeof endTime !== 'number' || endTime - Number(currentTime) > MAX_WAIT_MS) return [];
      const properties = effect.getKeyframes().flatMap(Object.keys);
      const reshapes = properties.some(
        (name) => LAYOUT_PROPERTIES.test(name) && !/^(border|outline|stroke)/.test(name),
      );
      const moves = properties.some((name) => TRANSFORM_PROPERTIES.test(name));
      return { animation, target: effect.target, reshapes, moves, fades: properties.includes('opacity') };
    });
}

export function waitForAnimations(running: RunningAnimation[], ms: number): Promise<void> {
  return waitAtMost(Math.min(ms, MAX_WAIT_MS), (done) => {
    void Promise.allSettled(running.map(({ animation }) => animation.finished)).then(done);
  });
}
