import type { Deadline } from '../../../core/deadline.ts';
import { Queue } from '../../../core/queue.ts';
import { Accessible } from './accessible.ts';
import { DAEMON, Link } from './link.ts';

/** Qt programs join a bus that has just started, and nothing tells whether any will. */
const JOINING_MS = 200;

interface Member {
  processId: number | undefined;
  application?: Promise<Accessible>;
  direct?: Link;
}

/** The accessibility bus, and the programs that have joined it. */
export class Registry {
  readonly #announcedAddress: () => Promise<string | undefined>;
  readonly #members = new Map<string, Member>();
  /** Several windows are read at once, and must share one connection. */
  readonly #queue = new Queue();
  #bus: Link | undefined;

  constructor(announcedAddress: () => Promise<string | undefined>) {
    this.#announcedAddress = announcedAddress;
  }

  /** The roots of that process's trees. No other program is spoken to, so none that hangs can hold this up. */
  async applicationsOf(processId: number, deadline: Deadline): Promise<Accessible[]> {
    const bus = await this.#queue.run(deadline, async () => {
      const bus = this.#bus?.alive ? this.#bus : await this.#connect(deadline);
      if (bus) await this.#update(bus);
      return bus;
    });
    if (!bus) return [];
    const members = [...this.#members].filter(([, member]) => member.processId === processId);
    return Promise.all(
      members.map(([owner, member]) => {
        member.application ??= greet(bus, owner, member).catch((hung) => {
          member.direct?.close();
          member.application = undefined;
          throw hung;
        });
        return member.application;
      }),
    );
  }

  close(): void {
    this.#bus?.close();
    for (const member of this.#members.values()) member.direct?.close();
    this.#members.clear();
  }

  async #connect(deadline: Deadline): Promise<Link | undefined> {
    this.close();
    this.#bus =
      (await Link.toBus(process.env.AT_SPI_BUS_ADDRESS)) ??
      (await Link.toBus(await this.#announcedAddress())) ??
      (await startedBus(deadline));
    return this.#bus;
  }

  async #update(bus: Link): Promise<void> {
    const desktop = new Accessible({ linkTo: () => bus }, 'org.a11y.atspi.Registry');
    const owners = (await desktop.children()).map(({ owner }) => owner);
    for (const [owner, member] of this.#members) {
      if (owners.includes(owner)) continue;
      member.direct?.close();
      this.#members.delete(owner);
    }
    const join = async (owner: string) => {
      const question = { ...DAEMON, member: 'GetConnectionUnixProcessID', signature: 's', body: [owner] };
      this.#members.set(owner, { processId: await bus.call<number>(question) });
    };
    await Promise.all(owners.filter((owner) => !this.#members.has(owner)).map(join));
  }
}

/** Learns how a program is best spoken to. */
async function greet(bus: Link, owner: string, member: Member): Promise<Accessible> {
  // Until whoever asked for its address has left the bus, GTK 3 reports every key there, and types four times slower.
  const visit = await Link.toBus(bus.address);
  const overBus = new Accessible({ linkTo: () => visit ?? bus }, owner);
  const [toolkit, address] = await Promise.all([overBus.toolkit(), overBus.directAddress()]).finally(() =>
    visit?.close(),
  );
  const direct = await Link.open(address);
  const linkTo = (other: string) => (other === owner && direct?.alive ? direct : bus);
  // GTK 3 calls itself "gtk".
  const application = new Accessible({ linkTo, gtk4: toolkit === 'GTK', qt: toolkit === 'Qt' }, owner);
  member.direct = direct;
  // A socket that cannot be reached, as in a sandbox, closes with this first question, and the bus is used.
  await application.role();
  return application;
}

/** Asking the session for the bus starts it, if no program has. */
async function startedBus(deadline: Deadline): Promise<Link | undefined> {
  const session = await Link.toBus(process.env.DBUS_SESSION_BUS_ADDRESS);
  const question = {
    destination: 'org.a11y.Bus',
    path: '/org/a11y/bus',
    interface: 'org.a11y.Bus',
    member: 'GetAddress',
  };
  const address = await session?.call<string>(question).catch(() => undefined);
  session?.close();
  if (address) await deadline.sleep(JOINING_MS);
  return Link.toBus(address);
}
