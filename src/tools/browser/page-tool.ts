import { z } from 'zod';
import type { App } from '../../app/app.ts';
import type { PagePlan } from '../../browser/actions/intent.ts';
import type { Browsers } from '../../browser/browsers.ts';
import type { Where } from '../../browser/tabs/choose.ts';
import type { Tab } from '../../browser/tabs/tab.ts';
import type { Answer, Call, Intent } from '../../core/call.ts';
import { parseRef } from '../../elements/refs.ts';
import { batchIntent } from '../../policy/approval.ts';
import { assertSiteGranted, sitePlace } from '../../policy/grants.ts';
import { type ArgsOf, defineTool, type Tool, type Write } from '../definition.ts';

export const profileParam = { profile: z.string().optional() };
export const discardParam = z.boolean().optional();
export const tabParams = { target_id: z.string().optional(), ...profileParam };

type PageArgs<Shape extends z.ZodRawShape> = ArgsOf<Shape> & Pick<Where, 'target_id' | 'profile'>;

interface PageWrite<Args> extends Omit<Write<Args>, 'intent'> {
  /** What is about to be done, without the site: `click the button "Pay"`. There may be no tab yet. */
  action(args: Args, tab: Tab | undefined, call: Call): string | PagePlan | Promise<string | PagePlan>;
  /** The address that the call opens, if any. It then need not be allowed on the site that the tab is on. */
  url?(args: Args): string | undefined;
}

export interface PageDefinition<Shape extends z.ZodRawShape>
  extends Pick<Where, 'opensTab' | 'duringDialog' | 'waits'> {
  name: string;
  description: string;
  params: Shape;
  writes: false | PageWrite<PageArgs<Shape>>;
  budget?: number;
  /** The arguments that may be refs, which imply their tab. By default, `ref` and `selector`. */
  refs?(args: PageArgs<Shape>): (string | undefined)[];
  run(args: PageArgs<Shape>, tab: Tab, call: Call, app: App): Promise<Answer>;
}

export async function browsersOf(app: App): Promise<Browsers> {
  return app.use((await import('../../browser/browsers.ts')).Browsers);
}

/** An action on the site of `address`, in a profile. */
export async function siteIntent(action: string, address: string | undefined, profile: string): Promise<Intent> {
  const { parseAddress } = await import('../../policy/addresses.ts');
  const url = address === undefined || URL.parse(address)?.host ? address : parseAddress(address).href;
  return batchIntent([{ action, place: sitePlace(profile, url) }], { ordered: false });
}

function oneAction(action: string, url: string | undefined): PagePlan {
  return { steps: [{ action, url }], ordered: false };
}

/** A tool that works on one tab: it takes `target_id` and `profile`, and runs in that tab's turn. */
export function pageTool<Shape extends z.ZodRawShape>(definition: PageDefinition<Shape>): Tool {
  type Args = PageArgs<Shape>;
  const { name, description, params, budget, writes, opensTab, duringDialog, waits } = definition;

  function whereOf(args: Args): Where {
    const { ref, selector } = args as { ref?: string; selector?: string };
    const refs = (definition.refs?.(args) ?? [ref, selector]).flatMap((text) => parseRef(text ?? '') ?? []);
    return { profile: args.profile, target_id: args.target_id, refs, opensTab, duringDialog, waits };
  }

  async function intent(write: PageWrite<Args>, args: Args, app: App, call: Call): Promise<Intent> {
    const browsers = await browsersOf(app);
    const where = whereOf(args);
    const tab = browsers.peek(where);
    const action = tab?.ready
      ? await browsers.withTab(where, call, async (chosen, inner) => write.action(args, chosen, inner))
      : await write.action(args, undefined, call);
    const { steps, ordered } = typeof action === 'string' ? oneAction(action, write.url?.(args)) : action;
    const profile = browsers.profileOf(where);
    const planned = steps.map((step) => ({ ...step, place: sitePlace(profile, step.url ?? tab?.url) }));
    const whole = batchIntent(planned, { ordered });
    // A script may never open the other sites that it names, so "always" for the tab's own is enough to start it.
    return ordered ? whole : { ...whole, scope: batchIntent(planned.slice(0, 1)).scope };
  }

  return defineTool<z.ZodRawShape>({
    name,
    description,
    params: { ...params, ...tabParams },
    budget,
    writes: writes && {
      ...(writes as PageWrite<ArgsOf<z.ZodRawShape>>),
      intent: (args, app, call) => intent(writes, args as Args, app, call),
    },
    async run(args, app, call) {
      const browsers = await browsersOf(app);
      return browsers.withTab(whereOf(args as Args), call, async (tab, inner) => {
        // An earlier call in the queue may have taken the tab to another site.
        if (writes && writes.url?.(args as Args) === undefined) assertSiteGranted(inner, tab.profile, tab.url);
        try {
          return await definition.run(args as Args, tab, inner, app);
        } finally {
          call.recordPage(tab.url);
        }
      });
    },
  });
}
