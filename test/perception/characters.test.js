import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { scratch, startServer } from '../harness/client.js';
import { drawing, elementsIn, label, pageShot, sample, saved, textsOf } from './drawing.js';

let server;
before(async () => {
  server = await startServer();
});
after(() => server.close());

const listed = (texts, options) => texts.map((text, at) => label(text, 20, 30 + 34 * at, options));
const pictureOf = (labels) => saved(drawing(labels, { height: 40 + 34 * labels.length }));
const read = async (labels) => elementsIn(server, await pictureOf(labels));

for (const [kind, texts] of Object.entries({
  'currency signs and fractions': ['€12.50', '£12.50', '₹500', '¥3,000', '½ cup', '21 °C', '48 m²'],
  'codes that look like words': ['A11', '40 kW', 'items[0]', 'S94', 'await load', '/usr/lib64', 'a_b@c.org'],
  'accented Latin': ['Straße', 'Schließen', 'Préférences', 'Añadir', 'Wyślij', 'Přidat účet', 'Değiştir', 'Cài đặt'],
  'Cyrillic and Greek': ['Сохранить', 'Открыть файл', 'Налаштування', 'Αποθήκευση', 'Экспорт в PDF', 'Все файлы'],
})) {
  test(`${kind} are read exactly`, async () => {
    assert.deepEqual(textsOf(await read(listed(texts))), texts);
    const page = await pageShot(texts.map((text) => `<p style="font:15px 'DejaVu Sans'">${text}`).join(''));
    assert.deepEqual(textsOf(await elementsIn(server, page)), texts);
  });
}

test('l, I and 1 are read as they are drawn, whatever word they would make', async () => {
  const texts = ['lsof', 'Öl', 'A11', 'All', 'AI', 'Il1'];
  assert.deepEqual(textsOf(await read(listed(texts, { font: 'DejaVu Sans Mono' }))), texts);
});

test('a comma has a space after it only where one is drawn, in a fixed-width face and in others', async () => {
  const texts = ['item,count', 'item, count', 'north,east,south', 'total: 4,096', '12, 345, 678', 'May 21, 2027'];
  for (const font of ['14px DejaVu Sans Mono', '15px Liberation Mono', '15px Liberation Sans', '14px DejaVu Sans']) {
    const page = await pageShot(texts.map((text) => `<p style="font:${font}">${text}`).join(''));
    assert.deepEqual(textsOf(await elementsIn(server, page)), texts, font);
  }
});

test("a word of letters that Latin and Cyrillic share takes its screen's script", async () => {
  const latin = ['Open a copy', 'HOME', 'pace', 'ocean'];
  assert.deepEqual(textsOf(await read(listed(latin))), latin);
  const russian = ['Работа с сетью', 'Справка о программе'];
  assert.deepEqual(textsOf(await read(listed(russian))), russian);
});

test('a German document in LibreOffice Writer', async () => {
  const texts = textsOf(await elementsIn(server, sample('writer-german.png'))).join('\n');
  for (const words of ['Einfügen', 'Möchten Sie', 'Größenübersicht für März', 'Die Straße ist schön', '1.234,56 €']) {
    assert.ok(texts.includes(words), `${words} is not in ${texts}`);
  }
});

test('a script that cannot be read is reported, and a search that finds nothing says so', async () => {
  const path = await pictureOf([
    label('Account', 20, 30),
    label('إعدادات الحساب', 20, 64),
    label('הגדרות חשבון', 20, 98),
    label('계정 설정', 20, 132, { font: 'Noto Sans CJK SC' }),
  ]);
  assert.deepEqual(
    (await elementsIn(server, path)).map(({ kind, text }) => text || kind),
    ['Account', 'unreadable', 'unreadable', 'unreadable'],
  );
  assert.match((await server.ok('desktop_perceive', { path, find: '설정' })).all, /3 places .* cannot be read/);
  assert.doesNotMatch((await server.ok('desktop_perceive', { path, find: 'Account' })).all, /cannot be read/);
});

test('what is too small to read is marked as uncertain, and what is clear is not', async () => {
  const codes = ['8B3S-56G0', 'Z2Q0-D8B6', '5S68-B3E9', 'G6C0-8R3B', '9g8B-0D5S', 'E3F8-6b5S'];
  const small = drawing(listed(codes, { size: 7, font: 'Liberation Serif' })).blur(0.6);
  const wrong = (await elementsIn(server, await saved(small))).filter(({ text }) => text && !codes.includes(text));
  assert.ok(wrong.length > 0);
  assert.deepEqual(
    wrong.filter(({ uncertain }) => !uncertain),
    [],
  );
  const clear = await read(listed(['Total 1038.50', 'Download complete', 'Payment received']));
  assert.deepEqual(
    clear.filter(({ uncertain }) => uncertain),
    [],
  );
});

test('a secret is masked though some of its letters are read as those of another script', async () => {
  const secrets = join(scratch(), 'secrets.env');
  writeFileSync(secrets, 'TOKEN=KOMETA-copy-7042\n');
  await using guarded = await startServer({ args: ['--secrets', secrets] });
  const path = await pictureOf(listed(['Пароль для входа', 'КОМЕТА-сору-7042', 'Справка о программе']));
  assert.deepEqual(textsOf(await elementsIn(guarded, path)), ['Пароль для входа', '{{TOKEN}}', 'Справка о программе']);
});
