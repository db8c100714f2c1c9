// Runs in the main world before the page's scripts, and reports events that CDP does not. See signal-names.ts.

import { SENT_PASSWORD, SIGNAL_MARK, type Signal } from '../signal-names.ts';
import { ACTING, channel } from './channel.ts';
import { interceptPermissionRequests } from './permissions.ts';

// The console is the only way to the server that adds no global for the page to detect.
const { debug } = console;
const signal = (what: Signal) => debug(SIGNAL_MARK, what);

if (isSecureContext) interceptPermissionRequests(signal);

// The print dialog blocks the page until a person closes it, so it opens only when a person asked for it.
const headless = navigator.userAgent.includes('Headless');
let acting = false;
channel.addEventListener(ACTING, (event) => {
  acting = (event as CustomEvent<boolean>).detail;
});
window.print = new Proxy(window.print, {
  apply: (print, self) => (acting || headless ? signal('print') : print.call(self)),
});

// A link with `download` starts no navigation, and the browser reports the file only once its server has answered.
navigation.addEventListener('navigate', ({ downloadRequest }) => {
  if (downloadRequest !== null) signal('download');
});

addEventListener(
  'formdata',
  ({ target }) => {
    const form = target as HTMLFormElement;
    if (form.getAttribute('method')?.toLowerCase() === 'post') return;
    for (const { name, value } of form.querySelectorAll<HTMLInputElement>('input[type=password][name]')) {
      if (value) signal(`${SENT_PASSWORD}${name}=${value}`);
    }
  },
  true,
);
