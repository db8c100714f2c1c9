// UI Automation's client interfaces. The numbers are vtable slots and ids, from UIAutomationClient.h.
import { bytes, double, int, out, pointer, uint, word } from '../../native/ffi.ts';
import { method, objectMethod, optionalObjectMethod, VARIANT } from '../com.ts';

export const CLSID_CUIAutomation8 = 'e22ad333-b25f-460c-83d0-0581107395c9';
export const IID_IUIAutomation2 = '34723aff-0c9d-49d0-9896-7ab52df8cd8a';

const BSTR = pointer;

export const IUIAutomation2 = {
  ElementFromHandle: objectMethod(6, word),
  GetFocusedElement: optionalObjectMethod(8),
  get_RawViewCondition: objectMethod(17),
  get_ControlViewCondition: objectMethod(18),
  CreateCacheRequest: objectMethod(20),
  CreatePropertyCondition: objectMethod(23, int, VARIANT),
  CreateAndCondition: objectMethod(25, pointer, pointer),
  put_AutoSetFocus: method(59, int),
  put_TransactionTimeout: method(63, uint),
};
export const IUIAutomationCacheRequest = {
  AddProperty: method(3, int),
  put_TreeScope: method(7, int),
  put_TreeFilter: method(9, pointer),
};
export const IUIAutomationElement = {
  SetFocus: method(3),
  BuildUpdatedCache: optionalObjectMethod(9, pointer),
  GetCurrentPropertyValueEx: method(11, int, int, bytes),
  GetCachedPropertyValueEx: method(13, int, int, bytes),
  GetCurrentPatternAs: optionalObjectMethod(14, int, bytes),
  GetCachedChildren: optionalObjectMethod(19),
};
export const IUIAutomationTextRange = {
  FindText: optionalObjectMethod(8, BSTR, int, int),
  GetBoundingRectangles: method(10, out(pointer)),
  GetText: method(12, int, out(BSTR)),
  MoveEndpointByRange: method(15, int, pointer, int),
};
/** IUIAutomationElementArray and IUIAutomationTextRangeArray alike. */
export const AnyArray = {
  get_Length: method(3, out(int)),
  GetElement: objectMethod(4, int),
};

/** Each has its UIA_XPatternId, the IID of its IUIAutomationXPattern, and that interface's methods. */
export interface Pattern {
  id: number;
  iid: string;
}

export const InvokePattern = { id: 10000, iid: 'fb377fbe-8ea6-46d5-9c73-6499642d3059', Invoke: method(3) };
export const ValuePattern = { id: 10002, iid: 'a94cd8b1-0844-4cd6-9d2d-640537ab39e9', SetValue: method(3, BSTR) };
export const RangeValuePattern = {
  id: 10003,
  iid: '59213f4f-7346-49e5-b120-80555987a148',
  SetValue: method(3, double),
};
export const ExpandCollapsePattern = {
  id: 10005,
  iid: '619be086-1f4e-4ee4-bafa-210128738730',
  Expand: method(3),
  Collapse: method(4),
};
export const GridPattern = {
  id: 10006,
  iid: '414c3cdc-856b-4f5b-8538-3131c6302550',
  GetItem: optionalObjectMethod(3, int, int),
  get_CurrentRowCount: method(4, out(int)),
  get_CurrentColumnCount: method(5, out(int)),
};
export const SelectionItemPattern = { id: 10010, iid: 'a8efa66a-0fda-421a-9194-38021f3578ea', Select: method(3) };
export const TablePattern = {
  id: 10012,
  iid: '620e691c-ea96-4710-a850-754b24ce2417',
  GetCurrentColumnHeaders: optionalObjectMethod(4),
};
export const TextPattern = {
  id: 10014,
  iid: '32eba289-3583-42c9-9c59-3b6d9a1e9b6a',
  GetVisibleRanges: optionalObjectMethod(6),
  get_DocumentRange: objectMethod(7),
};
export const TogglePattern = { id: 10015, iid: '94cf8058-9b8d-4ab9-8bfd-4cd0a33c8c70', Toggle: method(3) };
export const LegacyIAccessiblePattern = {
  id: 10018,
  iid: '828055ad-355b-4435-86d5-3b51c14a9b1b',
  DoDefaultAction: method(4),
};
export const VirtualizedItemPattern = { id: 10020, iid: '6ba3d7a6-04cf-4f11-8793-a8d1cde9969f', Realize: method(3) };
export const SpreadsheetPattern = {
  id: 10026,
  iid: '7517a7c8-faae-4de9-9f08-29b91e8595c1',
  GetItemByName: optionalObjectMethod(3, BSTR),
};
