import type { Deadline } from '../../../core/deadline.ts';
import { Queue } from '../../../core/queue.ts';
import { Accessible } from './accessible.ts';
import { DAEMON, DBusClient } from './dbus.ts';

/** Time for Qt programs to register on a bus that has just started. No signal says whether any will. */
const REGISTRATION_MS = 200;

export interface RegistryOptions {
  /** The bus address that the display server advertises, if it does. */
  busAddress(): Promise<string | undefined>;
  /** Whether programs know where their windows are. If not, they are asked for positions within the window. */
  screenCoordinates: boolean;
}

interface Registration {
  processId: number | undefined;
  application?: Promise<Accessible>;
  direct?: DBusClient;
}

/** The accessibility bus, and the programs that have joined it. */
export class Registry {
  readonly #options: RegistryOptions;
  readonly #registrations = new Map<string, Registration>();
  /** Several windows are read at once, and must share one connection. */
  readonly #queue = new Queue();
  #bus: DBusClient | undefined;

  constructor(options: RegistryOptions) {
    this.#options = options;
  }

  /** The root objects of that process. No other program is called, so one that hangs cannot block this. */
  async applicationsOf(processId: number, deadline: Deadline): Promise<Accessible[]> {
    const bus = await this.#queue.run(deadline, async () => {
      const bus = this.#bus?.alive ? this.#bus : await this.#connect(deadline);
      if (bus) await this.#update(bus);
      return bus;
    });
    if (!bus) return [];
    const registrations = [...this.#registrations].filter(([, registration]) => registration.processId === processId);
    return Promise.all(
      registrations.map(([owner, registration]) => {
        registration.application ??= connectToApplication(bus, owner, registration, this.#options).catch((hung) => {
          registration.direct?.close();
          registration.application = undefined;
          throw hung;
        });
        return registration.application;
      }),
    );
  }

  /** The processes that have joined the bus. */
  async processes(deadline: Deadline): Promise<number[]> {
    await this.applicationsOf(0, deadline);
    return [...new Set([...this.#registrations.values()].flatMap(({ processId }) => processId ?? []))];
  }

  /** A further connection to the bus, which the caller closes. */
  connectAgain(): Promise<DBusClient | undefined> {
    return DBusClient.toBus(this.#bus?.address);
  }

  get connected(): boolean {
    return this.#bus?.alive ?? false;
  }

  close(): void {
    this.#bus?.close();
    for (const registration of this.#registrations.values()) registration.direct?.close();
    this.#registrations.clear();
  }

  async #connect(deadline: Deadline): Promise<DBusClient | undefined> {
    this.close();
    this.#bus =
      (await DBusClient.toBus(process.env.AT_SPI_BUS_ADDRESS)) ??
      (await DBusClient.toBus(await this.#options.busAddress())) ??
      (await startedBus(deadline));
    return this.#bus;
  }

  async #update(bus: DBusClient): Promise<void> {
    const desktop = new Accessible({ clientFor: () => bus }, 'org.a11y.atspi.Registry');
    const owners = (await desktop.children()).map(({ owner }) => owner);
    for (const [owner, registration] of this.#registrations) {
      if (owners.includes(owner)) continue;
      registration.direct?.close();
      this.#registrations.delete(owner);
    }
    const join = async (owner: string) => {
      const message = { ...DAEMON, member: 'GetConnectionUnixProcessID', signature: 's', body: [owner] };
      this.#registrations.set(owner, { processId: await bus.call<number>(message) });
    };
    await Promise.all(owners.filter((owner) => !this.#registrations.has(owner)).map(join));
  }
}

/** Detects the program's toolkit, and connects to it directly if it offers a socket. */
async function connectToApplication(
  bus: DBusClient,
  owner: string,
  registration: Registration,
  { screenCoordinates }: RegistryOptions,
): Promise<Accessible> {
  // GTK 3 reports every key on the bus, and types four times slower, while the client that asked for its address is
  // connected. So ask on a temporary connection.
  const temporary = await DBusClient.toBus(bus.address);
  const overBus = new Accessible({ clientFor: () => temporary ?? bus }, owner);
  const [toolkit, address] = await Promise.all([overBus.toolkit(), overBus.directAddress()]).finally(() =>
    temporary?.close(),
  );
  const direct = await DBusClient.open(address);
  const clientFor = (other: string) => (other === owner && direct?.alive ? direct : bus);
  // GTK 3 calls itself "gtk".
  const gtk4 = toolkit === 'GTK';
  const windowCoordinates = gtk4 || !screenCoordinates;
  const connectAgain = async (other: string) =>
    other === owner && direct?.alive ? DBusClient.open(address) : undefined;
  const application = new Accessible({ clientFor, connectAgain, windowCoordinates, gtk4, qt: toolkit === 'Qt' }, owner);
  registration.direct = direct;
  // If the socket is unreachable, as in a sandbox, this first call closes it and later calls use the bus.
  await application.role();
  return application;
}

/** Asking the session for the bus starts it, if no program has. */
async function startedBus(deadline: Deadline): Promise<DBusClient | undefined> {
  const session = await DBusClient.toBus(process.env.DBUS_SESSION_BUS_ADDRESS);
  const message = {
    destination: 'org.a11y.Bus',
    path: '/org/a11y/bus',
    interface: 'org.a11y.Bus',
    member: 'GetAddress',
  };
  const address = await session?.call<string>(message).catch(() => undefined);
  session?.close();
  if (address) await deadline.sleep(REGISTRATION_MS);
  return DBusClient.toBus(address);
}
