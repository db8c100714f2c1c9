// Bundles the server, its workers and its launcher.
import { chmodSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { englishOnly, LIBRARIES, libraries, pageScripts } from './plugins.ts';
import { ROOT } from './project.ts';

const forNode = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node22.12',
  // The single executable cannot import() under its code cache.
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname', 'import.meta.url': '__filename' },
  outExtension: { '.js': '.cjs' },
  alias: {
    // Its default entry is UMD, which cannot be bundled.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    '@modelcontextprotocol/server/_shims': './scripts/build/sdk-shims.cjs',
  },
  // Licences go into THIRD-PARTY-LICENSES.txt instead.
  legalComments: 'none',
  minifyWhitespace: true,
  minifySyntax: true,
  // Names and short lines keep a stack trace readable.
  lineLimit: 200,
  plugins: [pageScripts, englishOnly, libraries],
  logLevel: 'warning',
  metafile: true,
} satisfies BuildOptions;

/** Returns the paths of all the source files in the bundles. */
export async function bundle(dist: string): Promise<string[]> {
  // src/**/NAME.worker.ts becomes dist/NAME.worker.cjs.
  const workers = globSync('src/**/*.worker.ts', { cwd: ROOT }).map((path) => ({
    in: path,
    out: basename(path, '.ts'),
  }));
  const separateLibraries = Object.entries(LIBRARIES).map(([out, name]) => ({ in: name, out }));
  const launcher = join(dist, 'deskhand.cjs');
  const [{ metafile }] = await Promise.all([
    build({
      ...forNode,
      entryPoints: [
        { in: 'src/main.ts', out: 'main' },
        { in: 'src/cli/shell/first.ts', out: 'shell' },
        ...workers,
        ...separateLibraries,
      ],
      outdir: dist,
    }),
    build({ entryPoints: [join(ROOT, 'src/launch.cts')], platform: 'node', target: 'es2015', outfile: launcher }),
  ]);
  makeAscii(join(dist, 'main.cjs'));
  chmodSync(launcher, 0o755);
  return Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).map((path) => resolve(ROOT, path)),
  );
}

/** Bundles a script that imports the server's sources. */
export async function bundleScript(entry: string, outfile: string): Promise<void> {
  await build({ ...forNode, entryPoints: [entry], outfile });
}

/**
 * Escapes non-ASCII characters. esbuild leaves them in regular expressions, and one makes V8 store the whole file as
 * UTF-16.
 */
function makeAscii(path: string): void {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[\u0080-\uffff]/g, escaped));
}
