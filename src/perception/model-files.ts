import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DeskhandError, messageOf } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { runtimePath } from '../core/shipped/runtime.ts';

/** The PaddleOCR files, which a user's folder may replace. */
interface PaddleFiles {
  detector: string;
  recogniser: string;
  dictionary: string;
}

export interface TextModels extends PaddleFiles {
  screen: string;
  screenClasses: string;
  screenWords: string;
  /** The user's recogniser then reads every word. */
  hasOwnRecogniser: boolean;
}

const NAMES: Record<keyof PaddleFiles, RegExp> = {
  detector: /(^|[^a-z])det(ection)?([^a-z].*)?\.onnx$/i,
  recogniser: /(^|[^a-z])rec(ognition)?([^a-z].*)?\.onnx$/i,
  dictionary: /(dict|keys).*\.txt$/i,
};

export function modelsFolder(settings: Settings): string {
  return settings.modelsDir ?? runtimePath('models');
}

/** The text models in the user's folder, and the bundled ones for whatever it lacks. */
export function findTextModels(settings: Settings): TextModels {
  const own = settings.modelsDir === undefined ? {} : modelsIn(settings.modelsDir);
  return {
    screen: runtimePath('models', 'screen.onnx'),
    screenClasses: runtimePath('models', 'screen-classes.json'),
    screenWords: runtimePath('models', 'screen-words.bin'),
    hasOwnRecogniser: own.recogniser !== undefined,
    detector: own.detector ?? runtimePath('models', 'det.onnx'),
    recogniser: own.recogniser ?? runtimePath('models', 'rec.onnx'),
    dictionary: (own.recogniser && own.dictionary) ?? runtimePath('models', 'dict.txt'),
  };
}

function modelsIn(folder: string): Partial<PaddleFiles> {
  let names: string[];
  try {
    names = readdirSync(folder).filter((name) => !name.startsWith('.') && !/^icon/i.test(name));
  } catch (cause) {
    const remedy = 'Correct --models-dir, or leave it out to use the bundled models.';
    throw new DeskhandError('unavailable', `Cannot read the models folder: ${messageOf(cause)}.`, remedy, { cause });
  }
  const only = (role: keyof PaddleFiles) => {
    const [name, ...others] = names.filter((each) => NAMES[role].test(each));
    if (others.length === 0) return name && join(folder, name);
    const cause = `${folder} holds more than one ${role}: ${[name, ...others].join(', ')}.`;
    throw new DeskhandError('ambiguous', cause, 'Keep one set of text models there.');
  };
  return { detector: only('detector'), recogniser: only('recogniser'), dictionary: only('dictionary') };
}
