// Waits for what an action has started in this document: tasks, timers, transitions and the changes that follow them.

import { isWithin } from '../dom/tree.ts';
import { ACTING, ASK_PENDING, channel, PENDING } from '../main-world/channel.ts';
import { captureTransientText } from '../snapshot/changes.ts';
import { runningAnimations, waitForAnimations } from './animations.ts';
import { looksBusy } from './busy.ts';
import { mutations, observe, setPhase } from './mutations.ts';
import { nextFrame, nextTask, waitAtMost } from './waits.ts';

/** The longest timer that is waited for: after a load, after an action, and when there is no result to show yet. */
const MAX_TIMER_MS = { load: 20, action: 500, noResultYet: 1500 };
/** Once a result shows, timers that lead only to other timers are given up after this long with no change. */
const QUIET_MS = MAX_TIMER_MS.action + 100;
/** An element with no text that is this thin is a caret, a ripple or a progress bar. */
const ORNAMENT_PX = 20;
/** Text that stays this long is noticed by a person, so it is reported even if it goes again. */
const NOTICEABLE_MS = 100;
/** Stop waiting for a page that is still changing after this many frames. */
const MAX_FRAMES = 12;

/** The shortest delay among the action's pending timers, as the main world last reported it. */
let shortestTimer = Infinity;
channel.addEventListener(PENDING, (event) => {
  shortestTimer = Number((event as CustomEvent).detail ?? Infinity);
});

let atStart = { actionChanges: 0, animations: new Set<Animation>() };
let paintedChanges = 0;
let isActing = false;
/** The element under the pointer. Its hover and ripple animations are not waited for. */
let pointerTarget: Element | undefined;

export function beginAction(): void {
  isActing = true;
  setPhase('acting');
  channel.dispatchEvent(new CustomEvent(ACTING, { detail: true }));
  atStart = {
    actionChanges: mutations.actionChanges,
    animations: new Set(runningAnimations().map(({ animation }) => animation)),
  };
  paintedChanges = mutations.layoutChanges;
}

/** With `watchOn`, what changes from now on is still recorded, as a late result. */
export function endAction(watchOn: boolean): void {
  isActing = false;
  pointerTarget = undefined;
  setPhase(watchOn ? 'late' : 'idle');
  channel.dispatchEvent(new CustomEvent(ACTING, { detail: false }));
}

export function setPointerTarget(element: Element): void {
  pointerTarget = element;
}

export interface SettleOptions {
  ms: number;
  /** The document has just loaded, so `beginAction` was not called in it. */
  loaded: boolean;
  /** Wait for a frame first, because the page gets some events, such as scroll, only then. */
  frame: boolean;
  /** Wait this long for new text first. */
  resultMs: number;
}

/** Waits at most `ms`. `busy` is true if the page still shows a loading indicator, and `shown` if it has new text. */
export async function settle({
  ms,
  loaded,
  frame,
  resultMs,
}: SettleOptions): Promise<{ busy: boolean; shown: boolean }> {
  observe(document);
  const end = performance.now() + ms;
  let frames = 0;
  if (frame) await nextFrame();
  const hasResult = () => mutations.shownSinceInput && !looksBusy(loaded, pointerTarget);
  if (resultMs > 0 && !hasResult())
    await waitAtMost(Math.min(ms, resultMs), (done, signal) =>
      mutations.events.addEventListener('change', () => hasResult() && done(), { signal }),
    );
  let quiet = { since: performance.now(), actionChanges: mutations.actionChanges };
  for (let left = ms; left > 0; left = end - performance.now()) {
    const { actionChanges } = mutations;
    // Two tasks, because a framework's scheduler renders in one and runs effects in the next.
    await nextTask();
    await nextTask();
    if (
      (mutations.actionChanges !== actionChanges || mutations.layoutChanges !== paintedChanges) &&
      frames++ < MAX_FRAMES
    ) {
      if (mutations.layoutChanges !== paintedChanges) {
        paintedChanges = mutations.layoutChanges;
        await nextFrame();
      }
      continue;
    }
    if (quiet.actionChanges !== mutations.actionChanges)
      quiet = { since: performance.now(), actionChanges: mutations.actionChanges };
    const patience = () => (hasResult() ? quiet.since + QUIET_MS - performance.now() : left);
    if (hasTimerWorthWaiting(loaded) && patience() > 0) {
      if (shortestTimer >= NOTICEABLE_MS && mutations.actionChanges !== atStart.actionChanges) captureTransientText();
      await waitAtMost(Math.min(left, patience()), (done, signal) => {
        channel.addEventListener(PENDING, done, { signal });
        mutations.events.addEventListener('change', done, { signal });
      });
    } else {
      const running = loaded ? [] : animationsFromAction();
      if (running.length === 0) break;
      for (const { animation } of running) atStart.animations.add(animation);
      await waitForAnimations(running, left);
      await nextFrame();
    }
  }
  return { busy: looksBusy(loaded, pointerTarget), shown: loaded || mutations.shownSinceInput };
}

/** Whether the action has set a timer of at most `ms`, or asked for a frame, that is still to come. */
export function hasTimerWithin(ms: number): boolean {
  channel.dispatchEvent(new Event(ASK_PENDING));
  return shortestTimer <= ms;
}

/** Lets the page's queued tasks run, and the action's timers of at most `ms`. */
export async function waitForTimers(ms: number): Promise<void> {
  const end = performance.now() + 2 * ms;
  await nextTask();
  while (hasTimerWithin(ms) && performance.now() < end) {
    await waitAtMost(end - performance.now(), (done, signal) => channel.addEventListener(PENDING, done, { signal }));
    await nextTask();
  }
}

/** Lets the page answer a scroll in its next frame, and waits for the timers that it sets then, even with no action. */
export async function waitForReaction(): Promise<void> {
  const isAlone = !isActing;
  if (isAlone) channel.dispatchEvent(new CustomEvent(ACTING, { detail: true }));
  await nextFrame();
  await waitForTimers(MAX_TIMER_MS.noResultYet);
  if (isAlone) channel.dispatchEvent(new CustomEvent(ACTING, { detail: false }));
}

function hasTimerWorthWaiting(loaded: boolean): boolean {
  if (hasTimerWithin(MAX_TIMER_MS[loaded ? 'load' : 'action'])) return true;
  return (
    shortestTimer <= MAX_TIMER_MS.noResultYet &&
    (looksBusy(loaded, pointerTarget) || (!loaded && mutations.actionChanges === atStart.actionChanges))
  );
}

function animationsFromAction() {
  const changed = mutations.actionChanges !== atStart.actionChanges;
  return runningAnimations().filter(({ animation, target, reshapes, moves, fades }) => {
    if (atStart.animations.has(animation) || (pointerTarget && isWithin(target, pointerTarget))) return false;
    if (mutations.shownSinceInput && isOrnament(target)) return false;
    // If the DOM has not changed, a CSS animation comes from :hover or :focus.
    const isCss = animation instanceof CSSTransition || animation instanceof CSSAnimation;
    return reshapes || ((changed || !isCss) && (moves || fades));
  });
}

function isOrnament(element: Element): boolean {
  if (element.textContent.trim() || element.shadowRoot || element.querySelector('input,img,canvas,iframe,slot'))
    return false;
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, height) <= ORNAMENT_PX;
}
