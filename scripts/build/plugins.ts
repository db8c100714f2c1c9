import { join, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { ROOT } from './project.ts';

/** Turns `import source from './entry.ts?script'` into that entry's bundle, as text to run in a page. */
export const pageScripts: Plugin = {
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
export const englishOnly: Plugin = {
  name: 'english-only',
  setup(host) {
    host.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: '' }));
  },
};

/** Large packages that most runs never use, keyed by output file name. */
export const LIBRARIES: Record<string, string> = {
  'quickjs.lib': '@jitl/quickjs-singlefile-cjs-release-sync',
  'websocket.lib': 'ws',
  'x11.lib': 'x11',
  'dbus.lib': 'dbus-native',
  'csv.lib': 'papaparse',
  'xlsx.lib': './src/flows/rows/xlsx-library.ts',
  'public-suffixes.lib': './src/browser/network/public-suffixes.ts',
};

/** Keeps those packages out of the server's bundle, which is read whole at every start. */
export const libraries: Plugin = {
  name: 'libraries',
  setup(host) {
    const source = (contents: string) => ({ contents, resolveDir: ROOT });
    for (const [file, name] of Object.entries(LIBRARIES)) {
      host.onResolve({ filter: new RegExp(`^${name}$`) }, ({ kind, namespace }) =>
        namespace === 'library' ? undefined : { path: file, namespace: kind === 'entry-point' ? 'library' : 'loader' },
      );
    }
    host.onLoad({ filter: /./, namespace: 'library' }, ({ path }) =>
      source(`import * as all from '${LIBRARIES[path]}'; export default Reflect.get(all, 'default') ?? all;`),
    );
    host.onLoad({ filter: /./, namespace: 'loader' }, ({ path }) =>
      source(`module.exports = require('./src/core/shipped/runtime.ts').loadShipped('${path}.cjs').default;`),
    );
  },
};
