import { DeskhandError } from '../../core/error.ts';

/** Whether a platform can do something at present, and if not, what to tell the agent. */
export type Capability = { supported: true } | { supported: false; reason: string; remedy?: string };

export const SUPPORTED: Capability = { supported: true };

export function requireCapability(capability: Capability): void {
  if (!capability.supported) throw new DeskhandError('unavailable', capability.reason, capability.remedy);
}
