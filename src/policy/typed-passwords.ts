// A password that was typed can be any word or number, and the same characters elsewhere are someone's order number
// or part of a link. So it is masked only where the place or the characters around it show that it is the password.
import { type Hit, isNumber, isPlainWord, replaceHits } from './redactor.ts';
import { unescaped } from './unescape.ts';

export interface TypedPassword {
  value: string;
  /** The name under which a form sends it. */
  name?: string;
  /** The address of the page that it was typed into. */
  page?: string;
}

/** What the unescaped text holds on each side of the value. */
interface Context {
  before: string;
  after: string;
}

const MASK = '***';
/** Each one costs every later answer some time. */
const MAX_KEPT = 500;
/** Anything shorter turns up by chance even on its own page. */
const MIN_BARE_LENGTH = 6;
const MIN_REQUEST_LENGTH = 4;
const CONTEXT_CHARS = 200;
const VALUE_ENDS = /^($|[&#\s"')<;…])/;

const originOf = (page: string | undefined) => URL.parse(page ?? '')?.origin;
const isSamePage = (a: string | undefined, b: string) => a?.split('#')[0] === b.split('#')[0];

export class TypedPasswords {
  readonly #kept = new Map<string, TypedPassword>();

  add(password: TypedPassword): void {
    if (password.value.trim() === '') return;
    this.#kept.set(JSON.stringify(password), password);
    if (this.#kept.size > MAX_KEPT) this.#kept.delete(this.#kept.keys().next().value ?? '');
  }

  /** Masks text that came from `pages`. */
  redact(text: string, pages: readonly string[]): string {
    return this.#replace(text, ({ value, name, page }, context) => {
      if (isInAddress(name, context)) return true;
      if (page === undefined || !pages.some((each) => originOf(each) === originOf(page))) return false;
      if (isInBody(name, context)) return true;
      if (value.length < MIN_BARE_LENGTH || isPlainWord(value)) return false;
      if (!isNumber(value)) return standsAlone(context);
      // A script has read the field.
      return text === value && pages.some((each) => isSamePage(page, each));
    });
  }

  /** Masks the body of a request that `sender` made. Its scripts can send the password under any name. */
  redactRequest(body: string, sender: string): string {
    return this.#replace(
      body,
      ({ value, page }, { before, after }) =>
        value.length >= MIN_REQUEST_LENGTH &&
        isSamePage(page, sender) &&
        /(^|[="\s])$/.test(before) &&
        VALUE_ENDS.test(after) &&
        !after.startsWith('":'),
    );
  }

  #replace(text: string, isPassword: (password: TypedPassword, context: Context) => boolean): string {
    if (this.#kept.size === 0) return text;
    const plain = unescaped(text);
    const hits: Hit[] = [];
    for (const password of this.#kept.values()) {
      const needle = unescaped(password.value).text.trim();
      if (needle === '') continue;
      for (let start = plain.text.indexOf(needle); start >= 0; start = plain.text.indexOf(needle, start + 1)) {
        const end = start + needle.length;
        const before = plain.text.slice(Math.max(0, start - CONTEXT_CHARS), start);
        if (isPassword(password, { before, after: plain.text.slice(end, end + 2) }))
          hits.push({ start: plain.originalIndex(start), end: plain.originalIndex(end), label: MASK });
      }
    }
    return replaceHits(text, hits);
  }
}

/** `?name=value`, in an address or a form's body, or `//user:value@host`. */
function isInAddress(name: string | undefined, { before, after }: Context): boolean {
  if (after.startsWith('@') && /\/\/[^\s/:]*:$/.test(before)) return true;
  if (!name || !before.endsWith(`${name}=`)) return false;
  return /(^|[?&#;"])$/.test(before.slice(0, -name.length - 1)) && VALUE_ENDS.test(after);
}

/** The field of that name in JSON or in a multipart body. */
function isInBody(name: string | undefined, { before, after }: Context): boolean {
  const leads = [`"${name}":"`, `"${name}": "`, `name="${name}" `];
  return Boolean(name) && leads.some((lead) => before.endsWith(lead)) && VALUE_ENDS.test(after);
}

/** Not a part of a longer word, a path, a file's name or an address. */
function standsAlone({ before, after }: Context): boolean {
  return !/([\p{L}\p{N}/]|[\p{L}\p{N}][-_.@])$/u.test(before.slice(-3)) && !/^[-_.@/]?[\p{L}\p{N}]/u.test(after);
}
