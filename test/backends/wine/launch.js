// Launching under Wine. As in the product it has a process of its own, since it needs another kind of COM apartment.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { system32 } from '../../../src/core/system-programs.ts';
import { system } from '../../../src/desktop/platform/windows/system.ts';
import { scratch, until } from '../../harness/client.js';

test("a document and a Start menu's shortcut are opened, and a script is not", async () => {
  const folder = scratch();
  const write = (name, text) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const makeShortcut = `Set shell = CreateObject("WScript.Shell")
Set link = shell.CreateShortcut(shell.SpecialFolders("AllUsersPrograms") & "\\Jotter.lnk")
link.TargetPath = "C:\\windows\\notepad.exe"
link.Save`;
  const script = write('shortcut.vbs', makeShortcut);
  execFileSync(system32('cscript.exe'), [script]);
  const { id } = system.applications().find(({ name }) => name === 'Jotter');
  process.env.DESKHAND_VISION_API_KEY = 'key';

  for (const [request, title] of [
    [{ application: id }, /Untitled/],
    [{ path: write('a & b.txt', '') }, /a & b/],
  ]) {
    const { processId } = system.launch(request);
    const window = await until(() => system.windows().find((each) => title.test(each.title)));
    process.kill(window.processId);
    if (request.path) assert.equal(processId, window.processId);
  }
  assert.deepEqual([process.env.DESKHAND_VISION_API_KEY, Boolean(process.env.PATHEXT)], [undefined, true]);
  for (const path of [script, `${script}. `]) assert.throws(() => system.launch({ path }), { code: 'refused' });
  assert.throws(() => system.launch({ path: write('a.unknown', '') }), /No installed application/);
});
