const unicodeEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text from a page or program as a JSON string on one line, so that it can forge no line, ref or message. */
export function quote(text: string): string {
  return JSON.stringify(text.toWellFormed()).replace(
    /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g,
    unicodeEscape,
  );
}

/** JSON with the same meaning, without the characters that JSON allows in a string and line readers break at. */
export function escapeLineBreaks(json: string): string {
  return json.replace(/[\u0085\u2028\u2029]/g, unicodeEscape);
}

/** At most `max` UTF-16 units of `text`, with … where it was cut, and never half a character. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** An address without the name and password that it may carry. */
export function withoutCredentials(url: string): string {
  return url.replace(/^([a-z]+:\/\/)[^/?#]*@/i, '$1');
}

export function quoteUrl(url: string): string {
  return quote(clip(withoutCredentials(url), 200));
}
