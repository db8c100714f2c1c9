// Runs in the page's own world, as only there can the console's getEventListeners see the page's listeners.
import { channel, LISTENS } from './channel.ts';

declare const getEventListeners: (target: unknown) => Record<string, unknown>;

// The console's functions are in scope only while this script runs.
const listenersOf = getEventListeners;

for (const question in LISTENS) {
  const types = LISTENS[question as keyof typeof LISTENS];
  const answer = (event: Event) => {
    const listeners = listenersOf((event as SubmitEvent).submitter ?? event.composedPath()[0]);
    // A framework's root listens to everything there is, on behalf of others.
    const isRoot = 'gotpointercapture' in listeners && 'compositionupdate' in listeners;
    if (isRoot && question !== 'deskhand:anything' && question !== 'deskhand:editing') return;
    for (const type of types) if (type in listeners) event.preventDefault();
  };
  channel.addEventListener(question, answer);
  addEventListener(question, answer, true);
}
