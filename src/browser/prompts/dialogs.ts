import { DeskhandError } from '../../core/error.ts';
import { clip, quote } from '../../core/text.ts';
import type { CdpSession } from '../cdp/session.ts';
import type { Tab } from '../tabs/tab.ts';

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

export function describeDialog({ type, message }: Dialog): string {
  return type === 'beforeunload' ? 'leave-page dialog' : `${type} dialog ${quote(clip(message, 1000))}`;
}

export function dialogError(dialog: Dialog): DeskhandError {
  const remedy = HOW_TO_ANSWER[dialog.type] ?? 'Answer it with browser_dialog.';
  return new DeskhandError('dialog_open', `The ${describeDialog(dialog)} is open.`, remedy);
}

/** The dialogs that some answer has named. */
const told = new WeakSet<Dialog>();

/** What a tab is asking. All but a permission prompt hold the page until they are answered. */
export class Dialogs {
  /** Set while the agent itself is leaving the page, which is answer enough to a leave-page prompt. */
  leaving = false;
  readonly #tab: Tab;
  readonly #open = new Set<Dialog>();

  constructor(tab: Tab) {
    this.#tab = tab;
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
    this.#tab.events.emit('dialog', dialog);
    if (dialog.type !== 'permission') this.#tab.interrupt(dialogError(dialog));
  }

  /** Forgets the dialogs that have gone without an answer of ours. */
  forget(gone: (dialog: Dialog) => boolean): void {
    for (const dialog of this.#open) if (gone(dialog)) this.#open.delete(dialog);
  }

  async answer(dialog: Dialog, reply: Reply): Promise<void> {
    this.#close(dialog);
    await dialog.answer(reply);
  }

  /** The open dialogs that no answer has named yet. */
  takeUntold(): Dialog[] {
    const untold = [...this.#open].filter((dialog) => !told.has(dialog));
    for (const dialog of untold) told.add(dialog);
    return untold;
  }

  follow(session: CdpSession): void {
    let current: Dialog | undefined;
    session.on('Page.javascriptDialogOpening', ({ type, message, url, defaultPrompt }) => {
      if (type === 'beforeunload' && this.leaving) return session.post('Page.handleJavaScriptDialog', { accept: true });
      const answer = ({ accept, text = defaultPrompt }: Reply) =>
        session.send('Page.handleJavaScriptDialog', { accept, promptText: text }).catch((error: unknown) => {
          // The page may open its next dialog, or close, before the browser has replied.
          if (!(error instanceof DeskhandError && ['dialog_open', 'not_found'].includes(error.code))) throw error;
        });
      current = { type, message, url, answer };
      for (const tab of [this.#tab, ...this.#tab.kin]) tab.dialogs.open(current);
    });
    const closed = () => current && this.#close(current);
    session.on('Page.javascriptDialogClosed', closed);
    this.#tab.events.on('closed', closed);
    session.on('Inspector.targetCrashed', () => this.#open.clear());
    this.#tab.events.on('navigated', (frame) => {
      if (frame.id === this.#tab.id) this.forget(({ type }) => type === 'permission' || type === 'authentication');
    });
  }

  #close(dialog: Dialog): void {
    for (const { dialogs } of this.#tab.browser.tabs) dialogs.#open.delete(dialog);
  }
}
