import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../harness/client.js';

const SEE = `const { locale, timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const view = { languages: navigator.languages.join(), locale, timeZone, offset: new Date(0).getTimezoneOffset(),
    number: (1234.5).toLocaleString(), screen: self.screen && screen.width + 'x' + screen.height };
  fetch('/saw?place=' + PLACE + '&view=' + encodeURIComponent(JSON.stringify(view)));`;
const WINDOWS = ['page', 'frame', 'foreign-frame', 'sandboxed-frame', 'popup', 'foreign-popup'];
const WORKERS = ['worker', 'foreign-worker', 'shared-worker', 'service-worker'];
const GERMAN = { languages: 'de-DE,de', locale: 'de-DE', timeZone: 'Asia/Tokyo', offset: -540, number: '1.234,5' };

/** What each place reports from its first script, and the language that its request carried. */
export async function seenEverywhere(site, driver, name) {
  const seen = {};
  const all = Promise.withResolvers();
  const script = (place) => SEE.replace('PLACE', JSON.stringify(place));
  site.routes['/saw'] = (request, response) => {
    const query = new URL(request.url, 'http://site').searchParams;
    seen[query.get('place')] = { ...JSON.parse(query.get('view')), header: request.headers['accept-language'] };
    if (Object.keys(seen).length === WINDOWS.length + WORKERS.length) all.resolve(seen);
    response.end();
  };
  for (const place of WINDOWS) site.routes[`/${place}`] = `<script>${script(place)}</script>`;
  for (const place of WORKERS) site.routes[`/${place}.js`] = `${script(place)} // ${Math.random()}`;
  site.routes['/foreign-frame'] += `<script>new Worker('/foreign-worker.js')</script>`;
  site.routes['/page'] +=
    `<iframe src="/frame"></iframe><iframe src="${site.url('/foreign-frame', 'localhost')}"></iframe>
    <script>new Worker('/worker.js'); self.shared = new SharedWorker('/shared-worker.js');
    navigator.serviceWorker.register('/service-worker.js').then((registration) => registration.update())</script>`;
  await driver.ok('session_goto', { name, url: site.url('/page') });
  await driver.evaluate(name, `void open('/popup', '', 'width=400,height=300')`);
  await driver.evaluate(name, `void open('${site.url('/foreign-popup', 'localhost')}', '', 'noopener')`);
  const sandboxed = JSON.stringify({ sandbox: 'allow-scripts', srcdoc: site.routes['/sandboxed-frame'] });
  await driver.evaluate(name, `document.body.append(Object.assign(document.createElement('iframe'), ${sandboxed}))`);
  return all.promise;
}

/** The identity of a profile made with de-DE and Asia/Tokyo. */
export function assertGerman(seen) {
  const header = 'de-DE,de;q=0.9';
  const windows = WINDOWS.map((place) => [place, { ...GERMAN, screen: '1920x1080', header }]);
  assert.deepEqual(seen, Object.fromEntries([...windows, ...WORKERS.map((place) => [place, { ...GERMAN, header }])]));
}

/** A pop-up shares its opener's process, and must keep the identity when the opener leaves it, one way or the other. */
export async function assertOutlivesOpener(site, driver, name) {
  for (const leave of [
    (target_id) => driver.ok('browser_close', { target_id }),
    (target_id) => driver.ok('browser_navigate', { target_id, url: site.url('/', 'localhost') }),
  ]) {
    await driver.ok('browser_new_tab', { profile: name, url: site.url('/', 'opener.localhost') });
    await driver.evaluate(name, `void open('/')`);
    const { tabs, active } = (await driver.ok('session_tabs', { name })).json;
    await driver.ok('session_switch_tab', { name, index: tabs.length - 1 });
    await leave(tabs[active].target_id);
    // Time for the process to let the opener go, which nothing announces.
    await sleep(500);
    const seen = () => driver.evaluate(name, '[(1.5).toLocaleString(), new Date(0).getHours()].join(" ")');
    await until(async () => (await seen()) === '1,5 9', 'the identity', 5000);
  }
}
