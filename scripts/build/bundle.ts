// Bundles the server, its workers and its launcher.
import { chmodSync, globSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { ROOT } from './project.ts';

/** Turns `import source from './entry.ts?script'` into that entry's bundle, as text to run in a page. */
const pageScripts: Plugin = {
  name: 'page-scripts',
  setup(host) {
    host.onResolve({ filter: /\?script$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace('?script', '')).slice(ROOT.length + 1),
      namespace: 'script',
    }));
    host.onLoad({ filter: /./, namespace: 'script' }, async ({ path }) => {
      const entryPoints = [join(ROOT, path)];
      const { outputFiles } = await build({
        entryPoints,
        bundle: true,
        minify: true,
        target: 'chrome120',
        write: false,
      });
      return { contents: outputFiles[0]?.text, loader: 'text' };
    });
  },
};

/** zod would set up its messages in some fifty languages at every start. */
const englishOnly: Plugin = {
  name: 'english-only',
  setup(host) {
    host.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: '' }));
  },
};

const forNode = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node22.12',
  // The single executable cannot import() under its code cache.
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname' },
  outExtension: { '.js': '.cjs' },
  alias: {
    // Its default entry is UMD, which cannot be bundled.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    '@modelcontextprotocol/server/_shims': './scripts/build/sdk-shims.cjs',
  },
  // They are gathered in a file of their own.
  legalComments: 'none',
  minifyWhitespace: true,
  minifySyntax: true,
  // Names and short lines keep a stack trace readable.
  lineLimit: 200,
  plugins: [pageScripts, englishOnly],
  logLevel: 'warning',
  metafile: true,
} satisfies BuildOptions;

/** Gives the path of every source file that went in. */
export async function bundle(dist: string): Promise<string[]> {
  // src/**/NAME.worker.ts becomes dist/NAME.worker.cjs.
  const workers = globSync('src/**/*.worker.ts', { cwd: ROOT }).map((path) => ({
    in: path,
    out: basename(path, '.ts'),
  }));
  const launcher = join(dist, 'deskhand.cjs');
  const [{ metafile }] = await Promise.all([
    build({ ...forNode, entryPoints: [{ in: 'src/main.ts', out: 'main' }, ...workers], outdir: dist }),
    build({ entryPoints: [join(ROOT, 'src/launch.cts')], platform: 'node', target: 'es2015', outfile: launcher }),
  ]);
  chmodSync(launcher, 0o755);
  return Object.values(metafile.outputs).flatMap(({ inputs }) =>
    Object.keys(inputs).map((path) => resolve(ROOT, path)),
  );
}

/** Bundles a script that imports the server's sources. */
export async function bundleScript(entry: string, outfile: string): Promise<void> {
  await build({ ...forNode, entryPoints: [entry], outfile });
}
