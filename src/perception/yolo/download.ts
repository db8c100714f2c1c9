import { createHash, randomUUID } from 'node:crypto';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DeskhandError } from '../../core/error.ts';
import { homeFolder } from '../../core/settings/home.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { bodyOf, reasonOf } from '../http.ts';

const MAX_BYTES = 512 * 1024 * 1024;
const TIMEOUT_MS = 600_000;

/** The path of the model that the settings name, which is fetched unless a whole copy is there. */
export async function downloadedModel(settings: Settings, signal: AbortSignal): Promise<string> {
  const checksum = /^(?:sha256:)?([\da-f]{64})\b/.exec(settings.yoloModelSha256?.toLowerCase() ?? '')?.[1];
  if (!checksum)
    throw new DeskhandError('refused', 'Nothing is downloaded without a SHA-256 in DESKHAND_YOLO_MODEL_SHA256.');
  const path = join(homeFolder(settings, 'models'), `icon_detect-${checksum.slice(0, 16)}.onnx`);
  const kept = await readFile(path).catch(() => undefined);
  if (kept && sha256(kept) === checksum) return path;
  if (settings.noModelDownload) throw new DeskhandError('refused', 'DESKHAND_NO_MODEL_DOWNLOAD forbids its download.');

  const bytes = await download(settings.yoloModelUrl ?? '', signal);
  const came = sha256(bytes);
  if (came !== checksum) {
    throw new DeskhandError(
      'refused',
      `The download was discarded: its SHA-256 is ${came}, not the one in DESKHAND_YOLO_MODEL_SHA256.`,
    );
  }
  // Another server may be loading that path.
  const partial = `${path}.${randomUUID()}`;
  try {
    await writeFile(partial, bytes, { mode: 0o600 });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
  return path;
}

async function download(address: string, signal: AbortSignal): Promise<Buffer> {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new DeskhandError(
      'bad_argument',
      'DESKHAND_YOLO_MODEL_URL must be an http:// or https:// address with no user name or password.',
    );
  }
  try {
    const response = await fetch(url, { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await bodyOf(response, MAX_BYTES);
  } catch (cause) {
    throw new DeskhandError('unavailable', `The download from ${url.host} failed: ${reasonOf(cause)}.`, undefined, {
      cause,
    });
  }
}

function sha256(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}
