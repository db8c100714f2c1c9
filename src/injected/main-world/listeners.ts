// Runs in the main world, the only one in which the console's getEventListeners sees the page's listeners.
import { channel, LISTENER_QUERIES } from './channel.ts';

declare const getEventListeners: (target: unknown) => Record<string, unknown>;

// The console's functions are in scope only while this script runs.
const listenersOf = getEventListeners;

for (const query in LISTENER_QUERIES) {
  const types = LISTENER_QUERIES[query as keyof typeof LISTENER_QUERIES];
  const answer = (event: Event) => {
    const listeners = listenersOf((event as SubmitEvent).submitter ?? event.composedPath()[0]);
    // A framework's root element, as in React, listens to every event type in order to delegate.
    const isRoot = 'gotpointercapture' in listeners && 'compositionupdate' in listeners;
    if (isRoot) return;
    for (const type of types) if (type in listeners) event.preventDefault();
  };
  channel.addEventListener(query, answer);
  addEventListener(query, answer, true);
}
