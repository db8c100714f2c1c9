import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lines, usePages } from './harness.js';

const pages = usePages();
const OUT = '<p id=out></p><script>const say = (text) => { out.textContent = text }</script>';
const says = async (args, text) => assert.match((await pages.ok('click', args)).text, new RegExp(`[+~] +"${text}"`));
const saidNothing = async () => assert.equal(await pages.value('out.textContent'), '');

test('a ref keeps its element when rows are added above it, however it is spelled', async () => {
  const opened = await pages.open(
    `${OUT}<ul id=list><li>Ana <button onclick="say('Ana ' + ++n)">Delete</button></ul><script>n = 0</script>`,
  );
  await pages.value(`list.insertAdjacentHTML('afterbegin', '<li>Bo <button onclick="say(0)">Delete</button>')`);
  const number = opened.ref('Delete').slice(1);
  await says({ ref: `@${number}` }, 'Ana 1');
  await says({ ref: Number(number) }, 'Ana 2');
  await says({ selector: `e${number}` }, 'Ana 3');
});

test('a ref is stale once its element is removed, or its page left', async () => {
  const html = `${OUT}<button id=a onclick="say('a')">A</button><button onclick="say('b')">B</button>`;
  const opened = await pages.open(html);
  await pages.value('a.replaceWith(a.cloneNode(true))');
  await pages.fails('click', { ref: opened.ref('"A"') }, /stale.*\n.*snapshot/);
  await saidNothing();
  await pages.open(html);
  await pages.fails('click', { ref: opened.ref('"B"') }, /stale.*\n.*snapshot/);
  await saidNothing();
  await pages.fails('click', { ref: '@99999999' }, /snapshot/);
});

test('a ref is stale once its row has been given another item', async () => {
  const opened = await pages.open(
    `${OUT}<ul><li><span id=who>Ana</span><button onclick="say(who.textContent)">Delete</button></ul>`,
  );
  await pages.value(`who.textContent = 'Bo'`);
  await pages.fails('click', { ref: opened.ref('Delete') }, /stale: its element now shows another item/);
  await says({ ref: (await pages.ok('snapshot')).ref('Delete') }, 'Bo');
});

test('a ref is stale once a list of components has passed its items on from row to row', async () => {
  const row = (name) => `<x-row><template shadowrootmode=open><b>${name}</b><button>Delete</button></template></x-row>`;
  const opened = await pages.open(`<div id=list>${['Ana', 'Bo'].map(row).join('')}</div>`);
  await pages.value(
    `['New', 'Ana'].forEach((name, at) => { list.children[at].shadowRoot.firstChild.textContent = name })`,
  );
  await pages.fails('click', { ref: opened.ref('Delete') }, /stale: its element now shows another item/);
});

test('a ref outlives what its own use changes in its row, but not a shift of the rows', async () => {
  const row = (text, handler) => `<li><span>${text}</span><button onclick="${handler}">Do</button>`;
  const counting = await pages.open(
    `<ul>${row('Count 0', `previousSibling.textContent = 'Count ' + ++n`)}</ul><script>n = 0</script>`,
  );
  for (const count of [1, 2, 3]) await says({ ref: counting.ref('"Do"') }, `Count ${count}`);
  const shift =
    'previousSibling.textContent = parentNode.nextSibling.firstChild.textContent; parentNode.nextSibling.remove()';
  const ref = (await pages.open(`<ul>${row('Ana', shift)}${row('Bo', '')}</ul>`)).ref('"Do"');
  await pages.ok('click', { ref });
  await pages.fails('click', { ref }, /now shows another item/);
});

test('a ref outlives a change of the text beside it', async () => {
  const opened = await pages.open(
    `${OUT}<div><b id=a>Idle</b><button onclick="say('went')">Go</button></div><div><b>Other</b><button>Stop</button></div>`,
  );
  await pages.value(`a.textContent = 'Busy'`);
  await says({ ref: opened.ref('"Go"') }, 'went');
});

test("a form is read and used although its fields have the names of an element's properties", async () => {
  const names = ['id', 'role', 'children', 'title', 'matches', 'firstChild', 'parentNode', 'getAttribute'];
  const opened = await pages.open(
    `${OUT}<form>Book ${names.map((name) => `<input name=${name}>`).join('')}<button type=button onclick="say('booked')">Go</button></form>`,
  );
  await pages.ok('type', { ref: opened.ref('"children"'), text: 'two' });
  await says({ ref: opened.ref('"Go"') }, 'booked');
  assert.match((await pages.ok('extract')).text, /Book two Go/);
});

test('several matches are listed as refs, and nothing is clicked', async () => {
  await pages.open(`${OUT}<ul>${['Ana', 'Bo'].map((name) => `<li>${name} <button onclick="say('${name}')">Edit</button>`).join('')}</ul>
    <button hidden>Edit</button>`);
  await pages.fails('click', { selector: 'button' }, /^2 elements match/);
  const failed = await pages.fails('click', { text: 'edit' }, /^2 elements match/);
  await saidNothing();
  await says({ ref: failed.ref('in="Bo"') }, 'Bo');
});

test('text prefers the whole name, and a control to a heading', async () => {
  await pages.open(`${OUT}<h1>Save</h1><button onclick="say('all')">Save all</button><button onclick="say('one')">Save</button>
    <table onclick="say(event.target.textContent)"><tr><td>Row 1<td>x<tr><td>Row 10<td>y</table>`);
  await says({ text: 'Save' }, 'one');
  await says({ selector: 'text=save ALL' }, 'all');
  await says({ text: 'Row 1' }, 'Row 1');
});

test('text narrows a selector', async () => {
  await pages.open(`${OUT}<button onclick="say('a')">One</button><button onclick="say('b')">Two</button>`);
  await says({ selector: 'button', text: 'two' }, 'b');
  await pages.ok('wait_for', { selector: '#out', text: 'b' });
  await pages.fails('wait_for', { selector: '#out', text: 'a', timeout_ms: 0 }, /"#out" holding "a"/);
});

test('text never clicks a word that only holds it', async () => {
  await pages.open(
    `${OUT}<button onclick="say('deleted')">Delete</button><button onclick="say('sent')">提交订单</button>`,
  );
  await pages.fails('click', { text: 'Del' }, /No element matches/);
  await saidNothing();
  await pages.fails('click', { text: '提交' }, /No element matches/);
  await says({ text: '提交订单' }, 'sent');
});

const button = (html, said = 'wrong') => `<button onclick="say('${said}')">${html}</button>`;

test('some words of a control are no match, however its label is marked up', async () => {
  await pages.open(`${OUT}<p onclick="say('sentence')">Do you want to save your changes first?</p>
    ${["Don't save", 'Delete <b>all</b>', 'Remove <span>everything</span>', '👎 Vote'].map((html) => button(html)).join('')}
    <button style="display:flex" onclick="say('wrong')"><span>Never</span><span>ask</span></button>
    <button aria-label=Wipe onclick="say('wrong')">Clear history</button>
    <div>Archive all</div><script>document.onclick = () => say('delegated')</script>`);
  for (const text of ['Save', 'Delete', 'all', 'Remove', '👍 Vote', 'ask', 'Clear', 'Archive']) {
    await pages.fails('click', { text }, /No element matches/);
  }
  await pages.fails('click', { selector: 'button', text: 'Save' }, /No element matches/);
  await saidNothing();
});

test('a control is found by a whole piece of its text, and whatever decorates it', async () => {
  const controls = {
    Inbox: 'Inbox <span>3</span>',
    Print: 'Print <kbd>Ctrl+P</kbd>',
    Pro: '<div>Pro</div><div>For larger teams</div>',
    Drafts: 'Drafts<span style="background:red">new</span>',
    'save as': 'Save As…',
    'Open...': 'Open',
    "Don't ask": 'Don’t&nbsp;ask',
    Trash: '🗑️ Trash',
    Export: '&#xe001; Export ▾',
    'New row': '+ New row',
    Paris: '<mark>Par</mark>is',
  };
  await pages.open(
    OUT +
      Object.values(controls)
        .map((html, at) => button(html, `n${at}`))
        .join(''),
  );
  for (const [at, text] of Object.keys(controls).entries()) await says({ text }, `n${at}`);
});

test('a near miss is listed with a ref that works', async () => {
  await pages.open(OUT + button("Don't save", 'discarded'));
  const failed = await pages.fails('click', { text: 'Save' }, /No element matches.*@\d+ \[button\] "Don't save"/s);
  await says({ ref: failed.ref("Don't save") }, 'discarded');
});

test('words of a sentence are still a target where no control has them', async () => {
  await pages.open(`${OUT}<p id=terms>Read the terms, then sign.</p>
    <script>document.onclick = ({ target }) => say(target.id)</script>`);
  await says({ text: 'the terms' }, 'terms');
});

test("a field's label and an option's name must match whole", async () => {
  await pages.open(`<label>Email of your manager <input id=manager></label><label>Name * <input id=own></label>
    <div role=radiogroup aria-label=Plan><label><input type=radio id=plan>Not monthly</label><label><input type=radio>Yearly</label></div>`);
  const fill = (label, text) => ({ script: `await h.fill('${label}', '${text}')` });
  await pages.fails('exec', fill('Email', 'a@example.com'), /No element matches/);
  await pages.fails('exec', fill('Plan', 'Monthly'), /No option in sight matches.*Not monthly/s);
  await pages.ok('exec', fill('Name', 'Ana'));
  assert.deepEqual(await pages.value('[manager.value, own.value, plan.checked]'), ['', 'Ana', false]);
});

test('a modal dialog is all that a snapshot shows, and what it hides has not gone', async () => {
  await pages.open('<button onclick="d.showModal()">Open</button><dialog id=d><button>Yes</button></dialog>');
  assert.deepEqual(lines((await pages.ok('click', { text: 'Open' })).text).slice(1), [
    '+ [dialog] ""',
    '+  [button] "Yes" focused',
  ]);
  assert.doesNotMatch((await pages.ok('snapshot')).text, /Open/);
  await pages.fails('click', { text: 'Open' }, /covered by:\n.*\[dialog\]/);
});

test('the links of an image map are listed and clicked', async () => {
  const opened =
    await pages.open(`${OUT}<img usemap=#m width=200 height=200 alt=Map src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
    <map name=m><area shape=poly coords="150,10,170,10,160,30" alt=North href="javascript:say('north')"></map>`);
  await says({ ref: opened.ref('[link] "North"') }, 'north');
});

test('a target that is missing, malformed, hidden or disabled is an error that says so', async () => {
  await pages.open(
    '<button id=a hidden>A</button><button disabled>B</button><div role=button aria-disabled=true>C</div>',
  );
  await pages.fails('click', {}, /No element is named/);
  await pages.fails('click', { ref: '#a' }, /expected a ref/);
  await pages.fails('click', { selector: 'a:has-text("x")' }, /not a CSS selector/);
  await pages.fails('click', { selector: '#none' }, /No element matches the selector "#none"/);
  await pages.fails('click', { selector: '#a' }, /not visible/);
  await pages.fails('click', { text: 'B' }, /disabled/);
  await pages.fails('click', { text: 'C' }, /disabled/);
});

test('a target is scrolled to: below the fold, in a scroller, under a sticky header', async () => {
  await pages.open(`<style>html{scroll-behavior:smooth}</style><header style="position:sticky;top:0;height:200px;background:red">${OUT}</header>
    <button id=top onclick="say('top')">Top</button><div style="height:3000px"></div>
    <div style="height:80px;width:200px;overflow:auto"><div style="height:900px"></div><button style="margin-left:900px" onclick="say('deep')">Deep</button></div>`);
  await says({ text: 'Deep' }, 'deep');
  await pages.value(`scrollTo({ top: 100, behavior: 'instant' })`);
  await says({ text: 'Top' }, 'top');
});

test('a covered target is an error that names the cover', async () => {
  await pages.open(`${OUT}<button onclick="say('bought')">Buy</button>
    <div id=consent style="position:fixed;inset:0;background:#fff8"><p>We use cookies</p><button onclick="consent.remove()">Accept</button></div>`);
  const failed = await pages.fails('click', { text: 'Buy' }, /covered by:\n@\d+ .*We use cookies.*div#consent/);
  await saidNothing();
  await pages.ok('click', { ref: failed.ref('[button] "Accept"') });
  await says({ text: 'Buy' }, 'bought');
});

test('a press that would land on something that moved in is stopped', async () => {
  await pages.open(`${OUT}<button onpointerover="trap.hidden = false" onclick="say('meant')">Go</button>
    <div id=trap hidden style="position:fixed;inset:0" onclick="say('trap')">Advert</div>`);
  await pages.fails('click', { text: 'Go' }, /covered by:\n.*Advert/);
  await saidNothing();
});

test('a label drawn over, or instead of, its own check box works', async () => {
  const opened =
    await pages.open(`<label style="position:relative"><input type=checkbox style="position:absolute;opacity:0;z-index:-1"><span style="padding:9px">Over</span></label>
    <input type=checkbox id=b style="display:none"><label for=b>Instead</label>`);
  for (const name of ['Over', 'Instead']) {
    assert.match(
      (await pages.ok('click', { ref: opened.ref(name) })).text,
      new RegExp(`~ @\\d+ \\[checkbox\\] "${name}" checked`),
    );
  }
});

test('a click on a row avoids the button in its middle', async () => {
  await pages.open(
    `${OUT}<div id=row style="text-align:center" onclick="say(event.target.localName)"><button>Delete</button></div>`,
  );
  await says({ selector: '#row' }, 'div');
});

test('buttons, double clicks, modifiers, hovering and clicks by script', async () => {
  await pages.open(`${OUT}<style>#menu:not(:hover) a{display:none}</style><div id=menu>Menu <a href=/>Item</a></div>
    <button id=b oncontextmenu="say('right'); return false" ondblclick="say('double')"
      onclick="say([event.isTrusted, event.shiftKey, event.ctrlKey].join(' '))">B</button>`);
  await says({ selector: '#b', button: 'right' }, 'right');
  await says({ selector: '#b', clicks: 2 }, 'double');
  await says({ selector: '#b', modifiers: ['shift', 'Ctrl'] }, 'true true true');
  await says({ selector: '#b', trusted: false }, 'false false false');
  assert.match((await pages.ok('click', { selector: '#menu', hover: true })).text, /\+ @\d+ \[link\] "Item"/);
});

test('of two modal dialogs the one in front is shown, wherever it is in the document', async () => {
  const opened =
    await pages.open(`<dialog id=b><button>Front</button></dialog><dialog id=a><button>Back</button></dialog>
    <script>a.showModal(); b.showModal()</script>`);
  assert.deepEqual(lines(opened.text), ['[dialog] ""', ' [button] "Front" focused']);
});

test('a target is brought into the gap between a fixed header and a tall banner', async () => {
  await pages.open(`${OUT}<style>div{position:fixed;inset:0 0 auto;height:10vh}div+div{inset:auto 0 0;height:65vh}</style>
    <div>Header</div><div>Cookies</div><button style="margin:200vh 0" onclick="say('Reached')">Go</button>`);
  await says({ text: 'Go' }, 'Reached');
});

test('a hover follows its element when what the pointer leaves closes above it', async () => {
  await pages.open(`<style>div:not(:hover) > p{display:none}</style>
    <div id=a>Menu<p style="height:300px">Long</div><div id=b>Row<p><button>Delete</button></div>`);
  await pages.ok('click', { selector: '#a', hover: true });
  assert.match((await pages.ok('click', { selector: '#b', hover: true })).text, /\+ @\d+ \[button\] "Delete"/);
});

test('a page inside an object is a frame', async () => {
  const inner = pages.site.page(`${OUT}<button onclick="say('Inside')">Go</button>`);
  const opened = await pages.open(`<object data="${inner}"></object>`);
  await pages.ok('wait_for', { text: 'Go' });
  assert.match(opened.text, /\[iframe\]/);
  await says({ ref: (await pages.ok('snapshot')).ref('"Go"') }, 'Inside');
});

const FORM = `${OUT}<input aria-label=Card id=card><button onclick="say('Paid ' + card.value)">Pay</button>`;

async function pays(opened, number) {
  await pages.ok('type', { ref: opened.ref('"Card"'), text: number });
  await says({ ref: opened.ref('"Pay"') }, `Paid ${number}`);
}

test('a form in a cross-origin frame, nested twice and out of view, is read and used', async () => {
  const frame = (url) =>
    `<div style="height:1500px"></div><iframe style="border:9px solid;padding:7px" src="${url}"></iframe>`;
  const inner = pages.site.page(`<div style="height:600px"></div>${FORM}`);
  const middle = pages.site.page(frame(inner)).replace('127.0.0.1', 'localhost');
  const opened = await pages.open(frame(middle));
  assert.deepEqual(lines(opened.text), ['[iframe] ""', ' [iframe] ""', '  [textbox] "Card"', '  [button] "Pay"']);
  await says({ text: 'Pay' }, 'Paid');
  await pays(opened, '4242');
});

test('a scaled frame is clicked at the right place, and one that navigates is shown anew', async () => {
  const next = pages.site.page('<p>Thank you</p>');
  const inner = pages.site.page(`<a style="position:absolute;left:240px;top:120px" href="${next}">Next</a>`);
  await pages.open(`<iframe style="transform:scale(.5)" src="${inner.replace('127.0.0.1', 'localhost')}"></iframe>`);
  await says({ text: 'Next' }, 'Thank you');
});

for (const mode of ['open', 'closed']) {
  test(`controls in ${mode} shadow roots are read and used`, async () => {
    const opened = await pages.open(`${OUT}${'<div>.</div>'.repeat(60)}<x-pay><b>Pay</b></x-pay><script>
      const outer = document.querySelector('x-pay').attachShadow({ mode: '${mode}' });
      outer.innerHTML = '<div></div><button><slot></slot></button>';
      const inner = outer.firstChild.attachShadow({ mode: '${mode}' });
      inner.innerHTML = '<label for=c>Card</label><input id=c>';
      outer.lastChild.onclick = () => say('Paid ' + inner.lastChild.value)</script>`);
    await pays(opened, '1');
    await pages.ok('type', { selector: '#c', text: '2' });
    await says({ text: 'Pay' }, 'Paid 2');
  });
}

test('a closed root is found wherever and whenever a script attaches it', async () => {
  await pages.open(`<button onclick="late.attachShadow({ mode: 'closed' }).innerHTML = '<a href=/>Late</a>'">Attach</button><p id=late></p>
    ${'<div>Row</div>'.repeat(2000)}<div id=deep>Text</div><script>deep.attachShadow({ mode: 'closed' }).innerHTML = '<slot></slot><button>Deep</button>'</script>`);
  assert.match((await pages.ok('snapshot', { find: 'Deep' })).text, /\[button\] "Deep"/);
  assert.match((await pages.ok('click', { text: 'Attach' })).text, /\+ @\d+ \[link\] "Late"/);
});

test('a closed root that the markup declares is found with no snapshot first', async () => {
  await pages.open(
    `${OUT}<div><template shadowrootmode=closed><button id=in onclick="say('in')">In</button></template></div>`,
    { snapshot: false },
  );
  await says({ selector: '#in' }, 'in');
});

test('every tool works under a strict policy, on a page that has replaced the built-ins', async () => {
  pages.site.routes['/strict.js'] =
    `document.querySelector('button').addEventListener('click', () => setTimeout(() => { out.textContent = 'Paid ' + card.value }, 50));
    Array.from = JSON.stringify = JSON.parse = Object.keys = Array.prototype.map = Element.prototype.getBoundingClientRect = () => { throw 1 };
    window.Promise = window.JSON = window.Map = window.MutationObserver = window.getComputedStyle = undefined;`;
  pages.site.routes['/strict'] = (_, response) => {
    const policy = "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'";
    response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy });
    response.end('<p id=out></p><input aria-label=Card id=card><button>Pay</button><script src=/strict.js></script>');
  };
  await pays(await pages.ok('navigate', { url: pages.site.url('/strict') }), '7');
  assert.match((await pages.ok('extract')).text, /Paid 7/);
  assert.deepEqual(await pages.value('async () => ({ list: [card.value] })'), { list: ['7'] });
  await pages.ok('wait_for', { text: 'Paid 7' });
  await pages.ok('scroll', { direction: 'down' });
  await pages.ok('press', { key: 'Tab' });
  assert.ok((await pages.ok('screenshot', { selector: 'button' })).image);
  assert.equal((await pages.ok('exec', { script: 'await h.click("button")' })).json.done.length, 1);
});

test('a control is found by a title with an access key or on its box, and a field by a label before a help link', async () => {
  await pages.open(`<p>Click on <b>Create this page</b>.</p><a href=#new title="Create this page [e]"><svg width=20 height=20></svg></a>
    <div title=Files><a href=#files style="display:block;height:20px"></a></div>
    <label>Versioning</label> <a href=#help>Help</a><select id=a><option>None<option>Simple</select>`);
  assert.match((await pages.ok('click', { text: 'Create this page' })).text, /#new/);
  assert.match((await pages.ok('click', { text: 'Files' })).text, /#files/);
  await pages.ok('exec', { steps: [{ op: 'fill', label: 'Versioning', text: 'Simple' }] });
  assert.equal(await pages.value('a.value'), 'Simple');
});
