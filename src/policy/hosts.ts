import { domainToASCII } from 'node:url';

/** The host in a pattern as people write it: `Example.com`, `*.example.com`, `https://example.com:8443/`. */
export function hostOf(pattern: string): string {
  const bare = pattern
    .trim()
    .replace(/^[a-z][a-z\d+.-]*:\/\//i, '')
    .replace(/^\*?\./, '');
  const host = URL.parse(`http://${bare}`)?.hostname ?? URL.parse(`http://[${bare}]`)?.hostname ?? domainToASCII(bare);
  return host.replace(/\.$/, '');
}

/** Whether `host` is one of `patterns`, or a subdomain of one. */
export function hostMatches(host: string, patterns: readonly string[]): boolean {
  const name = hostOf(host);
  return patterns.map(hostOf).some((pattern) => pattern !== '' && (name === pattern || name.endsWith(`.${pattern}`)));
}
