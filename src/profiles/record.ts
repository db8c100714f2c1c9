import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { replaceFile } from '../core/atomic-write.ts';
import { codeOf, DeskhandError, messageOf } from '../core/error.ts';
import { quote } from '../core/text.ts';

export const FORMAT = 1;
const FILE = 'profile.json';

const size = z.object({ width: z.int().positive(), height: z.int().positive() });

const identity = z.object({
  locale: z.string(),
  languages: z.array(z.string()).min(1),
  timezone: z.string(),
  screen: size,
  viewport: size,
  /** Null for a time zone with no location, such as UTC. */
  location: z.object({ latitude: z.number(), longitude: z.number() }).nullable(),
  country: z.string().nullable(),
});

/** Unknown fields are kept, so that one added by a later release survives an edit by this release. */
const record = z.looseObject({
  format: z.literal(FORMAT),
  name: z.string(),
  created: z.string(),
  os: z.string(),
  /** An installed browser's name, or the address of a remote one. */
  engine: z.string(),
  identity,
  proxy: z
    .object({
      protocol: z.enum(['http', 'https', 'socks5']),
      host: z.string(),
      port: z.int(),
      username: z.string().optional(),
      password: z.string().optional(),
      /** The country of the proxy's exit when the proxy was set, if known. */
      country: z.string().optional(),
    })
    .nullable(),
  urls: z.array(z.string()),
  force_dark: z.boolean(),
  debug: z.boolean(),
  meta: z.looseObject({
    group: z.string().nullable(),
    tags: z.array(z.string()),
    note: z.string().nullable(),
    last_launched: z.string().nullable(),
  }),
});

export type Size = z.infer<typeof size>;
export type Identity = z.infer<typeof identity>;
export type ProfileRecord = z.infer<typeof record>;

/** Reads a profile's `profile.json`. Synchronous, because listing a thousand profiles is ten times faster that way. */
export function readRecord(folder: string): ProfileRecord {
  const file = join(folder, FILE);
  const damaged = (reason: string) =>
    new DeskhandError(
      'failed',
      `The profile ${quote(basename(folder))} is damaged: ${quote(file)} ${reason}.`,
      'Repair that file, or delete the profile.',
    );
  let data: { format?: unknown } | null;
  try {
    data = JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (cause) {
    // A syntax error quotes the text, which may hold the proxy's password.
    throw damaged(
      cause instanceof SyntaxError ? 'is not JSON' : `cannot be read (${codeOf(cause) ?? messageOf(cause)})`,
    );
  }
  if (typeof data?.format === 'number' && data.format > FORMAT) {
    const cause = `The profile ${quote(basename(folder))} has format ${data.format}, and this Deskhand reads format ${FORMAT}.`;
    throw new DeskhandError('refused', cause, 'Use the newer Deskhand that wrote it.');
  }
  const parsed = record.safeParse(data);
  if (!parsed.success) throw damaged(`has no valid ${parsed.error.issues[0]?.path.join('.') || 'record'}`);
  return parsed.data;
}

export function writeRecord(folder: string, profile: ProfileRecord): Promise<void> {
  return replaceFile(join(folder, FILE), `${JSON.stringify(profile, null, 2)}\n`);
}

/** Chrome's user-data folder, within a profile's own. */
export function userDataOf(folder: string): string {
  return join(folder, 'browser');
}
