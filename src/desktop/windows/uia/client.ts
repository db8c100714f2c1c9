// UI Automation's client interfaces. The numbers are places in the tables of UIAutomationClient.h.
import { bytes, int, out, pointer, uint, word } from '../../native/ffi.ts';
import { type ComObject, createInstance, falseVariant, getter, maker, method, VARIANT, valueFrom } from './com.ts';
import { PROPERTY_IDS, type Properties } from './controls.ts';

const CLSID_CUIAutomation8 = 'e22ad333-b25f-460c-83d0-0581107395c9';
const IID_IUIAutomation2 = '34723aff-0c9d-49d0-9896-7ab52df8cd8a';
const TREE_SCOPE_SUBTREE = 7;
const TRANSACTION_MS = 8_000;

const IUIAutomation2 = {
  ElementFromHandle: maker(6, word),
  get_RawViewCondition: maker(17),
  get_ControlViewCondition: maker(18),
  CreateCacheRequest: maker(20),
  CreatePropertyCondition: maker(23, int, VARIANT),
  CreateAndCondition: maker(25, pointer, pointer),
  put_TransactionTimeout: method(63, uint),
};
const IUIAutomationCacheRequest = {
  AddProperty: method(3, int),
  put_TreeScope: method(7, int),
  put_TreeFilter: method(9, pointer),
};
const IUIAutomationElement = {
  SetFocus: method(3),
  BuildUpdatedCache: getter(9, pointer),
  GetCachedPropertyValueEx: method(13, int, int, bytes),
  GetCachedChildren: getter(19),
};
const IUIAutomationElementArray = {
  get_Length: method(3, out(int)),
  GetElement: maker(4, int),
};

/** Reads elements with all their properties at once, since each question is a trip to the other program. */
export class Automation {
  readonly #automation = createInstance(CLSID_CUIAutomation8, IID_IUIAutomation2);
  readonly #wholeTree: ComObject;
  readonly #oneElement: ComObject;

  constructor() {
    const automation = this.#automation;
    IUIAutomation2.put_TransactionTimeout(automation, TRANSACTION_MS);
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

  /** Asks the program again. */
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
  return Object.fromEntries(Object.entries(PROPERTY_IDS).map(([name, id]) => [name, cached(id)]));
}

export function childrenOf(element: ComObject): ComObject[] {
  using children = IUIAutomationElement.GetCachedChildren(element);
  if (!children) return [];
  const length: [number] = [0];
  IUIAutomationElementArray.get_Length(children, length);
  return Array.from({ length: length[0] }, (_, index) => IUIAutomationElementArray.GetElement(children, index));
}

export const setFocus = IUIAutomationElement.SetFocus;
