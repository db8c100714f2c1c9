import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lines, usePages } from './harness.js';

// The limit is set so high that a wait for a quiet that never comes would end in a notice, on any machine.
const pages = usePages({ args: ['--effect-timeout-ms', '20000'] });
const OUT = '<p id=out>Nothing</p><script>const say = (text) => { out.textContent = text }</script>';

/** The lines that follow "Clicked …", notices included. */
async function afterClick(handler, more = '') {
  await pages.open(`${OUT}<button id=go onclick="${handler}">Go</button>${more}`);
  return lines((await pages.ok('click', { selector: '#go' })).all).slice(1);
}
const fetched = (ms, text) => `fetch('/wait?ms=${ms}&text=${text}').then((reply) => reply.text())`;

const RESULTS = {
  'a slow request': `${fetched(400, 'Done')}.then(say)`,
  'a request that leads to another': `${fetched(100, 'a')}.then(() => ${fetched(100, 'Done')}).then(say)`,
  'a short timer': `setTimeout(say, 400, 'Done')`,
  'a longer timer, while the page says that it is busy': `say('Loading…'); setTimeout(say, 1200, 'Done')`,
  'a longer timer, while the page says what it is doing': `say('Saving'); setTimeout(say, 900, 'Done')`,
  'a longer timer, while the button is disabled': `this.disabled = true; setTimeout(() => { this.disabled = false; say('Done') }, 900)`,
  'a timer that starts a request': `setTimeout(() => ${fetched(100, 'Done')}.then(say), 100)`,
  'an interval that ends': `let n = 0; const id = setInterval(() => ++n === 3 && (clearInterval(id), say('Done')), 30)`,
  'some frames': `requestAnimationFrame(() => requestAnimationFrame(() => say('Done')))`,
  'a fade': `out.style.transition = 'opacity .3s'; out.style.opacity = .5; out.ontransitionend = () => say('Done')`,
  "a script's animation": `out.animate({ opacity: 0 }, 300).finished.then(() => say('Done'))`,
  'a worker': `const worker = new Worker(window.URL.createObjectURL(new Blob(['onmessage = () => postMessage(0)']))); worker.onmessage = () => say('Done'); worker.postMessage(0)`,
  'a view transition': `document.startViewTransition(() => say('Done'))`,
  'a scheduled task': `scheduler.postTask(() => say('Done'), { delay: 100 })`,
  'a copy to the clipboard': `navigator.clipboard.writeText('a').then(() => say('Done'))`,
  'a file that is read': `const reader = new FileReader(); reader.onload = () => say('Done'); reader.readAsText(new Blob([new Uint8Array(2e7)]))`,
  'a key that is made and used': `const rsa = { name: 'RSA-OAEP', modulusLength: 1024, publicExponent: Uint8Array.of(1, 0, 1), hash: 'SHA-1' }; crypto.subtle.generateKey(rsa, true, ['encrypt', 'decrypt']).then((pair) => crypto.subtle.encrypt(rsa, pair.publicKey, Uint8Array.of(1))).then(() => say('Done'))`,
};
for (const [what, handler] of Object.entries(RESULTS)) {
  test(`a click answers with the result of ${what}`, async () =>
    assert.deepEqual(await afterClick(handler), ['~ "Done"']));
}

const RESTLESS = {
  'polls on an interval': `setInterval(() => fetch('/wait?ms=60&t=' + Date.now()), 20)`,
  'polls in a loop': `(async () => { for (;;) { await fetch('/wait?ms=20'); await new Promise((go) => setTimeout(go, 30)) } })()`,
  'holds a request open': `fetch('/wait')`,
  'moves something in every frame': `(function move(at) { out.style.marginLeft = at % 99 + 'px'; requestAnimationFrame(move) })(0)`,
  'spins for ever': `out.animate({ rotate: ['0deg', '9deg'] }, { duration: 300, iterations: Infinity })`,
};
for (const [what, script] of Object.entries(RESTLESS)) {
  test(`on a page that ${what}, a click that does nothing says so`, async () => {
    const start = Date.now();
    assert.deepEqual(await afterClick('', `<script>${script}</script>`), ['Nothing has shown on the page yet.']);
    assert.ok(Date.now() - start < 20_000, 'it waited for the limit');
  });
}

test('a click that starts an endless poll and clock is answered all the same', async () => {
  const start = Date.now();
  const answer = await afterClick(
    `say('On'); setInterval(() => fetch('/wait?ms=10'), 50); (function tick() { setTimeout(tick, 10) })()`,
  );
  assert.deepEqual(answer, ['~ "On"']);
  assert.ok(Date.now() - start < 20_000, 'it waited for the limit');
});

test('a clock that was already running is not taken for the result', async () => {
  await pages.open(`${OUT}<button>Go</button><script>n = 0; setInterval(() => say('Tick ' + ++n), 5)</script>`);
  await pages.value('new Promise((done) => setTimeout(done, 100))');
  assert.match((await pages.ok('click', { text: 'Go' })).text, /\nNothing has shown/);
});

test('what only comes into view on the way to a target is no change', async () => {
  await pages.open(`${'<p>Row <b>a</b></p>'.repeat(700)}<input aria-label=Last>${'<p>More <b>b</b></p>'.repeat(700)}`);
  const typed = await pages.ok('type', { selector: 'input', text: 'x' });
  assert.deepEqual(lines(typed.text).slice(1), ['~ [textbox] "Last" value="x"']);
});

test('a change all through a long table is told for the view, and a row goes with its own buttons', async () => {
  const rows = Array.from(
    { length: 1000 },
    (_, i) => `<tr><td>Item ${i}<td><button onclick="this.closest('tr').remove()">Drop</button>`,
  );
  const opened = await pages.open(
    `<button onclick="items.append(...[...items.rows].reverse())">Sort</button><table><tbody id=items>${rows.join('')}</table>`,
  );
  const dropped = await pages.ok('click', { ref: opened.ref('"Drop"') });
  assert.match(dropped.text, /\n- @\d+ \[row\] "Item 0"$/);
  assert.doesNotMatch(dropped.text, /~/);
  const sorted = await pages.ok('click', { text: 'Sort' });
  assert.match(sorted.text, /"Item 999"[\s\S]*"Item 990"/);
  assert.doesNotMatch(sorted.text, /"Item [1-7]\d\d"/);
});

test('no change is claimed of a canvas', async () => {
  assert.match((await afterClick('', '<canvas></canvas>')).join(), /^Nothing has shown.*canvas.*browser_screenshot/);
});

test('a new title is a change', async () => {
  assert.deepEqual(await afterClick(`document.title = 'Inbox (2)'`), ['~ [title] "Inbox (2)"']);
});

test('what is shown and taken away again is told', async () => {
  assert.deepEqual(await afterClick(`say('Copied'); setTimeout(say, 450, 'Nothing')`), [
    'No lasting change. Shown for a moment: "Copied"',
  ]);
});

test('a long timer is not waited for', async () => {
  assert.deepEqual(await afterClick(`say('Saved'); setTimeout(say, 8000, 'Gone')`), ['~ "Saved"']);
});

test('the difference says what appeared, changed, moved and went', async () => {
  const handler = `list.append(list.firstChild); gone.remove(); box.checked = true; out.after(Object.assign(document.createElement('h2'), { textContent: 'New' }))`;
  const more = '<ul id=list><li>A<li>B<li>C</ul><a id=gone href=/>Old</a><input id=box type=checkbox aria-label=Box>';
  assert.deepEqual(await afterClick(handler, more), [
    '+ [heading] "New" level=2',
    '~ "A"',
    '~ [checkbox] "Box" checked',
    '- [link] "Old"',
  ]);
});

test('what is drawn again the same is no change', async () => {
  const answer = await afterClick('piece.innerHTML += ``', '<div id=piece><p>Same</p><a href=/>Link</a></div>');
  assert.deepEqual(answer, ['Nothing has shown on the page yet.']);
});

test('a new address, a new page and an uncaught error are told', async () => {
  assert.match((await afterClick(`history.pushState(0, '', '/moved')`)).join(), /^URL: ".*\/moved"$/);
  assert.match((await afterClick(`throw new Error('Broken')`)).join(), /Broken/);
  const next = pages.site.page(`<title>Next</title>${OUT}<script>${fetched(200, 'Drawn')}.then(say)</script>`);
  assert.deepEqual(await afterClick(`setTimeout(() => { location = '${next}' }, 50)`), ['"Drawn"']);
  assert.match((await pages.ok('back')).text, /"Go"/);
  assert.match((await pages.ok('forward')).text, /title "Next"[\s\S]*"Drawn"/);
});

test('snapshot:false leaves the difference out', async () => {
  assert.match(
    (await pages.open(`${OUT}<button onclick="say('Done')">Go</button>`, { snapshot: false })).all,
    /^Page .*$/,
  );
  assert.match((await pages.ok('click', { text: 'Go', snapshot: false })).all, /^Clicked .*$/);
});

test('a click that opens a dialog names it, and answering it gives the result', async () => {
  const answer = await afterClick(`if (confirm('Sure?')) ${fetched(100, 'Deleted')}.then(say)`);
  assert.match(answer.join(), /confirm dialog "Sure\?"/);
  assert.match((await pages.ok('dialog', { action: 'accept' })).text, /~ "Deleted"/);
});

test('wait_for sees text come and go, across a navigation', async () => {
  const next = pages.site.page(`${OUT}<i id=late hidden></i><script>setTimeout(say, 200, 'Arrived')</script>`);
  await pages.open(`<p>Here</p><script>setTimeout(() => { location = '${next}' }, 300)</script>`);
  assert.match((await pages.ok('wait_for', { text: 'arrived', timeout_ms: 20_000 })).text, /\n"Arrived"/);
  await pages.ok('wait_for', { text: 'Here', state: 'hidden' });
  await pages.ok('wait_for', { selector: '#late', state: 'attached' });
  await pages.fails(
    'wait_for',
    { selector: '#late', timeout_ms: 100 },
    /Timed out after 100 ms .*"#late" to be visible/,
  );
  await pages.fails('wait_for', { text: 'setTimeout', state: 'attached', timeout_ms: 0 }, /Timed out/);
});

test("a component's own scroller is found", async () => {
  await pages.open(
    '<div id=a><template shadowrootmode=open><div style="height:50px;overflow:auto"><p style="height:900px">Long</p></div></template></div>',
  );
  assert.match((await pages.ok('scroll', { selector: '#a', direction: 'down' })).text, /^Scrolled @\d+ .* down 500 px/);
});

test("an application's pane is scrolled, not the few pixels that its page gives", async () => {
  await pages.open('<main style="height:100vh;overflow:auto"><p style="height:3000px">Long</p></main>');
  assert.match((await pages.ok('scroll', { direction: 'down' })).text, /^Scrolled @\d+ \[main\] "" down 500 px/);
});

test('scrolling says where it is, and what it brought', async () => {
  const opened = await pages.open(
    `<div style="height:100px;overflow:auto" onscroll="this.lastChild.textContent = 'More'"><p style="height:400px;margin:0">Few</p></div><div style="height:3000px"></div>`,
  );
  assert.match(
    (await pages.ok('scroll', { direction: 'up' })).text,
    /^Did not scroll: the page is already at 0 .*the top/,
  );
  assert.match(
    (await pages.ok('scroll', { direction: 'down' })).text,
    /^Scrolled the page down 500 px: now at 500 of \d+/,
  );
  const inner = await pages.ok('scroll', { direction: 'down', amount: 999, ref: opened.ref('scrollable') });
  assert.match(inner.text, /down 300 px: now at 300 of 300 px, the bottom\n~ "More"/);
});

test('a wait for text takes whole words that are not denied', async () => {
  await pages.open('<p>Unsaved changes<p>Could not be sent<p>10 rows<p hidden>Undone</p><p hidden>Later<b>Two</b></p>');
  for (const text of ['saved', 'sent', '1', 'row']) {
    await pages.fails('wait_for', { text, timeout_ms: 0 }, /Timed out.*whole words/s);
    await pages.ok('wait_for', { text, state: 'hidden' });
  }
  await pages.fails('wait_for', { text: 'done', state: 'attached', timeout_ms: 0 }, /Timed out/);
  await pages.ok('wait_for', { text: 'Later', state: 'attached' });
  for (const text of ['unsaved', 'not be sent', '10', 'changes could']) await pages.ok('wait_for', { text });
});
