// Which steps can store or send a row. The journal is written before the first of them.
import { sendsInput } from '../steps/step.ts';
import { actionOf, type FlowStep } from './format.ts';

const MOVES = new Set(['navigate', 'back', 'forward', 'scroll', 'launch', 'window']);

/** Putting text into a page's form sends nothing until something submits it. */
export function onlyFillsIn({ op, on, submit }: FlowStep): boolean {
  return on !== 'desktop' && (op === 'fill' || op === 'type') && !submit;
}

export function mayWrite(step: FlowStep): boolean {
  if (step.writes !== undefined) return step.writes;
  if (step.expect?.requests?.length) return true;
  return sendsInput(actionOf(step)) && !MOVES.has(step.op) && !onlyFillsIn(step) && !step.hover;
}
