import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { quote } from '../../core/text.ts';
import { defineTool, type Tool } from '../definition.ts';
import { checkEndpoints, inTurn, nameParam, profileIntent, profilesOf, shownProxy } from './profile-tool.ts';

const edit = () => import('../../profiles/edit.ts');
const listing = () => import('../../profiles/listing.ts');

const changeParams = {
  force_dark: z.boolean().optional(),
  proxy: z.string().optional().describe('http, https or socks5 URL, host:port:user:pass, or none'),
  group: z.string().max(200).optional(),
  tags: z.array(z.string().max(200)).max(100).optional(),
  note: z.string().max(10_000).optional(),
};

async function describeProxyChange(proxy: string | undefined): Promise<string> {
  if (proxy === undefined) return '';
  return (await import('../../profiles/proxy/address.ts')).meansNoProxy(proxy)
    ? ', with no proxy'
    : `, with the proxy ${await shownProxy(proxy)}`;
}

export const storeTools: Tool[] = [
  defineTool({
    name: 'profiles_list',
    description: 'List the named browser profiles, all or those of a group or tag.',
    params: { group: z.string().optional(), tag: z.string().optional() },
    writes: false,
    budget: LIMITS.answerChars,
    async run({ group, tag }, app, call) {
      const profiles = await profilesOf(app);
      await profiles.waitForEarlierCalls(call);
      return { json: (await listing()).listProfiles(profiles.store, { group, tag }) };
    },
  }),
  defineTool({
    name: 'profile_create',
    description:
      "Create a browser profile with its own logins. Its language, time zone, screen and location are frozen now; with a proxy they follow the proxy's exit.",
    params: {
      ...nameParam,
      engine: z
        .string()
        .optional()
        .describe("An installed browser (chrome, edge, chromium, brave) or a grid's ws:// address"),
      ...changeParams,
      urls: z.array(z.string()).max(20).optional().describe('Opened at each start'),
      locale: z.string().optional(),
      timezone: z.string().optional(),
      viewport: z.object({ width: z.int(), height: z.int() }).optional(),
    },
    writes: {
      destructive: false,
      async intent({ name, engine, proxy }) {
        const { redactedEngine } = await import('../../profiles/engines.ts');
        const where = engine === undefined ? '' : `, to run in ${quote(redactedEngine(engine.trim()))}`;
        return profileIntent('create', name, where + (await describeProxyChange(proxy)));
      },
    },
    run: (options, app, call) =>
      inTurn(options.name, app, call, async ({ store }) => {
        await checkEndpoints(options, app);
        const profile = await (await edit()).draftProfile(options, store, call);
        await store.add(profile, call.deadline);
        return { json: (await listing()).describeProfile(profile, store) };
      }),
  }),
  defineTool({
    name: 'profile_settings',
    description:
      "Change a profile's proxy (while it is stopped), dark mode, group, tags or note. What is not given stays.",
    params: { ...nameParam, ...changeParams },
    writes: {
      destructive: true,
      intent: async ({ name, proxy }) =>
        profileIntent('change the settings of', name, await describeProxyChange(proxy)),
    },
    run: (changes, app, call) =>
      inTurn(changes.name, app, call, async ({ store }) => {
        await checkEndpoints(changes, app);
        const profile = await (await edit()).changeProfile(changes.name, changes, store, call);
        const json = (await listing()).describeProfile(profile, store);
        if (json.status === 'running' && changes.force_dark !== undefined)
          call.notices.push('force_dark applies from the next start.');
        return { json };
      }),
  }),
  defineTool({
    name: 'profile_delete',
    description: 'Move a stopped profile to the trash, from which profile_restore brings it back.',
    params: nameParam,
    writes: { destructive: true, intent: ({ name }) => profileIntent('move', name, ' to the trash') },
    run: ({ name }, app, call) =>
      inTurn(name, app, call, async ({ trash }) => ({ json: await trash.put(name, call.deadline) })),
  }),
  defineTool({
    name: 'trash_list',
    description: 'List deleted profiles, newest first.',
    params: {},
    writes: false,
    budget: LIMITS.answerChars,
    async run(_, app, call) {
      const profiles = await profilesOf(app);
      await profiles.waitForEarlierCalls(call);
      return { json: profiles.trash.list() };
    },
  }),
  defineTool({
    name: 'profile_restore',
    description:
      'Bring a deleted profile back with its identity, proxy and logins: the newest copy, or the one with id.',
    params: { ...nameParam, id: z.string().optional() },
    writes: { destructive: false, intent: ({ name }) => profileIntent('restore', name, ' from the trash') },
    run: ({ name, id }, app, call) =>
      inTurn(name, app, call, async ({ trash }) => ({
        json: { ...(await trash.restore(name, id, call.deadline)), restored: true },
      })),
  }),
];
