import { DeskhandError } from '../../core/error.ts';
import type { Settings } from '../../core/settings/settings.ts';
import { ANTHROPIC, type Format, OPENAI } from './formats.ts';

export interface Endpoint {
  format: Format;
  url: URL;
  /** The address without its query, which may hold a key. */
  shown: string;
  key: string | undefined;
  model: string;
  maxTokens: number;
  limitField: 'max_tokens' | 'max_completion_tokens';
}

const HOW_TO_SET =
  'The person sets DESKHAND_VISION_API_KEY and DESKHAND_VISION_MODEL in the entry of this server, and ' +
  'DESKHAND_VISION_BASE_URL for an endpoint other than those of OpenAI and Anthropic. ' +
  'desktop_snapshot and desktop_perceive read the screen without any.';

/** The endpoint that the settings describe. A self-hosted server may need no key. */
export function visionEndpoint(settings: Settings): Endpoint {
  const { visionApiKey: key, visionModel: model, visionBaseUrl: base, visionMaxTokens: maxTokens } = settings;
  const missing = [!key && !base && 'DESKHAND_VISION_API_KEY', !model && 'DESKHAND_VISION_MODEL'].filter(Boolean);
  if (!model || missing.length > 0) {
    throw new DeskhandError('unavailable', `Vision is not set up: it lacks ${missing.join(' and ')}.`, HOW_TO_SET);
  }
  const given = base === undefined ? undefined : readBase(base);
  const anthropic = given
    ? /(^|\.)anthropic\.com$/.test(given.hostname) || /\/anthropic\b|\/messages\/*$/.test(given.pathname)
    : key?.startsWith('sk-ant-') || /^claude/i.test(model);
  const format = { openai: OPENAI, anthropic: ANTHROPIC, auto: anthropic ? ANTHROPIC : OPENAI }[
    settings.visionProvider
  ];
  const url = withFullPath(given ?? new URL(format.home), format);
  // OpenAI's newer models refuse max_tokens, and many other servers know nothing else.
  const ofOpenAi = /(^|\.)openai(\.azure)?\.com$/.test(url.hostname) || /^(gpt-\d|o\d|chatgpt)/i.test(model);
  const limitField = format === OPENAI && ofOpenAi ? 'max_completion_tokens' : 'max_tokens';
  return { format, url, shown: url.origin + url.pathname, key, model, maxTokens, limitField };
}

function readBase(base: string): URL {
  const url = URL.parse(base);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  const cause = 'DESKHAND_VISION_BASE_URL must be an http:// or https:// address with no user name or password.';
  throw new DeskhandError('bad_argument', cause);
}

/** Accepts a bare host, the base URL that the provider's SDK takes, or the full URL. */
function withFullPath(url: URL, format: Format): URL {
  const path = url.pathname.replace(/\/+$/, '');
  const versioned = format === OPENAI ? path !== '' : /\/v\d+$/.test(path);
  url.pathname = path.endsWith(format.path) ? path : `${path}${versioned ? '' : '/v1'}${format.path}`;
  return url;
}
