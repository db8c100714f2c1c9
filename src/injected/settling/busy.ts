// Recognizes loading indicators: spinners, skeletons, "Saving…", an empty new page, a button disabled by its click.
import { isDisabled } from '../dom/roles.ts';
import { renderedText } from '../dom/text.ts';
import { mutations } from './mutations.ts';

const BUSY_SELECTOR =
  '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),[class*=spinner i],[class*=skeleton i]';
const BUSY_TEXT =
  /^(loading|please wait)\b|^(sav|send|submitt|process|search|upload|work)ing$|^\p{L}[\p{L} ]{2,30}(…|\.\.\.)$/iu;

/** Looks at the whole of a document that has just `loaded`, and otherwise at what the action last changed. */
export function looksBusy(loaded: boolean, pointerTarget: Element | undefined): boolean {
  const { body } = document;
  // A button is often disabled for as long as its work takes.
  if (
    pointerTarget &&
    mutations.touched.has(pointerTarget) &&
    isDisabled(pointerTarget) &&
    pointerTarget.checkVisibility()
  )
    return true;
  if (loaded && body && !body.getElementsByTagName('*')[200]) {
    const text = renderedText(body).trim();
    if (text === '' ? !body.querySelector('input,button,img,canvas,svg,iframe') : isBusyText(text)) return true;
  }
  return (loaded ? [body] : [...mutations.touched].slice(-30)).some((node) => {
    if (!(node instanceof Element) || !node.isConnected) return false;
    const indicator = node.matches(BUSY_SELECTOR)
      ? node
      : node.getElementsByTagName('*')[2000]
        ? null
        : node.querySelector(BUSY_SELECTOR);
    if (indicator?.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return true;
    return node.childElementCount < 3 && node.checkVisibility() && isBusyText(node.textContent.slice(0, 200));
  });
}

function isBusyText(text: string): boolean {
  return text.split('\n').some((line) => BUSY_TEXT.test(line.trim()));
}
