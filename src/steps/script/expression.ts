import { Script } from 'node:vm';

/** `source` as an expression, if it is one. It is only parsed here, never run. */
export function asExpression(source: string): string | undefined {
  const expression = `(${source.trimEnd().replace(/;+$/, '')}\n)`;
  try {
    new Script(`async () => [${expression.slice(1, -1)}]; async () => ${expression}`);
    return expression;
  } catch {
    return undefined;
  }
}
