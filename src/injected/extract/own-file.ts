// The bytes of the file that this document shows, such as a PDF. Chrome keeps them from CDP, but has them in its cache.
import { Refusal } from '../refusal.ts';

let file: Blob | undefined;

/** Returns the file's size. It stops reading past `maxBytes`. */
export async function loadOwnFile(maxBytes: number): Promise<number> {
  const response = await fetch(location.href, {
    cache: 'force-cache',
    credentials: 'include',
    redirect: 'error',
  }).catch(() => {});
  if (!response?.ok || !response.body) {
    const remedy = "Save it with the viewer's download button, and pass that file.";
    throw new Refusal('failed', 'The site does not give this PDF a second time.', { remedy });
  }
  const reader = response.body.getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  while (size <= maxBytes) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  file = size <= maxBytes ? new Blob(chunks) : undefined;
  return size;
}

/** A part of the loaded file, in base64. The file is let go once its end has been read. */
export function readOwnFile(from: number, to: number): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(file?.slice(from, to) ?? new Blob());
  if (file && to >= file.size) file = undefined;
  return new Promise((resolve) => {
    reader.onloadend = () => resolve(String(reader.result).replace(/^[^,]*,?/, ''));
  });
}
