/** A recursive function, written as a generator that yields its recursive calls. */
export type Descent = Generator<Descent, void, void>;

/** Runs it on a stack of its own, since a page can be nested deeper than the call stack reaches. */
export function descend(start: Descent): void {
  const stack = [start];
  for (let top = stack.at(-1); top; top = stack[stack.length - 1]) {
    const step = top.next();
    if (step.done) stack.pop();
    else stack.push(step.value);
  }
}
