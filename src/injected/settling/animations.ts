import { knownRoots } from './mutations.ts';
import { atMost } from './waits.ts';

const LONGEST_MS = 1000;
const RESHAPES = /height|width|^(top|left|right|bottom|inset|margin|visibility|display|grid|flex|contentVisibility)/i;
const MOVES = /^(transform|translate|scale|rotate)$/;

export interface Motion {
  animation: Animation;
  target: Element;
  /** It changes what is laid out or shown. */
  reshapes: boolean;
  moves: boolean;
  /** A page may wait for the end of a fade before it takes the element away. */
  fades: boolean;
}

/** The transitions and animations that are running and will soon end. */
export function runningAnimations(): Motion[] {
  return knownRoots()
    .flatMap((root) => root.getAnimations())
    .flatMap((animation) => {
      const { effect, currentTime, playState } = animation;
      if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement)
        return [];
      const { endTime } = effect.getComputedTiming();
      if (typeof endTime !== 'number' || endTime - Number(currentTime) > LONGEST_MS) return [];
      const properties = effect.getKeyframes().flatMap(Object.keys);
      const reshapes = properties.some((name) => RESHAPES.test(name) && !/^(border|outline|stroke)/.test(name));
      const moves = properties.some((name) => MOVES.test(name));
      return { animation, target: effect.target, reshapes, moves, fades: properties.includes('opacity') };
    });
}

export function waitForAnimations(running: Motion[], ms: number): Promise<void> {
  return atMost(Math.min(ms, LONGEST_MS), (done) => {
    void Promise.allSettled(running.map(({ animation }) => animation.finished)).then(done);
  });
}
