// Runs as the first script of the check-up's page, its frame and its workers, and gathers what each of them sees.
import type { Findings, View } from './protocol.ts';

declare const SharedWorkerGlobalScope: unknown;
declare const ServiceWorkerGlobalScope: unknown;

const SCRIPT = '/probe.js';
const TIMEOUT_MS = 10_000;

const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions();
const view: View = {
  languages: [...navigator.languages],
  locale,
  timezone: timeZone,
  screen: typeof screen === 'undefined' ? undefined : { width: screen.width, height: screen.height },
};

if (typeof SharedWorkerGlobalScope !== 'undefined') {
  addEventListener('connect', (event) => (event as MessageEvent).ports[0]?.postMessage(view));
} else if (typeof ServiceWorkerGlobalScope !== 'undefined') {
  addEventListener('message', (event) => event.source?.postMessage(view));
} else if (typeof window === 'undefined') postMessage(view);
else if (parent !== window) parent.postMessage(view, '*');
else Object.assign(window, { measure, shownText });

async function measure(frameUrl: string): Promise<Findings> {
  const [frame, worker, shared, service, location, candidates] = await Promise.all([
    firstMessageFrom(window, () =>
      document.documentElement.append(Object.assign(document.createElement('iframe'), { src: frameUrl })),
    ),
    firstMessageFrom(new Worker(SCRIPT)),
    fromSharedWorker(),
    fromServiceWorker(),
    position(),
    iceCandidates(),
  ]);
  const views = { page: view, frame, worker, 'shared worker': shared, 'service worker': service };
  return { views, location, candidates };
}

/** The body of a JSON or text response, without the controls that the browser adds around it. */
function shownText(): string {
  return (document.querySelector('pre') ?? document.body).textContent;
}

function firstMessageFrom(source: EventTarget, ask?: () => unknown): Promise<View | null> {
  return new Promise((resolve) => {
    source.addEventListener('message', (event) => resolve((event as MessageEvent<View>).data));
    setTimeout(resolve, TIMEOUT_MS, null);
    Promise.resolve(ask?.()).catch(() => resolve(null));
  });
}

function fromSharedWorker(): Promise<View | null> {
  const { port } = new SharedWorker(SCRIPT);
  return firstMessageFrom(port, () => port.start());
}

async function fromServiceWorker(): Promise<View | null> {
  const { serviceWorker } = navigator;
  const seen = await firstMessageFrom(serviceWorker, async () => {
    serviceWorker.startMessages();
    await serviceWorker.register(SCRIPT);
    (await serviceWorker.ready).active?.postMessage(null);
  });
  await (await serviceWorker.getRegistration())?.unregister();
  return seen;
}

function position(): Promise<Findings['location']> {
  return new Promise((resolve) => {
    navigator.geolocation.getCurrentPosition(
      ({ coords: { latitude, longitude } }) => resolve({ latitude, longitude }),
      () => resolve(null),
      { timeout: TIMEOUT_MS },
    );
  });
}

/** With no ICE server configured, every candidate is a local address of this machine. */
async function iceCandidates(): Promise<number> {
  const connection = new RTCPeerConnection();
  let count = 0;
  const gathered = new Promise((resolve) => {
    connection.addEventListener('icecandidate', ({ candidate }) => (candidate ? count++ : resolve(null)));
    setTimeout(resolve, TIMEOUT_MS);
  });
  connection.createDataChannel('probe');
  await connection.setLocalDescription();
  await gathered;
  connection.close();
  return count;
}
