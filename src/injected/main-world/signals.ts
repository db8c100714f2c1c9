// Runs in each document's own world, before its scripts.

import { SENT_PASSWORD, SIGNAL_MARK, type Signal } from '../signal-names.ts';
import { ACTING, channel } from './channel.ts';
import { holdPermissions } from './permissions.ts';

// The page's console is the one channel that leaves no global behind.
const { debug } = console;
const signal = (what: Signal) => debug(SIGNAL_MARK, what);

if (isSecureContext) holdPermissions(signal);

// The print dialog holds the page until a person closes it, so only a person may open it.
const windowless = navigator.userAgent.includes('Headless');
let acting = false;
channel.addEventListener(ACTING, (event) => {
  acting = (event as CustomEvent<boolean>).detail;
});
window.print = new Proxy(window.print, {
  apply: (print, self) => (acting || windowless ? signal('print') : print.call(self)),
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
