/*
 * A mock of UI Automation's client library, of which Wine has too little. It describes standard Win32 controls.
 * It is compiled against the real interface definitions, so the back end's slots, ids and layouts are tested:
 * a method that is not filled in here is a null pointer.
 *
 * A list box is a menu bar, a sheet or a table, by its label. A row's cells are split at tabs, and a cell's formula
 * follows its text. A control labelled "Broken" fails every request for a subtree that holds it.
 */
#define COBJMACROS
#define CONST_VTABLE
#include <windows.h>
#include <initguid.h>
#include <oleacc.h>
#include <uiautomationclient.h>
#include <uiautomationcoreapi.h>
#include <wchar.h>

#define METHOD static HRESULT WINAPI
#define WHOLE (-1)

/* Every kind of object: an element, a pattern or range of it, a list of elements, a condition, a request. */
typedef struct {
  const void *table;
  LONG references;
  HWND window;
  /* An item or cell of the control, or WHOLE. In a text range, its start and end. */
  int row, column;
  enum TreeScope scope;
  BOOL wanted[200];
} Object;

static const IUIAutomationElementVtbl element_table;
static BOOL auto_focus = TRUE;
static HWND expanded;

static HRESULT make(const void *table, const Object *from, int row, int column, void *result) {
  Object *object = calloc(1, sizeof(Object));
  if (from) *object = *from;
  object->table = table;
  object->references = 1;
  object->row = row;
  object->column = column;
  *(Object **)result = object;
  return S_OK;
}

static ULONG WINAPI add_reference(Object *self) { return ++self->references; }

static ULONG WINAPI release(Object *self) {
  if (--self->references) return self->references;
  self->table = NULL;
  free(self);
  return 0;
}

#define UNKNOWN .AddRef = (void *)add_reference, .Release = (void *)release
static const IUIAutomationConditionVtbl condition_table = {UNKNOWN};

/* The controls */

static WCHAR *text_of(HWND window) {
  static WCHAR buffer[20000];
  buffer[window ? SendMessageW(window, WM_GETTEXT, ARRAYSIZE(buffer), (LPARAM)buffer) : 0] = 0;
  return buffer;
}

static BOOL is(HWND window, const char *kind) {
  char name[64] = "";
  GetClassNameA(window, name, sizeof name);
  return strstr(name, kind) != NULL;
}

static BOOL is_labelled(HWND window, const WCHAR *label) {
  return (GetWindowLongW(window, GWL_STYLE) & WS_CHILD) && !wcscmp(text_of(GetWindow(window, GW_HWNDPREV)), label);
}

static WCHAR *item_text(HWND window, int row, int column) {
  static WCHAR buffer[1000];
  WCHAR *text = buffer;
  if (SendMessageW(window, is(window, "ComboBox") ? CB_GETLBTEXT : LB_GETTEXT, row, (LPARAM)buffer) < 0) *buffer = 0;
  for (; column > 0 && *text; text++) column -= *text == '\t';
  text[wcscspn(text, L"\t")] = 0;
  return text;
}

static CONTROLTYPEID type_of(const Object *self) {
  HWND window = self->window;
  BOOL whole = self->row == WHOLE;
  if (is(window, "Edit")) return UIA_EditControlTypeId;
  if (is(window, "ScrollBar")) return UIA_SliderControlTypeId;
  if (is(window, "ComboBox")) return whole ? UIA_ComboBoxControlTypeId : UIA_ListItemControlTypeId;
  if (is(window, "ListBox") && is_labelled(window, L"Menu")) return whole ? UIA_MenuBarControlTypeId : UIA_MenuItemControlTypeId;
  if (is(window, "ListBox")) return whole ? UIA_DataGridControlTypeId : UIA_DataItemControlTypeId;
  if (!is(window, "Button")) return is(window, "Static") ? UIA_TextControlTypeId : UIA_WindowControlTypeId;
  return (GetWindowLongW(window, GWL_STYLE) & BS_TYPEMASK) == BS_AUTOCHECKBOX ? UIA_CheckBoxControlTypeId : UIA_ButtonControlTypeId;
}

/* With an index past the last, null, and the number of children in `count`. */
static HWND child_at(HWND parent, int index, int *count) {
  *count = 0;
  for (HWND child = GetWindow(parent, GW_CHILD); child; child = GetWindow(child, GW_HWNDNEXT))
    if (IsWindowVisible(child) && (*count)++ == index) return child;
  return NULL;
}

/* Lists of elements */

METHOD count_children(Object *self, int *length) {
  CONTROLTYPEID type = type_of(self);
  *length = 0;
  if (type == UIA_WindowControlTypeId) child_at(self->window, -1, length);
  if (type == UIA_MenuBarControlTypeId) *length = SendMessageW(self->window, LB_GETCOUNT, 0, 0);
  /* As in WPF, a drop-down list has items only while it is open. */
  if (type == UIA_ComboBoxControlTypeId && expanded == self->window) *length = SendMessageW(self->window, CB_GETCOUNT, 0, 0);
  return S_OK;
}

METHOD get_child(Object *self, int index, Object **result) {
  int count;
  if (type_of(self) != UIA_WindowControlTypeId) return make(&element_table, self, index, 0, result);
  make(&element_table, self, WHOLE, WHOLE, result);
  (*result)->window = child_at(self->window, index, &count);
  return S_OK;
}

METHOD count_columns(Object *self, int *count) {
  for (*count = 0; *item_text(self->window, 0, *count); ++*count);
  return S_OK;
}

METHOD get_header(Object *self, int index, void *result) { return make(&element_table, self, 0, index, result); }

static const IUIAutomationElementArrayVtbl children_table = {UNKNOWN, .get_Length = (void *)count_children, .GetElement = (void *)get_child};
static const IUIAutomationElementArrayVtbl headers_table = {UNKNOWN, .get_Length = (void *)count_columns, .GetElement = (void *)get_header};

/* Text */

static SAFEARRAY *array_of(VARTYPE type, LONG count, const void *items) {
  SAFEARRAY *array = SafeArrayCreateVector(type, 0, count);
  memcpy(array->pvData, items, count * array->cbElements);
  return array;
}

static const IUIAutomationTextRangeVtbl range_table;
static BOOL is_bstr(BSTR text) { return SysStringLen(text) == wcslen(text); }

METHOD get_text(Object *self, int max, BSTR *result) {
  return *result = SysAllocStringLen(text_of(self->window) + self->row, min(max, self->column - self->row)), S_OK;
}

METHOD find_text(Object *self, BSTR wanted, BOOL backward, BOOL ignore_case, void **result) {
  WCHAR *text = text_of(self->window), *found = wcsstr(text + self->row, wanted);
  *result = NULL;
  if (!is_bstr(wanted) || backward || ignore_case) return E_INVALIDARG;
  return found ? make(&range_table, self, found - text, found - text + wcslen(wanted), result) : S_OK;
}

METHOD move_endpoint(Object *self, enum TextPatternRangeEndpoint own, Object *other, enum TextPatternRangeEndpoint theirs) {
  *(own == TextPatternRangeEndpoint_Start ? &self->row : &self->column) = theirs == TextPatternRangeEndpoint_Start ? other->row : other->column;
  return S_OK;
}

/* Ten pixels a character, on one line. */
METHOD get_rectangles(Object *self, SAFEARRAY **result) {
  return *result = array_of(VT_R8, 4, (double[]){10 * self->row, 0, 10 * (self->column - self->row), 20}), S_OK;
}

static const IUIAutomationTextRangeVtbl range_table = {
    UNKNOWN, .GetText = (void *)get_text, .FindText = (void *)find_text, .MoveEndpointByRange = (void *)move_endpoint,
    .GetBoundingRectangles = (void *)get_rectangles};

METHOD get_document(Object *self, void *result) { return make(&range_table, self, 0, wcslen(text_of(self->window)), result); }
METHOD count_ranges(Object *self, int *length) { return *length = 1, S_OK; }
METHOD get_range(Object *self, int index, void *result) { return get_document(self, result); }
static const IUIAutomationTextRangeArrayVtbl ranges_table = {UNKNOWN, .get_Length = (void *)count_ranges, .GetElement = (void *)get_range};
METHOD get_ranges(Object *self, void *result) { return make(&ranges_table, self, WHOLE, WHOLE, result); }

/* Patterns */

/* Unless told otherwise, each action takes the foreground. */
static HRESULT acted(Object *self, UINT message, WPARAM wparam, LPARAM lparam) {
  if (auto_focus) SetForegroundWindow(GetAncestor(self->window, GA_ROOT));
  SendMessageW(self->window, message, wparam, lparam);
  return S_OK;
}

METHOD invoke(Object *self) {
  if (self->row != WHOLE) return acted(self, LB_SETCURSEL, self->row, 0);
  acted(self, WM_SETTEXT, 0, (LPARAM)L"Pressed");
  /* As a provider does that waits for the dialog that it opened. */
  return UIA_E_TIMEOUT;
}

METHOD toggle(Object *self) { return acted(self, BM_SETCHECK, !SendMessageW(self->window, BM_GETCHECK, 0, 0), 0); }
METHOD set_text(Object *self, BSTR text) { return is_bstr(text) ? acted(self, WM_SETTEXT, 0, (LPARAM)text) : E_INVALIDARG; }
METHOD set_number(Object *self, double value) { return value > 100 ? E_INVALIDARG : acted(self, SBM_SETPOS, value, TRUE); }
METHOD expand(Object *self) { return expanded = self->window, S_OK; }
METHOD collapse(Object *self) { return expanded = NULL, S_OK; }
METHOD select_item(Object *self) { return expanded == self->window ? acted(self, CB_SETCURSEL, self->row, 0) : UIA_E_INVALIDOPERATION; }
METHOD count_rows(Object *self, int *count) { return *count = SendMessageW(self->window, LB_GETCOUNT, 0, 0) - 1, S_OK; }
METHOD get_headers(Object *self, void *result) { return make(&headers_table, self, WHOLE, WHOLE, result); }

METHOD get_cell(Object *self, int row, int column, void *result) {
  int rows;
  count_rows(self, &rows);
  return row < rows ? make(&element_table, self, row + 1, column, result) : E_INVALIDARG;
}

METHOD get_named_cell(Object *self, BSTR name, void *result) {
  return is_bstr(name) ? make(&element_table, self, _wtoi(name + 1) - 1, name[0] - 'A', result) : E_INVALIDARG;
}

static const IUIAutomationInvokePatternVtbl Invoke_table = {UNKNOWN, .Invoke = (void *)invoke};
static const IUIAutomationTogglePatternVtbl Toggle_table = {UNKNOWN, .Toggle = (void *)toggle};
static const IUIAutomationValuePatternVtbl Value_table = {UNKNOWN, .SetValue = (void *)set_text};
static const IUIAutomationRangeValuePatternVtbl RangeValue_table = {UNKNOWN, .SetValue = (void *)set_number};
static const IUIAutomationExpandCollapsePatternVtbl ExpandCollapse_table = {UNKNOWN, .Expand = (void *)expand, .Collapse = (void *)collapse};
static const IUIAutomationSelectionItemPatternVtbl SelectionItem_table = {UNKNOWN, .Select = (void *)select_item};
static const IUIAutomationLegacyIAccessiblePatternVtbl LegacyIAccessible_table = {UNKNOWN, .DoDefaultAction = (void *)invoke};
static const IUIAutomationVirtualizedItemPatternVtbl VirtualizedItem_table = {UNKNOWN, .Realize = (void *)collapse};
static const IUIAutomationTablePatternVtbl Table_table = {UNKNOWN, .GetCurrentColumnHeaders = (void *)get_headers};
static const IUIAutomationSpreadsheetPatternVtbl Spreadsheet_table = {UNKNOWN, .GetItemByName = (void *)get_named_cell};
static const IUIAutomationTextPatternVtbl Text_table = {UNKNOWN, .GetVisibleRanges = (void *)get_ranges, .get_DocumentRange = (void *)get_document};
static const IUIAutomationGridPatternVtbl Grid_table = {
    UNKNOWN, .GetItem = (void *)get_cell, .get_CurrentRowCount = (void *)count_rows, .get_CurrentColumnCount = (void *)count_columns};

METHOD get_pattern(Object *self, PATTERNID id, REFIID interface_id, void **result) {
  CONTROLTYPEID type = type_of(self);
  *result = NULL;
#define PATTERN(name, offered)                                                         \
  if (id == UIA_##name##PatternId)                                                     \
    return !IsEqualIID(interface_id, &IID_IUIAutomation##name##Pattern) ? E_NOINTERFACE \
           : (offered) ? make(&name##_table, self, self->row, self->column, result) : S_OK;
  PATTERN(Invoke, type == UIA_ButtonControlTypeId)
  PATTERN(LegacyIAccessible, TRUE)
  PATTERN(Toggle, type == UIA_CheckBoxControlTypeId)
  PATTERN(Value, type == UIA_EditControlTypeId)
  PATTERN(Text, type == UIA_EditControlTypeId)
  PATTERN(RangeValue, type == UIA_SliderControlTypeId)
  PATTERN(ExpandCollapse, type == UIA_ComboBoxControlTypeId)
  PATTERN(SelectionItem, type == UIA_ListItemControlTypeId)
  PATTERN(VirtualizedItem, type == UIA_DataItemControlTypeId)
  PATTERN(Grid, type == UIA_DataGridControlTypeId)
  PATTERN(Table, type == UIA_DataGridControlTypeId)
  PATTERN(Spreadsheet, type == UIA_DataGridControlTypeId && is_labelled(self->window, L"Sheet"))
  return E_INVALIDARG;
}

/* Elements */

static HRESULT number(VARIANT *result, LONG value) { return V_VT(result) = VT_I4, V_I4(result) = value, S_OK; }
static HRESULT truth(VARIANT *result, BOOL value) { return V_VT(result) = VT_BOOL, V_BOOL(result) = value ? VARIANT_TRUE : VARIANT_FALSE, S_OK; }
static HRESULT string(VARIANT *result, const WCHAR *value) { return V_VT(result) = VT_BSTR, V_BSTR(result) = SysAllocString(value), S_OK; }

static HRESULT vector(VARIANT *result, VARTYPE type, LONG count, const void *items) {
  return V_VT(result) = VT_ARRAY | type, V_ARRAY(result) = array_of(type, count, items), S_OK;
}

METHOD get_current(Object *self, PROPERTYID id, BOOL ignore_default, VARIANT *result) {
  HWND window = self->window;
  CONTROLTYPEID type = type_of(self);
  LONG style = GetWindowLongW(window, GWL_STYLE);
  BOOL edit = type == UIA_EditControlTypeId, combo = type == UIA_ComboBoxControlTypeId, cell = type == UIA_DataItemControlTypeId;
  GUITHREADINFO thread = {sizeof thread};
  GetGUIThreadInfo(GetWindowThreadProcessId(window, NULL), &thread);
  RECT r;
  GetWindowRect(window, &r);
  WCHAR *item = self->row == WHOLE ? NULL : item_text(window, self->row, self->column);
  WCHAR *formula = item ? wcschr(item, '=') : NULL;

  if (id == UIA_SpreadsheetItemFormulaPropertyId && formula) return string(result, formula);
  if (formula) *formula = 0;
  if (id == UIA_RuntimeIdPropertyId) return vector(result, VT_I4, 4, (LONG[]){42, HandleToLong(window), self->row, self->column});
  if (id == UIA_BoundingRectanglePropertyId) return vector(result, VT_R8, 4, (double[]){r.left, r.top, r.right - r.left, r.bottom - r.top});
  if (id == UIA_ControlTypePropertyId) return number(result, type);
  if (id == UIA_NativeWindowHandlePropertyId && !item) return number(result, HandleToLong(window));
  if (id == UIA_NamePropertyId && item) return string(result, item);
  if (id == UIA_NamePropertyId && (is(window, "Button") || is(window, "Static"))) return string(result, text_of(window));
  if (id == UIA_NamePropertyId && !(edit && (style & ES_PASSWORD))) return string(result, text_of(GetWindow(window, GW_HWNDPREV)));
  if (id == UIA_HasKeyboardFocusPropertyId) return truth(result, thread.hwndFocus == window);
  if (id == UIA_IsEnabledPropertyId) return truth(result, IsWindowEnabled(window));
  if (id == UIA_IsOffscreenPropertyId) return truth(result, !IsWindowVisible(window));
  if (id == UIA_IsPasswordPropertyId) return truth(result, edit && (style & ES_PASSWORD));
  if (id == UIA_IsKeyboardFocusablePropertyId || id == UIA_IsTextPatternAvailablePropertyId) return truth(result, edit);
  if (id == UIA_IsSpreadsheetPatternAvailablePropertyId) return truth(result, type == UIA_DataGridControlTypeId && is_labelled(window, L"Sheet"));
  if (id == UIA_LegacyIAccessibleDefaultActionPropertyId) return string(result, type == UIA_MenuItemControlTypeId ? L"Execute" : L"");
  /* A password's too, as a careless provider would; and none for several lines, as in a terminal. */
  if (id == UIA_ValueValuePropertyId && (combo || (edit && !(style & ES_MULTILINE)))) return string(result, text_of(window));
  if (id == UIA_ValueValuePropertyId && cell && is_labelled(window, L"Sheet")) return string(result, item);
  if (id == UIA_RangeValueValuePropertyId && type == UIA_SliderControlTypeId)
    return V_VT(result) = VT_R8, V_R8(result) = SendMessageW(window, SBM_GETPOS, 0, 0), S_OK;
  if (id == UIA_ExpandCollapseExpandCollapseStatePropertyId && combo)
    return number(result, expanded == window ? ExpandCollapseState_Expanded : ExpandCollapseState_Collapsed);
  if (id == UIA_SelectionItemIsSelectedPropertyId && item && !cell)
    return truth(result, SendMessageW(window, type == UIA_ListItemControlTypeId ? CB_GETCURSEL : LB_GETCURSEL, 0, 0) == self->row);
  if (id == UIA_ToggleToggleStatePropertyId && type == UIA_CheckBoxControlTypeId) return number(result, SendMessageW(window, BM_GETCHECK, 0, 0));
  if (id == UIA_ToggleToggleStatePropertyId && !ignore_default) return number(result, ToggleState_Indeterminate);
  V_VT(result) = VT_UNKNOWN;
  return make(&condition_table, NULL, WHOLE, WHOLE, &V_UNKNOWN(result));
}

METHOD get_cached(Object *self, PROPERTYID id, BOOL ignore_default, VARIANT *result) {
  return self->wanted[id - UIA_RuntimeIdPropertyId] ? get_current(self, id, ignore_default, result) : E_INVALIDARG;
}

METHOD get_children(Object *self, void **result) {
  int count;
  *result = NULL;
  if (!(self->scope & TreeScope_Children)) return E_INVALIDARG;
  count_children(self, &count);
  if (!count) return S_OK;
  make(&children_table, self, self->row, self->column, result);
  if (self->scope != TreeScope_Subtree) ((Object *)*result)->scope = TreeScope_Element;
  return S_OK;
}

static BOOL holds_broken(HWND window) {
  for (HWND child = GetWindow(window, GW_CHILD); child; child = GetWindow(child, GW_HWNDNEXT))
    if (is_labelled(child, L"Broken")) return TRUE;
  return FALSE;
}

METHOD build_cache(Object *self, Object *request, Object **result) {
  if (!IsWindow(self->window)) return UIA_E_ELEMENTNOTAVAILABLE;
  if (request->scope == TreeScope_Subtree && holds_broken(self->window)) return E_FAIL;
  if (request->scope != TreeScope_Element && is_labelled(self->window, L"Broken")) return E_FAIL;
  make(&element_table, request, self->row, self->column, result);
  (*result)->window = self->window;
  return S_OK;
}

METHOD set_focus(Object *self) {
  DWORD thread = GetWindowThreadProcessId(self->window, NULL);
  AttachThreadInput(GetCurrentThreadId(), thread, TRUE);
  SetFocus(self->window);
  AttachThreadInput(GetCurrentThreadId(), thread, FALSE);
  return S_OK;
}

static const IUIAutomationElementVtbl element_table = {
    UNKNOWN,
    .SetFocus = (void *)set_focus,
    .BuildUpdatedCache = (void *)build_cache,
    .GetCurrentPropertyValueEx = (void *)get_current,
    .GetCachedPropertyValueEx = (void *)get_cached,
    .GetCurrentPatternAs = (void *)get_pattern,
    .GetCachedChildren = (void *)get_children};

/* The library */

static HRESULT is_condition(Object *condition) { return condition->table == &condition_table ? S_OK : E_INVALIDARG; }
METHOD add_property(Object *self, PROPERTYID id) { return self->wanted[id - UIA_RuntimeIdPropertyId] = TRUE, S_OK; }
METHOD put_scope(Object *self, enum TreeScope scope) { return self->scope = scope, S_OK; }
METHOD put_filter(Object *self, Object *filter) { return is_condition(filter); }

static const IUIAutomationCacheRequestVtbl request_table = {
    UNKNOWN, .AddProperty = (void *)add_property, .put_TreeScope = (void *)put_scope, .put_TreeFilter = (void *)put_filter};

METHOD from_handle(Object *self, HWND window, void *result) { return make(&element_table, &(Object){.window = window}, WHOLE, WHOLE, result); }
METHOD new_request(Object *self, void *result) { return make(&request_table, NULL, WHOLE, WHOLE, result); }
METHOD view(Object *self, void *result) { return make(&condition_table, NULL, WHOLE, WHOLE, result); }
METHOD put_timeout(Object *self, DWORD ms) { return S_OK; }
METHOD put_auto_focus(Object *self, BOOL value) { return auto_focus = value, S_OK; }

METHOD get_focused(Object *self, void *result) {
  GUITHREADINFO thread = {sizeof thread};
  GetGUIThreadInfo(GetWindowThreadProcessId(GetForegroundWindow(), NULL), &thread);
  return from_handle(self, thread.hwndFocus, result);
}

METHOD property_is(Object *self, PROPERTYID id, VARIANT value, void *result) {
  return id == UIA_IsOffscreenPropertyId && V_VT(&value) == VT_BOOL && !V_BOOL(&value) ? view(self, result) : E_INVALIDARG;
}

METHOD both(Object *self, Object *one, Object *other, void *result) {
  return is_condition(one) == S_OK && is_condition(other) == S_OK ? view(self, result) : E_INVALIDARG;
}

static const IUIAutomation2Vtbl automation_table = {
    UNKNOWN,
    .ElementFromHandle = (void *)from_handle,
    .GetFocusedElement = (void *)get_focused,
    .get_RawViewCondition = (void *)view,
    .get_ControlViewCondition = (void *)view,
    .CreateCacheRequest = (void *)new_request,
    .CreatePropertyCondition = (void *)property_is,
    .CreateAndCondition = (void *)both,
    .put_AutoSetFocus = (void *)put_auto_focus,
    .put_TransactionTimeout = (void *)put_timeout};

METHOD create(Object *self, IUnknown *outer, REFIID interface_id, void **result) {
  return IsEqualIID(interface_id, &IID_IUIAutomation2) ? make(&automation_table, NULL, WHOLE, WHOLE, result) : E_NOINTERFACE;
}

static const IClassFactoryVtbl factory_table = {UNKNOWN, .CreateInstance = (void *)create};

__declspec(dllexport) HRESULT WINAPI DllGetClassObject(REFCLSID class_id, REFIID interface_id, void **result) {
  return IsEqualCLSID(class_id, &CLSID_CUIAutomation8) ? make(&factory_table, NULL, WHOLE, WHOLE, result) : CLASS_E_CLASSNOTAVAILABLE;
}
