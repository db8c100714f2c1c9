import { z } from 'zod';
import type { Picture } from '../../core/call.ts';

interface Reply {
  text: string;
  /** Set, if only to the empty string, when the model or a filter declined. */
  refusal?: string;
  /** The reply stopped at the token limit. */
  cutOff: boolean;
}

/** One provider's request and response format. */
export interface Format {
  name: string;
  home: string;
  /** What follows the API's version in the address. */
  path: string;
  headers(key: string | undefined, url: URL): Record<string, string>;
  content(prompt: string, picture: Picture): unknown[];
  /** Undefined for a body of another shape. */
  read(body: unknown): Reply | undefined;
}

const blocks = z.array(z.object({ type: z.string(), text: z.string().optional() }));
const textIn = (content: z.infer<typeof blocks>) =>
  content.map((block) => (block.type === 'text' ? block.text : '')).join('');

const completion = z.object({
  choices: z.array(
    z.object({
      finish_reason: z.string().nullish(),
      message: z.object({ content: z.string().or(blocks).nullish(), refusal: z.string().nullish() }).optional(),
    }),
  ),
});

export const OPENAI: Format = {
  name: 'OpenAI',
  home: 'https://api.openai.com',
  path: '/chat/completions',
  headers: (key) => ({ ...(key && { authorization: `Bearer ${key}` }) }),
  content: (prompt, picture) => [
    { type: 'text', text: prompt },
    { type: 'image_url', image_url: { url: `data:${picture.mimeType};base64,${picture.data.toString('base64')}` } },
  ],
  read(body) {
    const choices = completion.safeParse(body).data?.choices;
    if (!choices) return undefined;
    const { message, finish_reason: reason } = choices[0] ?? {};
    const content = message?.content ?? '';
    return {
      text: typeof content === 'string' ? content : textIn(content),
      refusal: message?.refusal || (reason === 'content_filter' ? '' : undefined),
      cutOff: reason === 'length',
    };
  },
};

const message = z.object({ content: blocks, stop_reason: z.string().nullish() });

export const ANTHROPIC: Format = {
  name: 'Anthropic',
  home: 'https://api.anthropic.com',
  path: '/messages',
  headers: (key, url) => ({
    // Anthropic asks for its latest version. Gateways, compatible servers and Bedrock's older models know only the earlier.
    'anthropic-version': url.hostname === 'api.anthropic.com' ? '2026-10-21' : '2023-06-01',
    ...(key && { 'x-api-key': key }),
  }),
  content: (prompt, picture) => [
    { type: 'image', source: { type: 'base64', media_type: picture.mimeType, data: picture.data.toString('base64') } },
    { type: 'text', text: prompt },
  ],
  read(body) {
    const { data } = message.safeParse(body);
    if (!data) return undefined;
    const text = textIn(data.content);
    return {
      text,
      refusal: data.stop_reason === 'refusal' ? text : undefined,
      cutOff: data.stop_reason === 'max_tokens',
    };
  },
};
