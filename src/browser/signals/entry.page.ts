// Runs in each document's own world, before its scripts.
import { SIGNAL_MARK, type Signal } from './names.ts';
import { holdPermissions } from './permissions.page.ts';

// The page's console is the one channel that leaves no global behind.
const { debug } = console;
const signal = (what: Signal) => debug(SIGNAL_MARK, what);

if (isSecureContext) holdPermissions(signal);

// The print dialog would hold the page until a person closed it, and with no window for good.
window.print = new Proxy(window.print, { apply: () => signal('print') });

// A link with `download` starts no navigation, and the browser reports the file only once its server has answered.
navigation.addEventListener('navigate', ({ downloadRequest }) => {
  if (downloadRequest !== null) signal('download');
});
