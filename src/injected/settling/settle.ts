// Waits for what an action has started in this document: tasks, timers, transitions and the changes that follow them.

import { isDisabled } from '../dom/roles.ts';
import { renderedText } from '../dom/text.ts';
import { isWithin } from '../dom/tree.ts';
import { ACTING, ASK_PENDING, channel, PENDING } from '../main-world/channel.ts';
import { captureTransientText } from '../snapshot/changes.ts';
import { runningAnimations, waitForAnimations } from './animations.ts';
import { mutations, observe, setActing } from './mutations.ts';
import { atMost, nextFrame, nextTask } from './waits.ts';

/** The longest timer that is waited for: after a load, after an action, and when there is no result to show yet. */
const TIMER_MS = { load: 20, action: 500, patient: 1500 };
/** What is shown for this long, a person sees. */
const SEEN_MS = 100;
/** A page that has changed for so many frames on end is not about to stop. */
const MOST_FRAMES = 12;
const BUSY =
  '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),[class*=spinner i],[class*=skeleton i]';
const BUSY_WORDS =
  /^(loading|please wait)\b|^(sav|send|submitt|process|search|upload|work)ing$|^\p{L}[\p{L} ]{2,30}(…|\.\.\.)$/iu;

let shortestTimer = Infinity;
channel.addEventListener(PENDING, (event) => {
  shortestTimer = Number((event as CustomEvent).detail ?? Infinity);
});

let atStart = { news: 0, animations: new Set<Animation>() };
let drawn = 0;
/** What the pointer is on. Its own hover and ripple effects are no result. */
let pointedAt: Element | undefined;

export function beginAction(): void {
  setActing(true);
  channel.dispatchEvent(new CustomEvent(ACTING, { detail: true }));
  atStart = { news: mutations.news, animations: new Set(runningAnimations().map(({ animation }) => animation)) };
  drawn = mutations.reshapes;
}

export function endAction(): void {
  pointedAt = undefined;
  setActing(false);
  channel.dispatchEvent(new CustomEvent(ACTING, { detail: false }));
}

export function setPointerTarget(element: Element): void {
  pointedAt = element;
}

export interface Settling {
  ms: number;
  /** The document is new, so no action began in it. */
  loaded: boolean;
  /** Something has happened that the page hears of only with the next frame, such as a scroll. */
  frame: boolean;
}

/** Tells whether the page still looks unfinished. */
export async function settle({ ms, loaded, frame }: Settling): Promise<{ busy: boolean }> {
  observe(document);
  const end = performance.now() + ms;
  let frames = 0;
  if (frame) await nextFrame();
  for (let left = ms; left > 0; left = end - performance.now()) {
    const { news } = mutations;
    // Two turns, as a framework's scheduler draws in one and runs effects in the next.
    await nextTask();
    await nextTask();
    if ((mutations.news !== news || mutations.reshapes !== drawn) && frames++ < MOST_FRAMES) {
      if (mutations.reshapes !== drawn) {
        drawn = mutations.reshapes;
        await nextFrame();
      }
    } else if (hasTimerWorthWaiting(loaded)) {
      if (shortestTimer >= SEEN_MS && mutations.news !== atStart.news) captureTransientText();
      await atMost(left, (done, signal) => {
        channel.addEventListener(PENDING, done, { signal });
        mutations.events.addEventListener('change', done, { signal });
      });
    } else {
      const running = loaded ? [] : startedMotions();
      if (running.length === 0) break;
      for (const { animation } of running) atStart.animations.add(animation);
      await waitForAnimations(running, left);
      await nextFrame();
    }
  }
  return { busy: looksBusy(loaded) };
}

function hasTimerWorthWaiting(loaded: boolean): boolean {
  channel.dispatchEvent(new Event(ASK_PENDING));
  if (shortestTimer <= TIMER_MS[loaded ? 'load' : 'action']) return true;
  return shortestTimer <= TIMER_MS.patient && (looksBusy(loaded) || (!loaded && mutations.news === atStart.news));
}

function startedMotions() {
  const changed = mutations.news !== atStart.news;
  return runningAnimations().filter(({ animation, target, reshapes, moves, fades }) => {
    if (atStart.animations.has(animation) || (pointedAt && isWithin(target, pointedAt))) return false;
    // With no change to the page, a style's own animation is that of a hover or the focus.
    const byStyle = animation instanceof CSSTransition || animation instanceof CSSAnimation;
    return reshapes || ((changed || !byStyle) && (moves || fades));
  });
}

function looksBusy(loaded: boolean): boolean {
  const { body } = document;
  // A button is often disabled for as long as its work takes.
  if (pointedAt && mutations.touched.has(pointedAt) && isDisabled(pointedAt)) return true;
  if (loaded && body && !body.getElementsByTagName('*')[200]) {
    const text = renderedText(body).trim();
    if (text === '' ? !body.querySelector('input,button,img,canvas,svg,iframe') : saysBusy(text)) return true;
  }
  return (loaded ? [body] : [...mutations.touched].slice(-30)).some((node) => {
    if (!(node instanceof Element) || !node.isConnected) return false;
    const sign = node.matches(BUSY) ? node : node.getElementsByTagName('*')[2000] ? null : node.querySelector(BUSY);
    if (sign?.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return true;
    return node.childElementCount < 3 && node.checkVisibility() && saysBusy(node.textContent.slice(0, 200));
  });
}

function saysBusy(text: string): boolean {
  return text.split('\n').some((line) => BUSY_WORDS.test(line.trim()));
}
