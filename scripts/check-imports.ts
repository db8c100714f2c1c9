// Fails when a folder of src/ imports one that it may not.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';

/** Top to bottom. A folder may import those in later rows, and none beside or above it. */
const LAYERS = [
  ['main.ts'],
  ['cli'],
  ['server'],
  ['tools'],
  ['profiles'],
  ['browser', 'desktop'],
  ['perception'],
  ['app'],
  ['policy', 'pictures', 'keys'],
  ['snapshot'],
  ['config'],
  ['call'],
];

const src = resolve(import.meta.dirname, '../src');
const partOf = (path: string) => relative(src, path).split(sep)[0] ?? '';
const layerOf = (part: string) => LAYERS.findIndex((layer) => layer.includes(part));
const faults: string[] = [];

for (const file of globSync('**/*.ts', { cwd: src })) {
  const path = join(src, file);
  const part = partOf(path);
  if (layerOf(part) < 0) faults.push(`src/${file}: ${part} has no place in LAYERS`);
  for (const [, specifier = ''] of readFileSync(path, 'utf8').matchAll(/\b(?:from |import ?\(?)'([^']+)'/g)) {
    if (specifier.startsWith('@modelcontextprotocol/') && part !== 'server') {
      faults.push(`src/${file}: only server/ knows MCP`);
    }
    if (!specifier.startsWith('.') || specifier.endsWith('/package.json')) continue;
    const imported = partOf(resolve(dirname(path), specifier));
    if (imported !== part && layerOf(imported) <= layerOf(part)) {
      faults.push(`src/${file}: ${part} may not import ${imported}`);
    }
  }
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
