// Typing into real code editors, which indent lines and close brackets as they are typed into.
import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { scratch } from '../harness/client.js';
import { usePages } from '../pages/harness.js';
import { buildApps } from './rig.js';

const folder = scratch();
before(() => buildApps(folder, 'data/editors.js'));
// biome-ignore lint/correctness/useHookAtTopLevel: this is the test harness, and no React hook
const pages = usePages({ folder });

const CODE = 'if (ready("eu")) {\n    deploy([1, 2]);\n\n}\n';
const MORE = 'done(\n  "ü"';

for (const id of ['monaco', 'codemirror5', 'codemirror6', 'ace']) {
  test(`${id} holds exactly what is filled in, and then typed at the caret`, async () => {
    await pages.open(
      `<meta charset=utf-8><link rel=stylesheet href=editors.css><body><script>text = 'old\\n'.repeat(300)</script><script src=editors.js></script>`,
    );
    await pages.ok('wait_for', { text: 'Drawn', timeout_ms: 30_000 });
    const selector = `#${id} :is(.monaco-editor[data-uri],.CodeMirror,.cm-editor,.ace_editor)`;
    await pages.ok('type', { selector, text: CODE });
    await pages.ok('type', { text: MORE });
    assert.equal((await pages.ok('extract', { selector, format: 'text' })).text, CODE + MORE);
  });
}
