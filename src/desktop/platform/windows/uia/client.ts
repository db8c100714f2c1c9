// UI Automation's client interfaces. The numbers are vtable slots, from UIAutomationClient.h.
import { bytes, int, out, pointer, uint, word } from '../../native/ffi.ts';
import {
  ComError,
  type ComObject,
  createInstance,
  falseVariant,
  guid,
  method,
  objectMethod,
  optionalObjectMethod,
  stringFrom,
  VARIANT,
  valueFrom,
} from './com.ts';
import { needsTextPattern, PROPERTY_IDS, type Properties } from './controls.ts';

const CLSID_CUIAutomation8 = 'e22ad333-b25f-460c-83d0-0581107395c9';
const IID_IUIAutomation2 = '34723aff-0c9d-49d0-9896-7ab52df8cd8a';
const IID_IUIAutomationTextPattern = '32eba289-3583-42c9-9c59-3b6d9a1e9b6a';
const UIA_TextPatternId = 10014;
const MAX_TEXT_LENGTH = 100_000;
const TREE_SCOPE_SUBTREE = 7;
const TRANSACTION_TIMEOUT_MS = 8_000;

const IUIAutomation2 = {
  ElementFromHandle: objectMethod(6, word),
  get_RawViewCondition: objectMethod(17),
  get_ControlViewCondition: objectMethod(18),
  CreateCacheRequest: objectMethod(20),
  CreatePropertyCondition: objectMethod(23, int, VARIANT),
  CreateAndCondition: objectMethod(25, pointer, pointer),
  put_TransactionTimeout: method(63, uint),
};
const IUIAutomationCacheRequest = {
  AddProperty: method(3, int),
  put_TreeScope: method(7, int),
  put_TreeFilter: method(9, pointer),
};
const IUIAutomationElement = {
  SetFocus: method(3),
  BuildUpdatedCache: optionalObjectMethod(9, pointer),
  GetCachedPropertyValueEx: method(13, int, int, bytes),
  GetCurrentPatternAs: optionalObjectMethod(14, int, bytes),
  GetCachedChildren: optionalObjectMethod(19),
};
const IUIAutomationTextPattern = { GetVisibleRanges: optionalObjectMethod(6) };
const IUIAutomationTextRange = { GetText: method(12, int, out(pointer)) };
/** IUIAutomationElementArray and IUIAutomationTextRangeArray alike. */
const AnyArray = {
  get_Length: method(3, out(int)),
  GetElement: objectMethod(4, int),
};

/** Reads elements through cache requests, since each uncached property costs a call into the other process. */
export class Automation {
  readonly #automation = createInstance(CLSID_CUIAutomation8, IID_IUIAutomation2);
  readonly #wholeTree: ComObject;
  readonly #oneElement: ComObject;

  constructor() {
    const automation = this.#automation;
    IUIAutomation2.put_TransactionTimeout(automation, TRANSACTION_TIMEOUT_MS);
    using anything = IUIAutomation2.get_RawViewCondition(automation);
    using controls = IUIAutomation2.get_ControlViewCondition(automation);
    using onScreen = IUIAutomation2.CreatePropertyCondition(automation, PROPERTY_IDS.IsOffscreen, falseVariant());
    using showing = IUIAutomation2.CreateAndCondition(automation, controls.address, onScreen.address);
    this.#oneElement = this.#request(anything);
    this.#wholeTree = this.#request(showing);
    IUIAutomationCacheRequest.put_TreeScope(this.#wholeTree, TREE_SCOPE_SUBTREE);
  }

  /** The window's element, holding the controls that are showing. */
  treeOf(hwnd: number): ComObject | undefined {
    using element = IUIAutomation2.ElementFromHandle(this.#automation, hwnd);
    return IUIAutomationElement.BuildUpdatedCache(element, this.#wholeTree.address);
  }

  /** Reads the element's properties again, from its program. */
  currentProperties(element: ComObject): Properties | undefined {
    using fresh = IUIAutomationElement.BuildUpdatedCache(element, this.#oneElement.address);
    return fresh && propertiesOf(fresh);
  }

  #request(filter: ComObject): ComObject {
    const request = IUIAutomation2.CreateCacheRequest(this.#automation);
    for (const id of Object.values(PROPERTY_IDS)) IUIAutomationCacheRequest.AddProperty(request, id);
    IUIAutomationCacheRequest.put_TreeFilter(request, filter.address);
    return request;
  }
}

export function propertiesOf(element: ComObject): Properties {
  // Without this, a control that cannot be checked at all reads as half checked.
  const ignoreDefault = 1;
  const cached = (id: number) =>
    valueFrom((variant) => IUIAutomationElement.GetCachedPropertyValueEx(element, id, ignoreDefault, variant));
  const properties: Properties = Object.fromEntries(
    Object.entries(PROPERTY_IDS).map(([name, id]) => [name, cached(id)]),
  );
  return needsTextPattern(properties) ? { ...properties, visibleText: visibleTextOf(element) } : properties;
}

export function childrenOf(element: ComObject): ComObject[] {
  return itemsOf(IUIAutomationElement.GetCachedChildren(element));
}

export const setFocus = IUIAutomationElement.SetFocus;

function visibleTextOf(element: ComObject): string | undefined {
  try {
    using pattern = IUIAutomationElement.GetCurrentPatternAs(
      element,
      UIA_TextPatternId,
      guid(IID_IUIAutomationTextPattern),
    );
    const pieces = itemsOf(pattern && IUIAutomationTextPattern.GetVisibleRanges(pattern)).map((each) => {
      using range = each;
      return stringFrom((result) => IUIAutomationTextRange.GetText(range, MAX_TEXT_LENGTH, result));
    });
    // A terminal fills its lines and its screen with blanks.
    return pieces
      .flatMap((piece) => piece.trimEnd().split(/\r\n?|\n/))
      .map((line) => line.trimEnd())
      .join('\n')
      .trimEnd();
  } catch (error) {
    if (error instanceof ComError) return undefined;
    throw error;
  }
}

/** Releases the array. */
function itemsOf(array: ComObject | undefined): ComObject[] {
  if (!array) return [];
  using items = array;
  const length: [number] = [0];
  AnyArray.get_Length(items, length);
  return Array.from({ length: length[0] }, (_, index) => AnyArray.GetElement(items, index));
}
