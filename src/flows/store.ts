// The saved flows: one file each in the home folder.
import { existsSync, readdirSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { App } from '../app/app.ts';
import { replaceFile } from '../core/atomic-write.ts';
import { DeskhandError, messageOf } from '../core/error.ts';
import { homeFolder } from '../core/settings/home.ts';
import { clip, quote } from '../core/text.ts';
import { type Flow, parseFlow, serialiseFlow } from './format.ts';

const EXTENSION = '.json';
const NAME = /^[\p{L}\p{N}][\p{L}\p{N} _-]{0,63}$/u;
/** Windows opens a device for these, whatever their extension. */
const DEVICE_NAME = /^(con|prn|aux|nul|com\d|lpt\d)$/;

/** Case does not tell flows apart, as it does not tell files apart on most systems. */
export function flowName(given: string): string {
  const name = given.trim().normalize().toLowerCase();
  if (NAME.test(name) && !DEVICE_NAME.test(name)) return name;
  const cause = `${quote(clip(given, 80))} cannot be a flow's name.`;
  throw new DeskhandError('bad_argument', cause, 'Use up to 64 letters, digits, spaces, - and _.');
}

function flowPath({ settings }: App, name: string): string {
  return join(homeFolder(settings, 'flows'), flowName(name) + EXTENSION);
}

function savedPath(app: App, name: string): string {
  const path = flowPath(app, name);
  if (existsSync(path)) return path;
  throw new DeskhandError('not_found', `There is no flow ${quote(name)}.`, 'flow_list shows the saved ones.');
}

/** A saved flow, or the file at a path that ends in `.json`. */
export async function loadFlow(app: App, nameOrPath: string): Promise<Flow & { path: string }> {
  const isPath = nameOrPath.trim().toLowerCase().endsWith(EXTENSION);
  const path = isPath ? await app.files.readable(nameOrPath) : savedPath(app, nameOrPath);
  const name = basename(path, EXTENSION).normalize().toLowerCase();
  return { ...parseFlow(name, new TextDecoder().decode(await readFile(path))), path };
}

export async function storeFlow(app: App, flow: Flow, overwrite: boolean): Promise<string> {
  const path = flowPath(app, flow.name);
  if (!overwrite && existsSync(path))
    throw new DeskhandError('refused', `The flow ${quote(flow.name)} exists.`, 'Pass overwrite:true to replace it.');
  const source = serialiseFlow(flow);
  // What cannot be read back is never written.
  parseFlow(flow.name, source);
  await replaceFile(path, source);
  return path;
}

export async function deleteFlow(app: App, name: string): Promise<void> {
  await rm(savedPath(app, name));
}

/** One that cannot be read is listed with the reason. */
export function listFlows(app: App) {
  const files = readdirSync(homeFolder(app.settings, 'flows')).filter((file) => file.endsWith(EXTENSION));
  const entries = files.toSorted().map(async (file) => {
    const name = basename(file, EXTENSION);
    try {
      const { description, inputs, secret_inputs, steps } = await loadFlow(app, name);
      return { name, description, inputs: [...inputs, ...secret_inputs], steps: steps.length };
    } catch (error) {
      return { name, error: messageOf(error) };
    }
  });
  return Promise.all(entries);
}
