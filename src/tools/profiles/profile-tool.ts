import { z } from 'zod';
import type { App } from '../../app/app.ts';
import type { Call, Intent } from '../../core/call.ts';
import { clip, quote } from '../../core/text.ts';
import type { Profiles } from '../../profiles/profiles.ts';

export const nameParam = { name: z.string() };

export async function profilesOf(app: App): Promise<Profiles> {
  return app.use((await import('../../profiles/profiles.ts')).Profiles);
}

/** Runs `work` after the calls for that profile that came before it. */
export async function inTurn<T>(
  name: string,
  app: App,
  call: Call,
  work: (profiles: Profiles) => Promise<T>,
): Promise<T> {
  const profiles = await profilesOf(app);
  return profiles.inTurn(name, call, () => work(profiles));
}

/** `delete the profile "ana"`, and whatever else the person should know. */
export function profileIntent(verb: string, name: string, rest = ''): Intent {
  return { action: `${verb} the profile ${quote(clip(name, 130))}${rest}` };
}

/** A proxy as the person is shown it, without its credentials. */
export async function shownProxy(given: string): Promise<string> {
  const { parseProxy, proxyOrigin } = await import('../../profiles/proxy/address.ts');
  return proxyOrigin(parseProxy(given));
}

export async function checkEndpoints(named: { proxy?: string; engine?: string }, app: App): Promise<void> {
  await (await import('../../profiles/endpoints.ts')).checkEndpoints(named, app.settings);
}
