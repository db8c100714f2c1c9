export type { Scope } from '../protocol.ts';
export { extendBaseline } from './changes.ts';
