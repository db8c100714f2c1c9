import { withoutCredentials } from '../../core/text.ts';

const HEADER = /authorization|cookie|token|secret|passw|api[-_]?key|session|[cx]srf|signature|(^|-)auth(-|$)/i;
const FIELD = /passw|passphrase|passcode|pwd|(^|[\W_])(pass|pw|pin|otp|cvc|cvv)($|[\W_])|secret|token|api[-_]?key/i;

export function maskHeaders(headers: Record<string, string>): Record<string, string> {
  const entries = Object.entries(headers).map(([name, value]) => [
    name,
    HEADER.test(name) ? '***' : maskCredentials(value),
  ]);
  return Object.fromEntries(entries);
}

/** Masks the values of fields named like credentials in an address, a form, a multipart body or JSON. */
export function maskCredentials(text: string): string {
  const mask = (hidden: string) => (whole: string, lead: string, name: string) =>
    FIELD.test(name) ? lead + hidden : whole;
  return withoutCredentials(text)
    .replace(/((?:^|[?&#])([\w.%[\]-]{1,80})=)[^&#?\s"'<]+/g, mask('***'))
    .replace(/("([\w.-]{1,80})"\s{0,8}:\s{0,8})"(?:[^"\\]|\\.){1,20000}"/g, mask('"***"'))
    .replace(/(; name="([^"\r\n]{1,80})"\r\n\r\n)[^\r]+/g, mask('***'));
}
