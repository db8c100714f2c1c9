#!/usr/bin/env node
// The `deskhand` command of the npm package. It is built for old versions of Node, so that they get a sentence
// and not a syntax error.
const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

if (major > 22 || (major === 22 && minor >= 12)) {
  // A cache holds what its first run compiled and is never added to, so each command has its own.
  const command = /^(\w+|--help|--version)$/.exec(process.argv[2] ?? '')?.[0] ?? 'serve';
  // Beside the code, the cache is as safe as the code. Node's default is the temporary folder, which tools can write.
  require('node:module').enableCompileCache(`${__dirname}/cache/${command}`);
  const runHere = () => require('./main.cjs');
  // Reading the server's bundle takes longer than a step in a running session does.
  if (/^(call|browser|desktop)$/.test(command)) require('./shell.cjs').trySession(process.argv.slice(2), runHere);
  else runHere();
} else {
  console.error(
    `deskhand needs Node 22.12 or later, and this is ${process.version}. Update Node, or use the single executable.`,
  );
  process.exitCode = 1;
}
