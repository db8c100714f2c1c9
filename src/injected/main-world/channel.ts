// Messages between the page's main world and our isolated world. They share no objects, but DOM events reach both
// synchronously. `screen` is the event target: nothing propagates from it, and document.open() keeps its listeners.
export const channel = screen as unknown as EventTarget;

/** To the main world. `detail` is true when an action begins and false when it is over. */
export const ACTING = 'deskhand:acting';
/** To the main world, which answers with PENDING. */
export const ASK_PENDING = 'deskhand:ask-pending';
/** From the main world. `detail` is the shortest delay among the action's unfired timers. */
export const PENDING = 'deskhand:pending';

/** To the main world, about a custom element. It answers with INTERNALS if that has any. */
export const ASK_INTERNALS = 'deskhand:ask-internals';
/** From the main world. `detail` is the JSON of the element's ARIA attributes. */
export const INTERNALS = 'deskhand:internals';

/** To the main world, which answers with CLOSED for each new host of a closed shadow root, as its `submitter`. */
export const ASK_CLOSED = 'deskhand:ask-closed';
export const CLOSED = 'deskhand:closed';

/** Listener queries, each with the event types that it asks about. The main world cancels the query to say yes. */
export const LISTENER_QUERIES = {
  'deskhand:clicks': ['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'dblclick', 'contextmenu'],
  'deskhand:keys': ['keydown', 'keypress', 'keyup', 'beforeinput'],
  'deskhand:input': ['input'],
} as const;
