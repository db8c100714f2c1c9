// Builds dist/: the server bundle, its workers, and the files that they load at run time.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from './build/bundle.ts';
import { copyCharacterMaps } from './build/cmaps.ts';
import { copyDesktopScripts } from './build/desktop-scripts.ts';
import { NOTICES, packageNotices, vendoredNotices } from './build/licences.ts';
import { buildModels } from './build/models.ts';
import { copyOnnxRuntime } from './build/onnxruntime.ts';
import { DIST } from './build/project.ts';

const sources = await bundle(DIST);
copyOnnxRuntime(DIST);
copyCharacterMaps(DIST);
copyDesktopScripts(DIST);
await buildModels(DIST);
writeFileSync(join(DIST, NOTICES), packageNotices(sources) + vendoredNotices());
