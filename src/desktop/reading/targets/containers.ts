// The rows and groups of a window, for `within`. They are found by position, so recognised text has them too.
import { centerOf, contains, type Rect } from '../../../core/geometry.ts';
import { type ContainerTree, filterWithin } from '../../../elements/containers.ts';
import { groupIntoRows } from '../../../elements/table.ts';
import { area } from '../../../perception/layout/boxes.ts';
import { LISTS } from '../roles.ts';

interface Placed {
  text: string;
  rect: Rect;
  kind?: string;
  window?: { hwnd: number };
}

/** A window, or a dialog, group or table in it. */
export interface Group extends Placed {
  role: string;
}

interface Node {
  text: string;
  kind?: string;
  isItem?: boolean;
  isButton?: boolean;
  parent?: Node;
  children: Node[];
}

const windowTree: ContainerTree<Node> = {
  parentOf: ({ parent }) => parent,
  childrenOf: ({ children }) => children,
  textOf: ({ text }) => text,
  separatorOf: () => '\n',
  kindOf: ({ kind }) => kind,
  isItem: ({ isItem = false }) => isItem,
  isButton: ({ isButton = false }) => isButton,
};

/** Those of `targets` whose smallest container holds `text`. `all` is every text in view, the targets included. */
export function itemsWithin<T extends Placed>(targets: T[], all: T[], groups: Group[], text: string): T[] {
  const smallestFirst = groups
    .toSorted((a, b) => area(a.rect) - area(b.rect))
    .map((group) => ({ ...group, node: { text: group.text, kind: group.role, children: [] } as Node }));
  const groupAround = ({ rect, window }: Placed, from = 0) =>
    smallestFirst.slice(from).find((each) => each.window?.hwnd === window?.hwnd && contains(each.rect, centerOf(rect)))
      ?.node;
  const append = (parent: Node | undefined, child: Node) => {
    child.parent = parent;
    parent?.children.push(child);
    return child;
  };
  for (const [at, group] of smallestFirst.entries()) append(groupAround(group, at + 1), group.node);

  const items = new Map<Node, T>();
  for (const [group, members] of Map.groupBy(all, (item) => groupAround(item))) {
    for (const cells of groupIntoRows(members)) {
      const row = append(group, {
        text: '',
        kind: 'row',
        isItem: cells.length > 1 || LISTS.has(group?.kind ?? ''),
        children: [],
      });
      for (const item of cells)
        items.set(append(row, { text: item.text, isButton: item.kind === 'button', children: [] }), item);
    }
  }
  const wanted = new Set(targets);
  const nodes = [...items].filter(([, item]) => wanted.has(item)).map(([node]) => node);
  return [...filterWithin(windowTree, nodes, text)].flatMap((node) => items.get(node) ?? []);
}
