// `path` on a batch: the script's result, or what the steps read, goes to a file in place of the answer.
import type { Call } from '../core/call.ts';
import { DeskhandError } from '../core/error.ts';
import { quote } from '../core/text.ts';
import type { OutputFile } from '../policy/files.ts';
import type { Secrets } from '../policy/secrets.ts';
import { saveValue } from './output.ts';
import type { BatchResult } from './result.ts';

/** The batch with a line about the file as its result. One that did not run to its end writes nothing. */
export async function saveBatch(
  batch: BatchResult,
  file: OutputFile,
  secrets: Secrets,
  call: Call,
): Promise<BatchResult> {
  if (batch.stoppedAt ?? batch.error?.stage === 'script') {
    call.notices.push(`${quote(file.path)} was not written.`);
    return batch;
  }
  try {
    const value = await saveValue(file, batch.script ? batch.script.value : readingsOf(batch), secrets);
    return { ...batch, script: { value, log: batch.script?.log ?? [] } };
  } catch (error) {
    return { ...batch, error: { stage: 'script', error } };
  }
}

/** Texts follow one another, and lists are joined into one. */
function readingsOf({ steps }: BatchResult): unknown {
  const values = steps.flatMap((result) =>
    result.outcome === 'done' && result.effect.kind === 'read' ? [result.effect.value] : [],
  );
  if (values.length === 0)
    throw new DeskhandError('bad_argument', 'No step read anything, so there is nothing to save.');
  if (values.length === 1) return values[0];
  if (!values.every((value) => typeof value === 'string')) return values.flat();
  return values.map((text) => (text.endsWith('\n') ? text : `${text}\n`)).join('');
}
