import type * as Ort from 'onnxruntime-node';
import { codeOf, DeskhandError, messageOf } from '../../core/error.ts';
import { loadNative } from '../../core/shipped/runtime.ts';

export interface Tensor {
  data: Float32Array;
  dims: readonly number[];
}

const OPTIONS = {
  // Workers side by side are faster than one session with several threads.
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  // Input sizes vary, and both of these would hold on to memory for the largest.
  enableCpuMemArena: false,
  enableMemPattern: false,
  logSeverityLevel: 4,
} as const;

const sessions = new Map<string, Ort.InferenceSession>();

function runtime(): typeof Ort {
  try {
    return loadNative<typeof Ort>('onnxruntime-node');
  } catch (cause) {
    const system = `${process.platform}-${process.arch}`;
    const message = `ONNX Runtime does not load on this system (${system}): ${messageOf(cause).split('\n')[0]}.`;
    const remedy =
      process.platform === 'win32' && codeOf(cause) === 'ERR_DLOPEN_FAILED'
        ? `Install the Microsoft Visual C++ Redistributable: winget install Microsoft.VCRedist.2015+.${process.arch}`
        : 'Install the build of Deskhand that is made for it.';
    throw new DeskhandError('unavailable', message, remedy);
  }
}

/** Runs `work` with the model's cached session. Any error names the model file. */
async function withModel<T>(model: string, work: (session: Ort.InferenceSession) => Promise<T> | T): Promise<T> {
  const { InferenceSession } = runtime();
  try {
    const session = sessions.get(model) ?? (await InferenceSession.create(model, OPTIONS));
    sessions.set(model, session);
    return await work(session);
  } catch (cause) {
    // Load it afresh next time: the user may have replaced the file.
    await sessions.get(model)?.release();
    sessions.delete(model);
    const reason = messageOf(cause)
      .replace(/\s+/g, ' ')
      .replace(/[. ]+$/, '');
    throw new DeskhandError('unavailable', `The model ${model} cannot be used: ${reason}.`, 'Replace that file.');
  }
}

/** The dimensions of the model's input: a number where fixed, and a name where dynamic. */
export function inputShape(model: string): Promise<readonly (number | string)[]> {
  return withModel(model, ({ inputMetadata: [input] }) => (input?.isTensor ? input.shape : []));
}

/** Runs a model that has one input, and gives its first output. */
export function infer(model: string, input: Tensor): Promise<Tensor> {
  return withModel(model, async (session) => {
    const outputs = await session.run({ [session.inputNames[0]!]: new (runtime().Tensor)(input.data, input.dims) });
    const { data, dims } = outputs[session.outputNames[0]!]!;
    if (!(data instanceof Float32Array)) throw new Error('its output is not float32');
    return { data, dims };
  });
}
