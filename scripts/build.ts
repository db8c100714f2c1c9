// Builds dist/: the server bundle, its workers, and the files that they load at run time.
import { chmodSync, globSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { buildModels } from './build/models.ts';
import { copyOnnxRuntime } from './build/onnxruntime.ts';

const root = resolve(import.meta.dirname, '..');
const dist = join(root, 'dist');

/** Turns `import source from './entry.ts?script'` into that entry's bundle, as text to run in a page. */
const pageScripts: Plugin = {
  name: 'page-scripts',
  setup(host) {
    host.onResolve({ filter: /\?script$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace('?script', '')).slice(root.length + 1),
      namespace: 'script',
    }));
    host.onLoad({ filter: /./, namespace: 'script' }, async ({ path }) => {
      const entryPoints = [join(root, path)];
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

const forNode: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node22.12',
  define: { 'import.meta.dirname': '__dirname' },
  outExtension: { '.js': '.cjs' },
  plugins: [pageScripts],
  logLevel: 'warning',
};

// src/**/NAME.worker.ts becomes dist/NAME.worker.cjs.
const workers = globSync('src/**/*.worker.ts', { cwd: root }).map((path) => ({ in: path, out: basename(path, '.ts') }));

await build({
  ...forNode,
  entryPoints: [{ in: 'src/main.ts', out: 'deskhand' }, ...workers],
  outdir: dist,
});
chmodSync(join(dist, 'deskhand.cjs'), 0o755);
copyOnnxRuntime(dist);
await buildModels(dist);
