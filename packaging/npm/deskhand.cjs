#!/usr/bin/env node
// The registry's `deskhand` holds only this file. npm adds the one optional dependency that fits the system.
const name = `deskhand-${process.platform}-${process.arch}`;
let launcher;
try {
  launcher = require.resolve(`${name}/dist/deskhand.cjs`);
} catch {
  console.error(`deskhand: ${name} is not installed. Allow optional dependencies, or build it from the source.`);
  process.exit(1);
}
require(launcher);
