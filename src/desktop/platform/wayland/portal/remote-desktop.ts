import type { Deadline } from '../../../../core/deadline.ts';
import { DeskhandError } from '../../../../core/error.ts';
import type { Frame, FrameSource } from '../capture/capture.ts';
import { PipeWire } from '../capture/pipewire.ts';
import { Clipboard } from '../clipboard/clipboard.ts';
import { PortalSelection } from '../clipboard/portal-selection.ts';
import type { Compositor, Output } from '../compositor.ts';
import { EiDevices, type StateSource } from '../input/ei-devices.ts';
import type { Seat, SeatSource } from '../input/input.ts';
import type { SessionBus } from '../transport/bus.ts';
import type { Consent } from './consent.ts';
import { type Grant, PORTAL, PortalSession, portal } from './session.ts';

/** A session that needs no dialog has started within this, and a person who is watching has answered. */
const CONSENT_WAIT_MS = 8_000;
const RESUME = 'Only the person can allow it again, by running: deskhand resume';

export interface RemoteDesktopOptions {
  compositor: Compositor;
  bus: SessionBus;
  consent: Consent;
  /** Why the screen cannot be shared, if it cannot. */
  noScreen?: string;
  /** Set where the clipboard is reached without the portal. */
  clipboard?: Clipboard;
  keyboardState: StateSource;
  composes: Seat['composes'];
  isLocked(): Promise<boolean>;
}

interface Running extends Seat {
  devices: EiDevices;
  session: PortalSession;
  streams: NonNullable<Grant['streams']>;
  pipeWire?: PipeWire;
}

/** Input, pictures and the clipboard through one portal session, which is started on first use. */
export class RemoteDesktop implements SeatSource, FrameSource {
  readonly #options: RemoteDesktopOptions;
  #session: PortalSession | undefined;
  #starting: Promise<Running> | undefined;
  #running: Running | undefined;
  #ending: Promise<void> | undefined;

  constructor(options: RemoteDesktopOptions) {
    this.#options = options;
  }

  get asksFirst(): boolean {
    return !this.#running && !this.#options.consent.token;
  }

  async acquire(deadline: Deadline): Promise<Running> {
    const { consent, isLocked } = this.#options;
    await this.#ending;
    if (consent.stopped) {
      await this.close();
      throw stopped();
    }
    if (await isLocked())
      throw new DeskhandError('unavailable', 'The screen is locked.', 'Ask the person to unlock it.');
    this.#starting ??= this.#start().catch(async (error) => {
      await this.close();
      throw error;
    });
    const running = await deadline.atMost(CONSENT_WAIT_MS, this.#starting);
    if (running) return running;
    throw new DeskhandError(
      'unavailable',
      'The desktop is asking the person whether to allow remote control, and has no answer yet.',
      'Ask them to allow it in that dialog, with remote interaction switched on, and to have it remembered. Then call again.',
      { sent: 'no' },
    );
  }

  /** The compositor passes libei's input on from another thread, after it has answered there. */
  async delivered(): Promise<void> {
    await this.#options.compositor.roundTrip();
    await this.#options.compositor.roundTrip();
  }

  async frame({ x, y }: Output, deadline: Deadline): Promise<Frame> {
    if (this.#options.noScreen) throw new DeskhandError('unavailable', this.#options.noScreen);
    const running = await this.acquire(deadline);
    const [node] = running.streams.find(([, { position = [0, 0] }]) => position[0] === x && position[1] === y) ?? [];
    if (node === undefined) {
      const remedy = 'Give a region on another monitor, or ask the person to stop the sharing and then share them all.';
      throw new DeskhandError('unavailable', `The person has not shared the monitor at ${x},${y}.`, remedy);
    }
    running.pipeWire ??= new PipeWire(await running.session.call('ScreenCast', 'OpenPipeWireRemote', 'a{sv}', {}));
    return running.pipeWire.frame(node, deadline);
  }

  async close(): Promise<void> {
    const [session, running] = [this.#session, this.#running];
    this.#session = this.#running = this.#starting = undefined;
    running?.pipeWire?.close();
    running?.devices.wire.close();
    await session?.close();
  }

  async #start(): Promise<Running> {
    const { bus, consent, noScreen, keyboardState, composes } = this.#options;
    const session = new PortalSession(bus);
    // The portal may have ended since the last session. Asking it anything starts it.
    await bus.property(portal('RemoteDesktop'), 'version');
    await bus.listenTo(PORTAL, (signal) => session.receive(signal));
    this.#session = session;
    const clipboard = this.#options.clipboard ?? new Clipboard(new PortalSelection(session));
    const grant = await session.start({ screen: !noScreen, clipboard: !this.#options.clipboard }, consent.token);
    if (!grant?.devices) {
      consent.stop();
      throw stopped();
    }
    if (grant.restore_token) consent.remember(grant.restore_token);
    const ended = () => {
      if (this.#session === session) this.#ending = this.#endedByDesktop();
    };
    session.on('Closed', ended);
    const devices = await EiDevices.connect(
      await session.call('RemoteDesktop', 'ConnectToEIS', 'a{sv}', {}),
      keyboardState,
    );
    devices.wire.socket.on('close', ended);
    this.#running = { session, devices, clipboard, composes, streams: grant.streams ?? [] };
    return this.#running;
  }

  /** The desktop also ends a session when the screen locks, and at logout. Any other end is the person's Stop. */
  async #endedByDesktop(): Promise<void> {
    const { compositor, consent, isLocked } = this.#options;
    await this.close();
    await compositor.roundTrip().catch(() => {});
    if (compositor.wire.alive && !(await isLocked())) consent.stop();
  }
}

function stopped(): DeskhandError {
  const cause = 'The person has stopped or declined the remote control of this desktop.';
  return new DeskhandError('unavailable', cause, RESUME, { sent: 'no' });
}
