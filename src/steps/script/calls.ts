// Turns a script's call of `h.OP(…)` into the step that it means.
import { readArguments } from '../../core/arguments.ts';
import { parseRef } from '../../elements/refs.ts';
import { type Op, type Step, type StepLanguage, stepSchema } from '../step.ts';

type Params = Record<string, unknown>;
/** Reads one argument. An object is never passed to it: that holds the step's own parameters. */
type Argument = (value: unknown, language: StepLanguage) => Params;

/** No one writes a selector with a capital first and no sign of CSS, so that is what the element says. */
const PROSE = /^(?:\p{Lu}\p{Ll}|\p{Lo})[^#.[>:=]*$/u;

const TAGS = new Set(
  `a abbr address article aside audio b blockquote body button canvas caption circle code dd details dialog div dl dt em embed
  fieldset figure footer form g h1 h2 h3 h4 h5 h6 header html i iframe img input label legend li main mark menu meter nav object ol
  option output p path pre progress rect section select small span strong summary svg table tbody td text textarea tfoot th thead time
  tr ul video`.split(/\s+/),
);
const FIELD_TAG = /(^| )(input|textarea|select|div)$/;

/** Bare words are CSS only if each is a tag's name, and for a field the last is a field's. A custom tag has a hyphen. */
function isProse(given: string, isField: boolean): boolean {
  if (PROSE.test(given)) return true;
  if (!/^[\p{L}\p{N} '’]+$/u.test(given)) return false;
  const lower = given.trim().toLowerCase();
  return !lower.split(/ +/).every((word) => TAGS.has(word)) || (isField && !FIELD_TAG.test(lower));
}

const named =
  (param: string): Argument =>
  (value) => ({ [param]: value });

const target =
  (prose: 'text' | 'label'): Argument =>
  (value, { selectors }) => {
    const given = String(value);
    if (given.startsWith('@') && parseRef(given) !== undefined) return { ref: given };
    return selectors && !isProse(given, prose === 'label') ? { selector: given } : { [prose]: given };
  };

const isNumber = (value: unknown) => typeof value === 'number' || /^\d+$/.test(String(value));

/** The arguments of each function, in order. */
const SIGNATURES: Partial<Record<Op, Argument[]>> = {
  click: [target('text')],
  fill: [target('label'), named('text')],
  type: [(value) => (Array.isArray(value) ? { values: value } : { text: value })],
  press: [named('key')],
  launch: [named('app'), named('path')],
  menu: [named('text')],
  window: [named('window'), named('action')],
  scroll: [
    (value) =>
      typeof value === 'number'
        ? { direction: value < 0 ? 'up' : 'down', amount: Math.abs(value) }
        : { direction: value },
    named('amount'),
  ],
  drag: [named('from'), named('to')],
  wait: [(value, language) => (isNumber(value) ? { ms: value } : target('text')(value, language)), named('ms')],
  snapshot: [named('find')],
  // A number was once a limit on the length. A script now reads the whole.
  extract: [(value, language) => (typeof value === 'number' ? {} : target('text')(value, language))],
  navigate: [named('url')],
  upload: [target('text'), named('file_paths')],
  dialog: [named('action'), named('prompt_text')],
  evaluate: [named('script')],
};

const isParams = (value: unknown): value is Params => typeof value === 'object' && !Array.isArray(value);

/** Checks the step as one in a list is checked, and throws if it is malformed. */
export function stepFor(op: Op, args: unknown[], language: StepLanguage): Step {
  const parts = args.map((value, at) => {
    if (value === undefined || value === null) return {};
    return isParams(value) ? value : SIGNATURES[op]?.[at]?.(value, language);
  });
  return readArguments(stepSchema(language).shape, Object.assign({}, ...parts, { op })) as unknown as Step;
}
