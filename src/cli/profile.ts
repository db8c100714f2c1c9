import { text } from 'node:stream/consumers';
import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { quote } from '../core/text.ts';
import { checkUp } from '../profiles/checkup/checkup.ts';
import { type Changes, type CreateOptions, changeProfile, draftProfile } from '../profiles/edit.ts';
import { findInstalledProfile, importProfile } from '../profiles/import.ts';
import { describeProfile, listProfiles } from '../profiles/listing.ts';
import { openWindow } from '../profiles/window.ts';
import { runSubcommand, subcommand, table } from './subcommands.ts';

export const USAGE = `Usage: deskhand profile COMMAND

  list [--group G] [--tag T] [--json]
  show NAME                     Everything about it but its credentials, as JSON
  create NAME [SETTINGS] [IDENTITY]
  import NAME [--from PROFILE] [SETTINGS] [IDENTITY]
                                Copy one of your own browser's profiles: its name, its folder, or a path
  set NAME [SETTINGS]
  open [NAME] [URL…]            A normal window, to log in by hand. Without NAME, the default profile
  checkup NAME [--live]
  debug NAME on|off             Whether other programs may attach to it while it runs
  delete NAME                   To the trash; see deskhand trash

SETTINGS  --proxy PROXY|none|-  --group G  --tag T…  --note TEXT  --force-dark|--no-force-dark
          "--proxy -" reads it from standard input, which keeps its password out of your history
IDENTITY  --engine BROWSER|ws://…  --locale de-DE  --timezone Europe/Berlin  --viewport 1280x720  --url URL…`;

const word = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;
const words = { type: 'string', multiple: true } as const;
const SETTINGS = { proxy: word, group: word, tag: words, note: word, 'force-dark': flag, 'no-force-dark': flag };
const IDENTITY = { engine: word, locale: word, timezone: word, viewport: word, url: words };

interface ProfileFlags extends Pick<CreateOptions, 'proxy' | 'group' | 'note' | 'engine' | 'locale' | 'timezone'> {
  tag?: string[];
  url?: string[];
  viewport?: string;
  'force-dark'?: boolean;
  'no-force-dark'?: boolean;
}

const COMMANDS = {
  list: subcommand({
    options: { group: word, tag: word, json: flag },
    argumentCount: [0, 0],
    async run({ values }, { store }) {
      const listed = listProfiles(store, values);
      if (values.json) return JSON.stringify(listed, null, 2);
      if (listed.length === 0) return 'No profiles. Make one with: deskhand profile create NAME';
      const rows = listed.map(({ name, status, engine, proxy, meta, error }) =>
        [name, status, engine, proxy, meta.group, error ?? meta.tags.join()].map((cell) => cell || '-'),
      );
      return table(['NAME', 'STATUS', 'ENGINE', 'PROXY', 'GROUP', 'TAGS'], rows);
    },
  }),
  show: subcommand({
    options: {},
    argumentCount: [1, 1],
    run: async ({ words: [name = ''] }, { store }) => JSON.stringify(describeProfile(store.read(name), store), null, 2),
  }),
  create: subcommand({
    options: { ...SETTINGS, ...IDENTITY },
    argumentCount: [1, 1],
    async run({ words: [name = ''], values }, { store }, call) {
      const profile = await draftProfile(await createOptionsFrom(name, values), store, call);
      await store.add(profile, call.deadline);
      return `Created ${quote(profile.name)}: ${profile.identity.locale}, ${profile.identity.timezone}.`;
    },
  }),
  import: subcommand({
    options: { ...SETTINGS, ...IDENTITY, from: word },
    argumentCount: [1, 2],
    async run({ words: [name = '', from], values }, profiles, call) {
      const installed = findInstalledProfile(values.from ?? from);
      const { source, imported } = await importProfile(
        installed,
        await createOptionsFrom(name, values),
        profiles,
        call,
      );
      return `Created ${quote(name)} from a copy of ${source}, with ${imported} cookies.`;
    },
  }),
  set: subcommand({
    options: SETTINGS,
    argumentCount: [1, 1],
    async run({ words: [name = ''], values }, { store }, call) {
      return `Changed ${quote((await changeProfile(name, await changesFrom(values), store, call)).name)}.`;
    },
  }),
  open: subcommand({
    options: {},
    argumentCount: [0, 21],
    async run({ words: [name = 'default', ...urls] }, { store }, _call, stop) {
      console.error(
        `Opening ${quote(name)}. When you have logged in, quit the browser from its menu; no agent can use the profile until then.`,
      );
      await openWindow(store, name, urls, stop);
      return 'The browser has closed, and its logins are kept.';
    },
  }),
  checkup: subcommand({
    options: { live: flag },
    argumentCount: [1, 1],
    async run({ words: [name = ''], values }, profiles, call) {
      const { checks, summary } = await checkUp(profiles, name, values.live ?? false, call);
      const rows = checks.map(({ verdict, label, detail }) => [verdict, label, detail]);
      return { text: table(['VERDICT', 'CHECK', 'DETAIL'], rows), failed: summary.fail > 0 };
    },
  }),
  debug: subcommand({
    options: {},
    argumentCount: [2, 2],
    async run({ words: given }, { store }, call) {
      const isState = (each = '') => /^(on|off)$/i.test(each);
      const [name = '', state] = isState(given[1]) ? given : given.toReversed();
      if (!isState(state)) throw new DeskhandError('bad_argument', 'Say on or off: deskhand profile debug NAME on');
      const { debug } = await changeProfile(name, { debug: state?.toLowerCase() === 'on' }, store, call);
      return debug
        ? `Outside debugging is on for ${quote(name)}: while it runs, any program on this machine can use its logins.`
        : `Outside debugging is off for ${quote(name)}.`;
    },
  }),
  delete: subcommand({
    options: {},
    argumentCount: [1, 1],
    async run({ words: [name = ''] }, { trash }, call) {
      return `Moved ${quote((await trash.put(name, call.deadline)).name)} to the trash.`;
    },
  }),
};

export function run(given: string[], settings: Settings): Promise<number> {
  return runSubcommand(COMMANDS, USAGE, given, settings);
}

async function changesFrom({ proxy, group, note, tag, ...given }: ProfileFlags): Promise<Changes> {
  const force_dark = given['no-force-dark'] ? false : given['force-dark'];
  return { proxy: proxy === '-' ? await text(process.stdin) : proxy, group, note, tags: tag, force_dark };
}

async function createOptionsFrom(name: string, given: ProfileFlags): Promise<CreateOptions> {
  const { engine, locale, timezone, url, viewport } = given;
  const [, width, height] = /^\s*(\d+)\s*[x×,]\s*(\d+)\s*$/i.exec(viewport ?? '') ?? [];
  if (viewport !== undefined && width === undefined) {
    throw new DeskhandError('bad_argument', `--viewport: expected WIDTHxHEIGHT, got ${quote(viewport)}.`);
  }
  const size = width === undefined ? undefined : { width: Number(width), height: Number(height) };
  return { ...(await changesFrom(given)), name, engine, locale, timezone, urls: url, viewport: size };
}
