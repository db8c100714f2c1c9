// Gives files to a page: through a file input, or by dropping them.
import { basename } from 'node:path';
import { DeskhandError } from '../../core/error.ts';
import type { Effect } from '../../steps/result.ts';
import type { Step } from '../../steps/step.ts';
import { tryInDocument } from '../documents/frames.ts';
import { markAsUsed } from '../prompts/unsaved-work.ts';
import { describeForAgent, type Located, locateForInput, retryUntilActionable } from '../targets.ts';
import { clickElement, hitPoint } from './click.ts';
import { deliver } from './input/deliver.ts';
import type { PageAction } from './page-action.ts';
import type { Chooser } from './settler.ts';

/** The bit of CDP's `dragOperationsMask`. */
const COPY = 1;

export function filesOf({ file_path, more_paths = [], file_paths = [] }: Step): string[] {
  return [...(file_path === undefined ? [] : [file_path]), ...more_paths, ...file_paths];
}

/** The paths by which the browser can read the files, and their names for the answer. */
async function resolveFiles({ tab }: PageAction, step: Step) {
  const paths = await Promise.all(filesOf(step).map((path) => tab.app.files.readable(path)));
  return { files: await tab.uploadPaths(paths), fileNames: paths.map((path) => basename(path)) };
}

export async function upload(action: PageAction, step: Step): Promise<Effect> {
  const { tab, call } = action;
  const { files, fileNames } = await resolveFiles(action, step);
  const element = await retryUntilActionable(tab, call, () => locateForInput(tab, step, call));
  const named = describeForAgent(element);
  const { session, backendNodeId, multiple } = await chooserOf(action, element);
  if (files.length > 1 && !multiple)
    throw new DeskhandError('not_actionable', `${named} takes one file, and was given none of the ${files.length}.`);
  await action.beforeInput(element);
  markAsUsed(tab, element.document);
  await deliver(action, () => [session.send('DOM.setFileInputFiles', { files, backendNodeId })]);
  action.settler.expectFrame();
  return { kind: 'uploaded', target: element.actedOn, fileNames };
}

async function chooserOf(action: PageAction, element: Located): Promise<Chooser> {
  const { tab, call, settler } = action;
  const { document } = element;
  const input = await document.call('fileInputOf', element.id);
  if (input) {
    const { backendNodeId } = await document.nodeOf(input.id);
    return { session: document.session, backendNodeId, multiple: input.multiple };
  }
  await retryUntilActionable(tab, call, () => clickElement(action, element));
  const chooser = await settler.takeChooser();
  if (chooser?.backendNodeId !== undefined) return chooser;
  const cause = `${describeForAgent(element)} was clicked, but opened no file input.`;
  throw new DeskhandError('not_actionable', cause, 'Try the selector input[type=file], or browser_drag_files.');
}

export async function drop(action: PageAction, step: Step): Promise<Effect> {
  const { tab, call } = action;
  const { files, fileNames } = await resolveFiles(action, step);
  const { element, point } = await retryUntilActionable(tab, call, async () => {
    const element = await locateForInput(tab, step, call);
    return { element, ...(await hitPoint(action, element, 'point')) };
  });
  const named = describeForAgent(element);
  const dropped = { kind: 'dropped', target: element.actedOn, fileNames } as const;
  const { document } = element;
  const send = (type: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel') =>
    deliver(action, () => [
      tab.session.send('Input.dispatchDragEvent', {
        type,
        ...point,
        data: { items: [], files, dragOperationsMask: COPY },
      }),
    ]);
  await action.beforeInput(element);
  await document.call('watchDrop');
  await send('dragEnter');
  // Many pages show their drop zone only once something is dragged in. The first move enters it, and the second is over it.
  await document.call('nextFrame');
  await send('dragOver');
  await send('dragOver');
  const accepted = await document.call('acceptsDrop');
  if (!(await send(accepted ? 'drop' : 'dragCancel'))) return dropped;
  if ((await tryInDocument(document, call, () => document.call('tookDrop'))) === false) {
    throw new DeskhandError('not_actionable', `${named} does not accept dropped files.`, 'Try browser_upload.', {
      sent: 'no',
    });
  }
  action.settler.expectFrame();
  return dropped;
}
