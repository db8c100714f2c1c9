import { basename } from 'node:path';
import { DeskhandError } from '../../core/error.ts';
import { quote } from '../../core/text.ts';
import { tryInDocument } from '../documents/frames.ts';
import { type Located, locate, mention, noteTarget, retryUntilActionable, type Target } from '../targets.ts';
import { aim, pressOn } from './click.ts';
import { deliver } from './input.ts';
import type { Action } from './page-action.ts';
import type { Chooser } from './settler.ts';

const COPY = 1;

/** The paths by which the browser can read the files, and their names for the answer. */
async function admit({ tab }: Action, given: string[]): Promise<{ files: string[]; names: string }> {
  const paths = await Promise.all(given.map((path) => tab.app.files.readable(path)));
  return { files: await tab.uploadPaths(paths), names: paths.map((path) => quote(basename(path))).join(', ') };
}

export async function upload(action: Action, target: Target, paths: string[]): Promise<string> {
  const { tab, call } = action;
  const { files, names } = await admit(action, paths);
  const element = await retryUntilActionable(tab, call, () => locate(tab, target, call));
  noteTarget(tab, element, call);
  const named = mention(tab, element);
  const { session, backendNodeId, multiple } = await chooserOf(action, element);
  if (files.length > 1 && !multiple)
    throw new DeskhandError('not_actionable', `${named} takes one file, and was given none of the ${files.length}.`);
  await action.begin(element);
  await deliver(action, () => [session.send('DOM.setFileInputFiles', { files, backendNodeId })]);
  action.settler.expectFrame();
  return `Gave ${names} to ${named}`;
}

async function chooserOf(action: Action, element: Located): Promise<Chooser> {
  const { tab, call, settler } = action;
  const { document } = element;
  const input = await document.call('fileInputOf', element.id);
  if (input) {
    const { backendNodeId } = await document.nodeOf(input.id);
    return { session: document.session, backendNodeId, multiple: input.multiple };
  }
  await retryUntilActionable(tab, call, () => pressOn(action, element));
  const chooser = await settler.takeChooser();
  if (chooser?.backendNodeId !== undefined) return chooser;
  const cause = `${mention(tab, element)} was clicked, but opened no file input.`;
  throw new DeskhandError('not_actionable', cause, 'Try the selector input[type=file], or browser_drag_files.');
}

export async function dropFiles(action: Action, target: Target, paths: string[]): Promise<string> {
  const { tab, call } = action;
  const { files, names } = await admit(action, paths);
  const { element, point } = await retryUntilActionable(tab, call, async () => {
    const element = await locate(tab, target, call);
    return { element, ...(await aim(action, element, false)) };
  });
  noteTarget(tab, element, call);
  const named = mention(tab, element);
  const { document } = element;
  const send = (type: 'dragEnter' | 'dragOver' | 'drop' | 'dragCancel') =>
    deliver(action, () => [
      tab.session.send('Input.dispatchDragEvent', {
        type,
        ...point,
        data: { items: [], files, dragOperationsMask: COPY },
      }),
    ]);
  await action.begin(element);
  await document.call('watchDrop');
  await send('dragEnter');
  // Many pages put up their drop zone only once something is dragged in. The first move then only enters that.
  await document.call('nextFrame');
  await send('dragOver');
  await send('dragOver');
  const accepted = await document.call('acceptsDrop');
  if (!(await send(accepted ? 'drop' : 'dragCancel'))) return `Dropped ${names} on ${named}`;
  if ((await tryInDocument(document, call, () => document.call('tookDrop'))) === false) {
    throw new DeskhandError('not_actionable', `${named} does not accept dropped files.`, 'Try browser_upload.', {
      sent: 'no',
    });
  }
  action.settler.expectFrame();
  return `Dropped ${names} on ${named}`;
}
