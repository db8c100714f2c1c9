import type * as Ort from 'onnxruntime-node';
import { DeskhandError, messageOf } from '../../call/error.ts';
import { loadNative } from '../../config/runtime.ts';

export interface Tensor {
  data: Float32Array;
  dims: readonly number[];
}

const sessions = new Map<string, Ort.InferenceSession>();

function runtime(): typeof Ort {
  try {
    return loadNative<typeof Ort>('onnxruntime-node');
  } catch (cause) {
    const system = `${process.platform}-${process.arch}`;
    const message = `ONNX Runtime does not load on this system (${system}): ${messageOf(cause).split('\n')[0]}.`;
    throw new DeskhandError('unavailable', message, 'Install the build of Deskhand that is made for it.');
  }
}

/** Runs a model that has one input, and gives its first output. The model stays loaded. */
export async function infer(model: string, input: Tensor): Promise<Tensor> {
  const { InferenceSession, Tensor } = runtime();
  try {
    // One thread each: workers side by side are faster than one session with several threads.
    const options = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 4 } as const;
    const session = sessions.get(model) ?? (await InferenceSession.create(model, options));
    sessions.set(model, session);
    const outputs = await session.run({ [session.inputNames[0]!]: new Tensor(input.data, input.dims) });
    const { data, dims } = outputs[session.outputNames[0]!]!;
    if (!(data instanceof Float32Array)) throw new Error('its output is not float32');
    return { data, dims };
  } catch (cause) {
    // The file may be mended before the next call.
    sessions.delete(model);
    const reason = messageOf(cause)
      .replace(/\s+/g, ' ')
      .replace(/[. ]+$/, '');
    throw new DeskhandError('unavailable', `The model ${model} cannot be used: ${reason}.`, 'Replace that file.');
  }
}
