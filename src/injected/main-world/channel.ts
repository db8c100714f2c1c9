// The page's own world and ours share no objects, but an event sent in one is heard at once in the other.
// `screen` carries them: it has no path to travel, and document.open() does not clear its listeners.
export const channel = screen as unknown as EventTarget;

/** To the page's world. `detail` is true when an action begins and false when it is over. */
export const ACTING = 'deskhand:acting';
/** To the page's world, which answers with PENDING. */
export const ASK_PENDING = 'deskhand:ask-pending';
/** From the page's world. `detail` is the shortest delay among the action's unfired timers. */
export const PENDING = 'deskhand:pending';

/** To the page's world, about a custom element. It answers with INTERNALS if that has any. */
export const ASK_INTERNALS = 'deskhand:ask-internals';
/** From the page's world. `detail` is the JSON of the element's ARIA attributes. */
export const INTERNALS = 'deskhand:internals';

/** To the page's world, which answers with CLOSED for each new host of a closed shadow root, as its `submitter`. */
export const ASK_CLOSED = 'deskhand:ask-closed';
export const CLOSED = 'deskhand:closed';

const KEYS = ['keydown', 'keypress', 'keyup', 'beforeinput'];

/** Questions about an element's listeners, by the event types that count. A cancelled event means yes. */
export const LISTENS = {
  'deskhand:clicks': ['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'dblclick', 'contextmenu'],
  'deskhand:keys': KEYS,
  'deskhand:input': ['input'],
  /** These two are answered for a framework's root as well. */
  'deskhand:anything': ['keydown', 'keyup', 'input'],
  'deskhand:editing': [...KEYS, 'input', 'change', 'focus', 'blur', 'focusin', 'focusout'],
} as const;
