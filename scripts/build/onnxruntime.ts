// Puts ONNX Runtime for one platform into dist/node_modules: the whole package holds every platform, and is too large.
import { cpSync, existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

const packages = resolve(import.meta.dirname, '../../node_modules');

/** The JavaScript, the binding and the one library that it links to. The other libraries are for GPUs. */
const NEEDED = /^(.*\.js|package\.json|onnxruntime_binding\.node|onnxruntime\.dll|libonnxruntime\.(so\.1|1\.dylib))$/;

export function copyOnnxRuntime(dist: string, platform: string = process.platform, arch: string = process.arch): void {
  const parts = [
    'onnxruntime-common/package.json',
    'onnxruntime-common/dist/cjs',
    'onnxruntime-node/package.json',
    'onnxruntime-node/dist',
    `onnxruntime-node/bin/napi-v6/${platform}/${arch}`,
  ];
  // A platform that has no binding (an Intel Mac) still gets everything but recognition.
  for (const part of parts.filter((each) => existsSync(join(packages, each)))) {
    cpSync(join(packages, part), join(dist, 'node_modules', part), { recursive: true, filter: isWanted });
  }
}

function isWanted(from: string, to: string): boolean {
  const source = statSync(from);
  if (source.isDirectory()) return true;
  const copy = statSync(to, { throwIfNoEntry: false });
  return NEEDED.test(basename(from)) && !(copy?.size === source.size && copy.ctimeMs >= source.ctimeMs);
}
