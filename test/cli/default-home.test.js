import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { CLIENTS } from '../../src/cli/install/clients.ts';
import { defaultHome } from '../../src/core/settings/default-home.ts';
import { scratch } from '../harness/client.js';

const LOCAL = 'AppData/Local/deskhand';
const REDIRECTED = 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Local/deskhand';

function machineWith(platform, ...folders) {
  const home = scratch();
  for (const folder of folders) mkdirSync(join(home, folder), { recursive: true });
  return { platform, home, env: {} };
}
const homeOf = (machine) => relative(machine.home, defaultHome(machine));

test('on Windows a new home is outside AppData, and one that holds data is still found', () => {
  assert.equal(homeOf(machineWith('win32')), '.deskhand');
  assert.equal(homeOf(machineWith('win32', `${LOCAL}/runtime`)), '.deskhand');
  assert.equal(homeOf(machineWith('win32', `${LOCAL}/profiles`, '.deskhand/runtime')), LOCAL);
  assert.equal(homeOf(machineWith('win32', `${REDIRECTED}/profiles`)), REDIRECTED);
  assert.equal(homeOf(machineWith('win32', `${LOCAL}/profiles`, `${REDIRECTED}/profiles`)), LOCAL);
});

test("inside Claude Desktop's package a redirected home gets its real path", () => {
  const machine = machineWith('win32', `${REDIRECTED}/profiles/work`);
  symlinkSync(join(machine.home, REDIRECTED), join(machine.home, LOCAL));
  assert.equal(homeOf(machine), REDIRECTED);
});

test('a home that was made for a snap stays in use beside another browser', () => {
  const snap = 'snap/chromium/common/deskhand';
  assert.equal(homeOf(machineWith('linux', `${snap}/profiles`, '.local/share/deskhand/runtime')), snap);
  assert.equal(homeOf(machineWith('linux', '.local/share/deskhand/profiles')), '.local/share/deskhand');
});

test("Windsurf's entry goes into Devin's file once that has replaced it", () => {
  const fileOf = (machine) => relative(machine.home, CLIENTS.windsurf.file(machine));
  assert.equal(fileOf(machineWith('darwin', '.config/devin')), '.config/devin/mcp_config.json');
  assert.equal(fileOf(machineWith('win32', 'AppData/Roaming/devin')), 'AppData/Roaming/devin/mcp_config.json');
  assert.equal(fileOf(machineWith('win32')), '.codeium/windsurf/mcp_config.json');
});
