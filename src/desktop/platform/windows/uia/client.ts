import { DeskhandError } from '../../../../core/error.ts';
import { MAX_VALUE_LENGTH } from '../../native/text.ts';
import {
  ComError,
  type ComObject,
  createInstance,
  falseVariant,
  guid,
  stringFrom,
  unlessComFails,
  valueFrom,
} from '../com.ts';
import { windowName } from '../preconditions.ts';
import { needsTextPattern, PROPERTY_IDS, type Properties } from './controls.ts';
import {
  AnyArray,
  CLSID_CUIAutomation8,
  IID_IUIAutomation2,
  IUIAutomation2,
  IUIAutomationCacheRequest,
  IUIAutomationElement,
  IUIAutomationTextRange,
  type Pattern,
  TextPattern,
} from './interfaces.ts';

const UIA_E_TIMEOUT = 0x80131505;
const TREE_SCOPES = { element: 1, children: 3, subtree: 7 };
const TRANSACTION_TIMEOUT_MS = 8_000;
/** Without this flag, a control that cannot be checked at all reads as half checked. */
const IGNORE_DEFAULT = 1;

/** What a cache request reads: the element alone, with the controls that show in it, or with hidden ones too. */
type Scope = 'element' | 'shownChildren' | 'shownSubtree' | 'subtree';

/** Reads elements through cache requests, since each uncached property costs a call into the other process. */
class Automation {
  readonly #automation = createInstance(CLSID_CUIAutomation8, IID_IUIAutomation2);
  readonly #requests: Record<Scope, ComObject>;

  constructor() {
    const automation = this.#automation;
    IUIAutomation2.put_TransactionTimeout(automation, TRANSACTION_TIMEOUT_MS);
    // By default most patterns take the person's focus before they act.
    IUIAutomation2.put_AutoSetFocus(automation, 0);
    using anything = IUIAutomation2.get_RawViewCondition(automation);
    using controls = IUIAutomation2.get_ControlViewCondition(automation);
    using onScreen = IUIAutomation2.CreatePropertyCondition(automation, PROPERTY_IDS.IsOffscreen, falseVariant());
    using shown = IUIAutomation2.CreateAndCondition(automation, controls.address, onScreen.address);
    this.#requests = {
      element: this.#request(anything, TREE_SCOPES.element),
      shownChildren: this.#request(shown, TREE_SCOPES.children),
      shownSubtree: this.#request(shown, TREE_SCOPES.subtree),
      subtree: this.#request(controls, TREE_SCOPES.subtree),
    };
  }

  elementOf(hwnd: number): ComObject {
    return IUIAutomation2.ElementFromHandle(this.#automation, hwnd);
  }

  focusedElement(): ComObject | undefined {
    return IUIAutomation2.GetFocusedElement(this.#automation);
  }

  /** A new reference to the element, for `propertiesOf` and `childrenOf`. */
  read(element: ComObject, scope: Scope): ComObject | undefined {
    return IUIAutomationElement.BuildUpdatedCache(element, this.#requests[scope].address);
  }

  withTimeout<T>(ms: number, work: () => T): T {
    IUIAutomation2.put_TransactionTimeout(this.#automation, ms);
    try {
      return work();
    } finally {
      IUIAutomation2.put_TransactionTimeout(this.#automation, TRANSACTION_TIMEOUT_MS);
    }
  }

  #request(filter: ComObject, scope: number): ComObject {
    const request = IUIAutomation2.CreateCacheRequest(this.#automation);
    for (const id of Object.values(PROPERTY_IDS)) IUIAutomationCacheRequest.AddProperty(request, id);
    IUIAutomationCacheRequest.put_TreeFilter(request, filter.address);
    IUIAutomationCacheRequest.put_TreeScope(request, scope);
    return request;
  }
}

let instance: Automation | undefined;

export function automation(): Automation {
  instance ??= new Automation();
  return instance;
}

/** Elements can vanish at any moment and providers fail in many ways, so only a timeout is reported. */
export function ignoreComErrors<T>(hwnd: number, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ComError)) throw error;
    if (error.status !== UIA_E_TIMEOUT) return undefined;
    const cause = `The window ${windowName(hwnd)} took too long to describe its controls.`;
    throw new DeskhandError('timeout', cause, 'Read it with ocr:true.');
  }
}

export function propertiesOf(element: ComObject): Properties {
  const cached = (id: number) =>
    valueFrom((variant) => IUIAutomationElement.GetCachedPropertyValueEx(element, id, IGNORE_DEFAULT, variant));
  const properties: Properties = Object.fromEntries(
    Object.entries(PROPERTY_IDS).map(([name, id]) => [name, cached(id)]),
  );
  if (!needsTextPattern(properties)) return properties;
  return { ...properties, visibleText: unlessComFails(() => visibleTextOf(element)) };
}

/** Reads the element's properties again, from its program. */
export function currentProperties(element: ComObject): Properties | undefined {
  using fresh = automation().read(element, 'element');
  return fresh && propertiesOf(fresh);
}

export function currentProperty(element: ComObject, id: number): unknown {
  return valueFrom((variant) => IUIAutomationElement.GetCurrentPropertyValueEx(element, id, IGNORE_DEFAULT, variant));
}

export function childrenOf(element: ComObject): ComObject[] {
  return itemsOf(IUIAutomationElement.GetCachedChildren(element));
}

/** Undefined if the element does not have that pattern. */
export function patternOf(element: ComObject, { id, iid }: Pattern): ComObject | undefined {
  return IUIAutomationElement.GetCurrentPatternAs(element, id, guid(iid));
}

/** Releases the array. */
export function itemsOf(array: ComObject | undefined): ComObject[] {
  if (!array) return [];
  using items = array;
  const length: [number] = [0];
  AnyArray.get_Length(items, length);
  return Array.from({ length: length[0] }, (_, index) => AnyArray.GetElement(items, index));
}

function visibleTextOf(element: ComObject): string {
  using pattern = patternOf(element, TextPattern);
  const pieces = itemsOf(pattern && TextPattern.GetVisibleRanges(pattern)).map((each) => {
    using range = each;
    return stringFrom((result) => IUIAutomationTextRange.GetText(range, MAX_VALUE_LENGTH + 1, result));
  });
  // A terminal fills its lines and its screen with blanks.
  return pieces
    .flatMap((piece) => piece.trimEnd().split(/\r\n?|\n/))
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}
