// `within`: narrows matches to those whose row, card, group or dialog holds some text.
import { TextMatcher } from './matching.ts';

/** A page or a window, as far as `within` needs to know it. */
export interface ContainerTree<Node> {
  /** Undefined at the top. A whole page is no container, since it holds every text. */
  parentOf(node: Node): Node | undefined;
  /** Only those that are rendered. */
  childrenOf(node: Node): Iterable<Node>;
  /** Its own text, without its children's. */
  textOf(node: Node): string;
  /** What separates it from the text around it: nothing, a space or a line break. */
  separatorOf(node: Node): string;
  /** The same string for the items of one list, such as a table's rows. Undefined for what cannot be an item. */
  kindOf(node: Node): string | undefined;
  /** Whether it is surely a row, a card or a dialog. Its text then says nothing about a toolbar beside it. */
  isItem(node: Node): boolean;
  /** Whether its text is a command, which says nothing about the item that it is in. */
  isButton(node: Node): boolean;
}

/** The text of a container, line by line and lazily, without the descendants that `skip` accepts. */
export function* linesIn<Node>(
  tree: ContainerTree<Node>,
  container: Node,
  skip: (node: Node) => boolean,
): Generator<string> {
  let line = '';
  function* endLine(): Generator<string> {
    if (line.trim()) yield line.trim();
    line = '';
  }
  function* visit(node: Node): Generator<string> {
    line += tree.textOf(node);
    for (const child of tree.childrenOf(node)) {
      if (skip(child)) {
        yield* endLine();
        continue;
      }
      const separator = tree.separatorOf(child);
      if (separator === '\n') yield* endLine();
      else line += separator;
      yield* visit(child);
      if (separator === '\n') yield* endLine();
      else line += separator;
    }
  }
  yield* visit(container);
  yield* endLine();
}

/**
 * The targets in the smallest containers that hold `text` as whole words. A container in which it is a whole line
 * wins over one in which it is part of a line, so "Ana" means Ana's row and not Ana Maria's.
 */
export function filterWithin<Node>(tree: ContainerTree<Node>, targets: Iterable<Node>, text: string): Set<Node> {
  const matcher = new TextMatcher(text);
  const cache = new Map<Node, Map<string, 'line' | 'words' | 'none'>>();
  const matchIn = (container: Node, skippedKinds: string[]) => {
    const known = cache.get(container) ?? new Map<string, 'line' | 'words' | 'none'>();
    cache.set(container, known);
    const key = skippedKinds.join('\n');
    if (!known.has(key)) {
      const skipsItems = !tree.isItem(container);
      const skip = (node: Node) =>
        (skipsItems && tree.isItem(node)) ||
        (skippedKinds.length > 0 && skippedKinds.includes(tree.kindOf(node) ?? ''));
      const lines = [...linesIn(tree, container, skip)];
      const holds = matcher.wordsIn(lines.join('\n')).length > 0;
      known.set(key, holds ? (lines.some((line) => matcher.isWhole(line)) ? 'line' : 'words') : 'none');
    }
    return known.get(key);
  };

  const kinds = new Map<Node, string | undefined>();
  /** Only what has words of its own is an item: a wrapper around some buttons is not. */
  const itemKindOf = (node: Node, target: Node) => {
    if (!kinds.has(node)) {
      const kind = tree.kindOf(node);
      const isCommand = (each: Node) => each === target || tree.isButton(each);
      kinds.set(node, kind && !linesIn(tree, node, isCommand).next().done ? kind : undefined);
    }
    return kinds.get(node);
  };

  const found = [...targets].flatMap((target) => {
    // Once the target's own row lacks the text, other rows do not count for the table around them.
    const skippedKinds: string[] = [];
    for (let at: Node | undefined = target; at !== undefined; at = tree.parentOf(at)) {
      if (tree.isButton(at)) continue;
      const match = matchIn(at, skippedKinds);
      if (match !== 'none') return [{ target, container: at, isLine: match === 'line' }];
      const kind = itemKindOf(at, target);
      if (kind && !skippedKinds.includes(kind)) skippedKinds.push(kind);
    }
    return [];
  });

  const outer = new Set<Node>();
  for (const { container } of found) {
    for (let at = tree.parentOf(container); at !== undefined && !outer.has(at); at = tree.parentOf(at)) outer.add(at);
  }
  const smallest = found.filter(({ container }) => !outer.has(container));
  const exact = smallest.filter(({ isLine }) => isLine);
  return new Set((exact.length > 0 ? exact : smallest).map(({ target }) => target));
}
