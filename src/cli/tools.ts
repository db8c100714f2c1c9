import { parseArgs } from 'node:util';
import type { Settings } from '../core/settings/settings.ts';
import { GROUPS } from '../core/settings/table.ts';
import { Catalog, type FlatSchema, type Listing } from '../server/catalog.ts';
import { columns } from './terminal.ts';

export const USAGE = `Usage: deskhand tools [TOOL] [--json]

Lists the tools that a client would get with these settings, or describes one tool of any group.
  --json        As MCP's tools/list gives them
  --tools all   The profiles and devtools groups too`;

const ALL_TOOLS = new Catalog({ tools: new Set(GROUPS), readOnly: false });

export function run(words: string[], settings: Settings): void {
  const { values, positionals } = parseArgs({
    args: words,
    options: { json: { type: 'boolean' } },
    allowPositionals: true,
  });
  const named = positionals.map(listingOf);
  const tools = named.length > 0 ? named : new Catalog(settings).list();
  if (values.json) console.log(JSON.stringify(tools, null, 2));
  else if (named.length > 0) console.log(named.map(describe).join('\n\n'));
  else {
    const mark = (tool: Listing) => (tool.annotations.readOnlyHint ? ' ' : 'W');
    console.log(columns(tools.map((tool) => [`${mark(tool)} ${tool.name}`, tool.description])));
    console.log('\nW: can write. For its parameters: deskhand tools TOOL');
  }
}

let listings: Listing[] | undefined;

export function allListings(): Listing[] {
  listings ??= ALL_TOOLS.list();
  return listings;
}

export function listingOf(name: string): Listing {
  const tool = ALL_TOOLS.find(name);
  return allListings().find((listing) => listing.name === tool.name) as Listing;
}

export function describe({ name, description, inputSchema: { properties = {}, required = [] } }: Listing): string {
  const rows = Object.entries(properties).map(([param, schema]): [string, string] => [
    `--${param}`,
    [describeType(schema) + (required.includes(param) ? ', required' : ''), schema.description]
      .filter(Boolean)
      .join('. '),
  ]);
  return [`deskhand call ${name}`, description, columns(rows)].filter(Boolean).join('\n\n');
}

export function describeType({ type, enum: choices, items, properties, required = [] }: FlatSchema): string {
  if (choices) return `one of ${choices.join(', ')}`;
  if (items) return `list of ${describeType(items)}`;
  if (!properties) return type;
  const fields = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
  return `{${fields.join(', ')}}`;
}
