import { z } from 'zod';
import { DeskhandError } from '../core/error.ts';
import type { Settings } from '../core/settings/settings.ts';
import { GROUPS } from '../core/settings/table.ts';
import { clip, quote } from '../core/text.ts';
import { addedParams, type Tool } from '../tools/definition.ts';
import { LAST_TOOLS, TOOL_GROUPS } from '../tools/groups.ts';

/** The part of JSON Schema that every model provider accepts. */
export interface FlatSchema {
  type: string;
  description?: string;
  enum?: unknown[];
  items?: FlatSchema;
  properties?: Record<string, FlatSchema>;
  required?: string[];
}

export interface Listing {
  name: string;
  description: string;
  inputSchema: FlatSchema & { type: 'object' };
  annotations: { readOnlyHint: boolean; destructiveHint?: boolean };
}

type Offer = Pick<Settings, 'tools' | 'readOnly'>;

/** The tools that these settings offer, each with the parameters that it then takes. */
export class Catalog {
  readonly #offer: Offer;

  constructor(offer: Offer) {
    this.#offer = offer;
  }

  get tools(): Tool[] {
    return GROUPS.filter((group) => this.#offer.tools.has(group))
      .flatMap((group) => TOOL_GROUPS[group])
      .sort((a, b) => LAST_TOOLS.indexOf(a.name) - LAST_TOOLS.indexOf(b.name))
      .filter((tool) => !this.#offer.readOnly || !tool.writes || tool.writes.onlyWith !== undefined);
  }

  /** Finds a tool of a group that is on. Whether it may write is for the gate to say. */
  find(name: string): Tool {
    for (const group of GROUPS) {
      const tool = TOOL_GROUPS[group].find((each) => each.name === name);
      if (tool && this.#offer.tools.has(group)) return tool;
      if (tool) {
        const remedy = `The person can start Deskhand with --tools ${[...this.#offer.tools, group].join()}.`;
        throw new DeskhandError('not_found', `${name} is in the ${group} group, which is off.`, remedy);
      }
    }
    throw this.unknownError(name);
  }

  /** Whether any group has the tool, be it on or off. */
  knows(name: string): boolean {
    return GROUPS.some((group) => TOOL_GROUPS[group].some((tool) => tool.name === name));
  }

  unknownError(name: string): DeskhandError {
    const names = this.tools.map((tool) => tool.name).join(', ');
    return new DeskhandError('not_found', `Unknown tool ${quote(clip(name, 80))}.`, `The tools are: ${names}.`);
  }

  params(tool: Tool): z.ZodRawShape {
    const { profile, ...rest } = { ...tool.params, ...addedParams(tool) };
    return profile && this.#offer.tools.has('profiles') ? { ...rest, profile } : rest;
  }

  list(): Listing[] {
    return this.tools.map((tool) => {
      const writes = this.#offer.readOnly ? false : tool.writes;
      const hidden = tool.writes && !writes ? [tool.writes.onlyWith, 'overwrite', 'confirm'] : [];
      const params = Object.entries(this.params(tool)).filter(([name]) => !hidden.includes(name));
      return {
        name: tool.name,
        description: tool.description,
        inputSchema: { ...flatSchema(z.object(Object.fromEntries(params))), type: 'object' },
        annotations: writes
          ? { readOnlyHint: false, destructiveHint: writes.destructive || !!writes.file }
          : { readOnlyHint: true },
      };
    });
  }
}

/** Bounds are left out: they cost tokens in every conversation, and the error names them when one is passed. */
function flatSchema(schema: z.core.$ZodType): FlatSchema {
  const description = z.globalRegistry.get(schema)?.description;
  const described = description === undefined ? {} : { description };
  if (schema instanceof z.ZodOptional) return { ...flatSchema(schema.unwrap()), ...described };
  if (schema instanceof z.ZodEnum) return { type: 'string', enum: schema.options, ...described };
  if (schema instanceof z.ZodArray) return { type: 'array', items: flatSchema(schema.element), ...described };
  if (schema instanceof z.ZodObject) {
    const fields = Object.entries<z.core.$ZodType>(schema.shape);
    const required = fields.filter(([, field]) => !(field instanceof z.ZodOptional)).map(([name]) => name);
    const properties = Object.fromEntries(fields.map(([name, field]) => [name, flatSchema(field)]));
    return { type: 'object', properties, ...(required.length > 0 && { required }), ...described };
  }
  if (schema instanceof z.ZodNumber)
    return { type: schema.format?.includes('int') ? 'integer' : 'number', ...described };
  const { type } = schema._zod.def;
  if (type === 'string' || type === 'boolean') return { type, ...described };
  throw new Error(`A parameter of type ${type} has no flat schema.`);
}
