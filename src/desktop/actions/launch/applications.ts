import { DeskhandError } from '../../../core/error.ts';
import { clip, quote } from '../../../core/text.ts';
import { TextMatcher } from '../../../elements/matching.ts';
import { nearestItems } from '../../../elements/search.ts';
import type { DesktopContext } from '../../context.ts';
import type { Application } from '../../platform/platform.ts';

const MAX_LISTED = 40;

/** The one installed application with that name, or with those words in its name: "Calc" is LibreOffice Calc. */
export async function findApplication({ platform, call }: DesktopContext, wanted: string): Promise<Application> {
  const all = await call.deadline.race(platform.windows.applications());
  const matcher = new TextMatcher(wanted);
  const rules: ((each: Application) => boolean)[] = [
    ({ name }) => matcher.isWhole(name),
    ({ otherNames }) => otherNames.some((name) => matcher.isWhole(name)),
    ({ name }) => matcher.wordsIn(name).length > 0,
  ];
  const matches = rules.map((rule) => all.filter(rule)).find((found) => found.length > 0) ?? [];
  const [first] = matches;
  // A system may list one application twice, and nothing that the agent could say would tell them apart.
  if (first && matches.every(({ name }) => name === first.name)) return first;
  const list = (names: string[]) => [...new Set(names)].slice(0, MAX_LISTED).map(quote).join(', ');
  const name = quote(clip(wanted, 120));
  if (first) throw new DeskhandError('ambiguous', `${name} fits ${list(matches.map((each) => each.name))}.`);
  const items = all.map((each) => ({ text: each.name }));
  const nearest = nearestItems(items, wanted);
  const known = list((nearest.length > 0 ? nearest : items).map(({ text }) => text));
  const hint = `${nearest.length > 0 ? 'Most like it' : 'Among them are'}: ${known}.`;
  throw new DeskhandError('not_found', `No installed application is called ${name}. ${hint}`);
}
