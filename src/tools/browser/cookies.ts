import { z } from 'zod';
import { LIMITS } from '../../core/limits.ts';
import { quote } from '../../core/text.ts';
import { defineTool, literalText, type Tool } from '../definition.ts';
import { browsersOf, profileParam, siteIntent, tabParams } from './page-tool.ts';

const get = defineTool({
  name: 'browser_cookies_get',
  description: 'List cookies, all or those sent to url; values are masked unless reveal.',
  params: { url: z.string().optional(), reveal: z.boolean().optional(), ...tabParams },
  budget: LIMITS.answerChars,
  writes: {
    onlyWith: 'reveal',
    destructive: false,
    async intent(args, app) {
      const action = `read the values of ${args.url ? `the cookies for ${quote(args.url)}` : 'all cookies'}`;
      return siteIntent(`${action}, logins included`, undefined, (await browsersOf(app)).profileOf(args));
    },
  },
  async run(args, app, call) {
    const { parseAddress } = await import('../../policy/addresses.ts');
    const { matchesUrl, getCookies } = await import('../../browser/cookies/jar.ts');
    const url = args.url === undefined ? undefined : parseAddress(args.url);
    const cookies = await (await browsersOf(app)).withBrowser(args, call, getCookies);
    const wanted = cookies.filter((cookie) => !url || matchesUrl(cookie, url));
    wanted.sort((a, b) => a.domain.localeCompare(b.domain) || a.name.localeCompare(b.name));
    return { json: args.reveal ? wanted : wanted.map((cookie) => ({ ...cookie, value: '***' })) };
  },
});

const set = defineTool({
  name: 'browser_cookies_set',
  description: "Set a cookie, by default for the open page's host.",
  params: {
    name: z.string(),
    value: literalText(),
    domain: z.string().optional(),
    path: z.string().optional(),
    ...tabParams,
  },
  writes: {
    destructive: true,
    async intent(args, app) {
      const browsers = await browsersOf(app);
      const site = args.domain?.replace(/^\*?\./, '') ?? browsers.peek(args)?.url;
      return siteIntent(`set the cookie ${quote(args.name)}`, site, browsers.profileOf(args));
    },
  },
  async run(args, app, call) {
    const { setCookie } = await import('../../browser/cookies/set.ts');
    const browsers = await browsersOf(app);
    const { name, domain, path } = await browsers.withBrowser(args, call, (browser) =>
      setCookie(browser, args, browsers.peek(args)?.url),
    );
    call.recordTarget(`cookie ${name} for ${domain}`);
    return { text: `Set the cookie ${quote(name)} for ${domain}, path ${quote(path)}.` };
  },
});

const importCookies = defineTool({
  name: 'browser_import_cookies',
  description: "Import cookies from a file, or an allowed domain's from the user's own browser.",
  params: { domain: z.string().optional(), file: z.string().optional(), ...profileParam },
  writes: {
    destructive: true,
    async intent({ domain, file, profile }, app) {
      const which = domain ? `the cookies for ${quote(domain)}` : 'all cookies';
      const from = file ? `the file ${quote(file)}` : 'your own browser';
      return siteIntent(`import ${which} from ${from}`, undefined, (await browsersOf(app)).profileOf({ profile }));
    },
  },
  async run(args, app, call) {
    const { applyImport, readImport } = await import('../../browser/cookies/import.ts');
    const browsers = await browsersOf(app);
    // Read the source inside the profile's queue too, so that a navigation queued next already has the cookies.
    return browsers.withBrowser(args, call, async (browser) => {
      const cookieImport = await readImport(args, app, call);
      call.recordTarget([args.domain, cookieImport.source].filter(Boolean).join(' from '));
      return { json: await applyImport(browser, cookieImport, call.notices) };
    });
  },
});

export const cookieTools: Tool[] = [get, set, importCookies];
