import type { Deadline } from '../../../core/deadline.ts';
import type { ChangeWatcher } from '../accessibility.ts';
import { DAEMON, type DBusClient } from './dbus.ts';

const REGISTRY = {
  destination: 'org.a11y.atspi.Registry',
  path: '/org/a11y/atspi/registry',
  interface: 'org.a11y.atspi.Registry',
};
const EVENTS = [
  'object:state-changed',
  'object:children-changed',
  'object:property-change',
  'object:text-changed',
  'object:selection-changed',
  'object:active-descendant-changed',
  'object:visible-data-changed',
  'object:model-changed',
  'window:',
];

/**
 * Watches the programs with these bus names, over a connection that it takes over. Programs send events only while
 * a client that asked for them is connected, so closing it gives them their speed back.
 */
export async function watchEvents(bus: DBusClient, owners: string[]): Promise<ChangeWatcher> {
  let change = Promise.withResolvers<true>();
  bus.onSignal(() => change.resolve(true));
  const register = async (owner: string, event: string) =>
    // Older registries take only the event, and then every program sends it.
    (await bus.call({ ...REGISTRY, member: 'RegisterEvent', signature: 'sass', body: [event, [], owner] })) ??
    bus.call({ ...REGISTRY, member: 'RegisterEvent', signature: 's', body: [event] });
  try {
    for (const owner of owners) {
      await Promise.all([
        bus.call({ ...DAEMON, member: 'AddMatch', signature: 's', body: [`type='signal',sender='${owner}'`] }),
        ...EVENTS.map((event) => register(owner, event)),
      ]);
    }
  } catch (error) {
    bus.close();
    throw error;
  }
  return {
    async changed(ms: number, deadline: Deadline) {
      if (!(await deadline.atMost(ms, change.promise))) return false;
      change = Promise.withResolvers();
      return true;
    },
    [Symbol.dispose]: () => bus.close(),
  };
}
