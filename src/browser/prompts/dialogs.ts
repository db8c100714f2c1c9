import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import type { CdpSession } from '../cdp/session.ts';

export interface Reply {
  accept: boolean;
  text?: string;
  username?: string;
  password?: string;
}

export interface Dialog {
  type: 'alert' | 'confirm' | 'prompt' | 'beforeunload' | 'authentication' | 'permission';
  message: string;
  /** The address of the frame or server that asks. */
  url: string;
  answer(reply: Reply): Promise<unknown>;
}

const HOW_TO_ANSWER: Partial<Record<Dialog['type'], string>> = {
  prompt: 'Answer it with browser_dialog, giving prompt_text.',
  authentication: 'Answer it with browser_dialog, giving username and password.',
};

function describeDialog({ type, message }: Dialog): string {
  return type === 'beforeunload' ? 'leave-page dialog' : `${type} dialog ${quote(clip(message, 1000))}`;
}

export function dialogError(dialog: Dialog): DeskhandError {
  const remedy = HOW_TO_ANSWER[dialog.type] ?? 'Answer it with browser_dialog.';
  return new DeskhandError('dialog_open', `The ${describeDialog(dialog)} is open.`, remedy);
}

export function unsavedWorkError(page: string): DeskhandError {
  return new DeskhandError(
    'refused',
    `${page} warns of unsaved work (a leave-page dialog), so it stays open.`,
    'Save the work first, or pass discard:true to lose it.',
  );
}

/** The dialogs that some answer has mentioned. One dialog can block several tabs, and is reported once. */
const reported = new WeakSet<Dialog>();

interface DialogHost {
  opened(dialog: Dialog): void;
  /** Whether the agent itself is leaving the page, in which case `beforeunload` is answered for it. */
  isLeaving(): boolean;
  /** The dialogs of the other tabs in this tab's renderer process. A JavaScript dialog blocks those tabs too. */
  sameProcess(): Dialogs[];
}

/** A tab's open dialogs. All but a permission prompt block the page until they are answered. */
export class Dialogs {
  readonly #host: DialogHost;
  readonly #open = new Set<Dialog>();
  /** Removes this tab's JavaScript dialog from every tab that it blocks. */
  #closeOwn = () => {};
  #stayed: (() => void) | undefined;

  constructor(host: DialogHost) {
    this.#host = host;
  }

  get modal(): Dialog | undefined {
    return this.#open.values().find(({ type }) => type !== 'permission');
  }

  get next(): Dialog | undefined {
    return this.modal ?? this.#open.values().next().value;
  }

  has(message: string): boolean {
    return this.#open.values().some((dialog) => dialog.message === message);
  }

  open(dialog: Dialog): void {
    this.#open.add(dialog);
    this.#host.opened(dialog);
  }

  /** Permission and authentication prompts go with the page that asked. */
  pageLeft(): void {
    for (const dialog of this.#open)
      if (dialog.type === 'permission' || dialog.type === 'authentication') this.#open.delete(dialog);
  }

  tabClosed(): void {
    this.#closeOwn();
  }

  async answer(dialog: Dialog, reply: Reply): Promise<void> {
    this.#open.delete(dialog);
    await dialog.answer(reply);
  }

  /** Until the result is disposed of, a page that warns as the agent leaves it stays, and `stayed` is called. */
  stayIfWarned(stayed: () => void): Disposable {
    this.#stayed = stayed;
    return {
      [Symbol.dispose]: () => {
        this.#stayed = undefined;
      },
    };
  }

  /** The open dialogs that no answer has mentioned yet. */
  takeUnreported(): Dialog[] {
    const unreported = [...this.#open].filter((dialog) => !reported.has(dialog));
    for (const dialog of unreported) reported.add(dialog);
    return unreported;
  }

  follow(session: CdpSession): void {
    session.on('Page.javascriptDialogOpening', ({ type, message, url, defaultPrompt }) => {
      if (type === 'beforeunload' && this.#host.isLeaving()) {
        session.post('Page.handleJavaScriptDialog', { accept: !this.#stayed });
        return this.#stayed?.();
      }
      const blocked = [this, ...this.#host.sameProcess()];
      const close = () => {
        for (const dialogs of blocked) dialogs.#open.delete(dialog);
      };
      const answer = ({ accept, text = defaultPrompt }: Reply) => {
        close();
        return session.send('Page.handleJavaScriptDialog', { accept, promptText: text }).catch((error: unknown) => {
          // The page may open its next dialog, or close, before the browser has replied.
          if (!(error instanceof DeskhandError && ['dialog_open', 'not_found'].includes(error.code))) throw error;
        });
      };
      const dialog: Dialog = { type, message, url, answer };
      this.#closeOwn = close;
      for (const dialogs of blocked) dialogs.open(dialog);
    });
    session.on('Page.javascriptDialogClosed', () => this.#closeOwn());
    session.on('Inspector.targetCrashed', () => this.#open.clear());
  }
}
