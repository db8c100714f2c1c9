// Writes docs/tools.md and docs/settings.md from the definitions. With --check it only fails if they are stale.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleScript } from './build/bundle.ts';
import { DIST, ROOT } from './build/project.ts';

// The tool definitions import page scripts, which only the bundler can resolve.
const script = join(DIST, 'cache/reference.cjs');
await bundleScript(join(import.meta.dirname, 'reference/pages.ts'), script);
const { PAGES }: typeof import('./reference/pages.ts') = (await import(pathToFileURL(script).href)).default;

for (const [name, text] of Object.entries(PAGES)) {
  const path = join(ROOT, 'docs', name);
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (!existsSync(path) || readFileSync(path, 'utf8').replaceAll('\r\n', '\n') !== text) {
    console.error(`docs/${name} is stale. Run: npm run docs`);
    process.exitCode = 1;
  }
}
