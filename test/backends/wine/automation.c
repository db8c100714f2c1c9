/*
 * A mock of UI Automation's client library, of which Wine has too little. It describes standard Win32 controls.
 * It is compiled against the real interface definitions, so the back end's slots, ids and layouts are put to the test:
 * a method that is not filled in here is a null pointer.
 */
#define COBJMACROS
#define CONST_VTABLE
#include <windows.h>
#include <initguid.h>
#include <oleacc.h>
#include <uiautomationclient.h>

/* Every kind of object: an element or its list of children, a condition, a request, the library itself. */
typedef struct {
  const void *table;
  LONG references;
  HWND window;
  enum TreeScope scope;
  BOOL wanted[200];
} Object;

static HRESULT make(const void *table, HWND window, const void *request, void *result) {
  Object *object = calloc(1, sizeof(Object));
  if (request) *object = *(const Object *)request;
  object->table = table;
  object->references = 1;
  object->window = window;
  *(Object **)result = object;
  return S_OK;
}

static ULONG WINAPI add_reference(void *self) { return ++((Object *)self)->references; }

static ULONG WINAPI release(void *self) {
  Object *object = self;
  if (--object->references) return object->references;
  object->table = NULL;
  free(object);
  return 0;
}

#define UNKNOWN .AddRef = (void *)add_reference, .Release = (void *)release
static const IUIAutomationElementVtbl element_table;
static const IUIAutomationConditionVtbl condition_table = {UNKNOWN};

/* With an index past the last, null, and the number of children in `count`. */
static HWND child_at(HWND parent, int index, int *count) {
  *count = 0;
  for (HWND child = GetWindow(parent, GW_CHILD); child; child = GetWindow(child, GW_HWNDNEXT))
    if (IsWindowVisible(child) && (*count)++ == index) return child;
  return NULL;
}

static HRESULT WINAPI get_length(IUIAutomationElementArray *self, int *length) {
  child_at(((Object *)self)->window, -1, length);
  return S_OK;
}

static HRESULT WINAPI get_element(IUIAutomationElementArray *self, int index, IUIAutomationElement **result) {
  int count;
  return make(&element_table, child_at(((Object *)self)->window, index, &count), self, result);
}

static const IUIAutomationElementArrayVtbl array_table = {UNKNOWN, .get_Length = get_length, .GetElement = get_element};

static HRESULT WINAPI get_children(IUIAutomationElement *self, IUIAutomationElementArray **result) {
  Object *element = (Object *)self;
  *result = NULL;
  if (element->scope != TreeScope_Subtree) return E_INVALIDARG;
  return GetWindow(element->window, GW_CHILD) ? make(&array_table, element->window, element, result) : S_OK;
}

static HRESULT WINAPI build_cache(IUIAutomationElement *self, IUIAutomationCacheRequest *request, IUIAutomationElement **result) {
  HWND window = ((Object *)self)->window;
  return IsWindow(window) ? make(&element_table, window, request, result) : (HRESULT)0x80040201;
}

static HRESULT WINAPI set_focus(IUIAutomationElement *self) {
  HWND window = ((Object *)self)->window;
  DWORD thread = GetWindowThreadProcessId(window, NULL);
  AttachThreadInput(GetCurrentThreadId(), thread, TRUE);
  SetFocus(window);
  AttachThreadInput(GetCurrentThreadId(), thread, FALSE);
  return S_OK;
}

static HRESULT number(VARIANT *result, LONG value) { return V_VT(result) = VT_I4, V_I4(result) = value, S_OK; }
static HRESULT truth(VARIANT *result, BOOL value) { return V_VT(result) = VT_BOOL, V_BOOL(result) = value ? VARIANT_TRUE : VARIANT_FALSE, S_OK; }

static HRESULT text(VARIANT *result, HWND window) {
  static WCHAR buffer[20000];
  buffer[SendMessageW(window, WM_GETTEXT, ARRAYSIZE(buffer), (LPARAM)buffer)] = 0;
  return V_VT(result) = VT_BSTR, V_BSTR(result) = SysAllocString(buffer), S_OK;
}

static HRESULT vector(VARIANT *result, VARTYPE type, LONG count, const void *items) {
  V_VT(result) = VT_ARRAY | type;
  V_ARRAY(result) = SafeArrayCreateVector(type, 0, count);
  memcpy(V_ARRAY(result)->pvData, items, count * V_ARRAY(result)->cbElements);
  return S_OK;
}

/* Wine's headers lack the text interfaces, so these places are from Microsoft's type library. */
static HRESULT WINAPI get_text(Object *self, int most, BSTR *result) {
  VARIANT value;
  text(&value, self->window);
  return *result = V_BSTR(&value), S_OK;
}

static const void *range_table[] = {NULL, add_reference, release, [12] = get_text};
static HRESULT WINAPI count_ranges(Object *self, int *length) { return *length = 1, S_OK; }
static HRESULT WINAPI get_range(Object *self, int index, void **result) { return make(range_table, self->window, NULL, result); }
static const void *ranges_table[] = {NULL, add_reference, release, count_ranges, get_range};
static HRESULT WINAPI get_ranges(Object *self, void **result) { return make(ranges_table, self->window, NULL, result); }
static const void *pattern_table[] = {NULL, add_reference, release, [6] = get_ranges};

static HRESULT WINAPI get_pattern(IUIAutomationElement *self, PATTERNID id, REFIID interface_id, void **result) {
  return id == UIA_TextPatternId ? make(pattern_table, ((Object *)self)->window, NULL, result) : E_NOINTERFACE;
}

static HRESULT WINAPI get_property(IUIAutomationElement *self, PROPERTYID id, BOOL ignore_default, VARIANT *result) {
  Object *element = (Object *)self;
  HWND window = element->window;
  char kind[64];
  GetClassNameA(window, kind, sizeof kind);
  LONG style = GetWindowLongW(window, GWL_STYLE);
  BOOL edit = strstr(kind, "Edit") != NULL, button = !strcmp(kind, "Button");
  BOOL box = button && (style & BS_TYPEMASK) == BS_AUTOCHECKBOX;
  GUITHREADINFO thread = {sizeof thread};
  GetGUIThreadInfo(GetWindowThreadProcessId(window, NULL), &thread);
  RECT r;
  GetWindowRect(window, &r);

  if (!element->wanted[id - UIA_RuntimeIdPropertyId]) return E_INVALIDARG;
  if (id == UIA_RuntimeIdPropertyId) return vector(result, VT_I4, 2, (LONG[]){42, HandleToLong(window)});
  if (id == UIA_BoundingRectanglePropertyId) return vector(result, VT_R8, 4, (double[]){r.left, r.top, r.right - r.left, r.bottom - r.top});
  if (id == UIA_ControlTypePropertyId)
    return number(result, edit ? UIA_EditControlTypeId : box ? UIA_CheckBoxControlTypeId : button ? UIA_ButtonControlTypeId : UIA_TextControlTypeId);
  if (id == UIA_NamePropertyId && !edit) return text(result, window);
  if (id == UIA_NamePropertyId && !(style & ES_PASSWORD)) return text(result, GetWindow(window, GW_HWNDPREV));
  if (id == UIA_HasKeyboardFocusPropertyId) return truth(result, thread.hwndFocus == window);
  if (id == UIA_IsEnabledPropertyId) return truth(result, IsWindowEnabled(window));
  if (id == UIA_IsOffscreenPropertyId) return truth(result, !IsWindowVisible(window));
  if (id == UIA_IsPasswordPropertyId) return truth(result, edit && (style & ES_PASSWORD));
  if (id == UIA_IsKeyboardFocusablePropertyId || id == UIA_IsTextPatternAvailablePropertyId) return truth(result, edit);
  /* A password's too, as a careless provider would; and none for several lines, as in a terminal. */
  if (id == UIA_ValueValuePropertyId && edit && !(style & ES_MULTILINE)) return text(result, window);
  if (id == UIA_ToggleToggleStatePropertyId && box) return number(result, SendMessageW(window, BM_GETCHECK, 0, 0));
  if (id == UIA_ToggleToggleStatePropertyId && !ignore_default) return number(result, 2);
  V_VT(result) = VT_UNKNOWN;
  return make(&condition_table, NULL, NULL, &V_UNKNOWN(result));
}

static const IUIAutomationElementVtbl element_table = {
    UNKNOWN,
    .SetFocus = set_focus,
    .BuildUpdatedCache = build_cache,
    .GetCachedPropertyValueEx = get_property,
    .GetCurrentPatternAs = get_pattern,
    .GetCachedChildren = get_children};

static HRESULT is_condition(IUIAutomationCondition *condition) { return condition->lpVtbl == &condition_table ? S_OK : E_INVALIDARG; }
static HRESULT WINAPI add_property(IUIAutomationCacheRequest *self, PROPERTYID id) { return ((Object *)self)->wanted[id - UIA_RuntimeIdPropertyId] = TRUE, S_OK; }
static HRESULT WINAPI put_scope(IUIAutomationCacheRequest *self, enum TreeScope scope) { return ((Object *)self)->scope = scope, S_OK; }
static HRESULT WINAPI put_filter(IUIAutomationCacheRequest *self, IUIAutomationCondition *filter) { return is_condition(filter); }

static const IUIAutomationCacheRequestVtbl request_table = {
    UNKNOWN, .AddProperty = add_property, .put_TreeScope = put_scope, .put_TreeFilter = put_filter};

static HRESULT WINAPI from_handle(IUIAutomation2 *self, UIA_HWND window, IUIAutomationElement **result) { return make(&element_table, window, NULL, result); }
static HRESULT WINAPI new_request(IUIAutomation2 *self, IUIAutomationCacheRequest **result) { return make(&request_table, NULL, NULL, result); }
static HRESULT WINAPI view(IUIAutomation2 *self, IUIAutomationCondition **result) { return make(&condition_table, NULL, NULL, result); }
static HRESULT WINAPI put_timeout(IUIAutomation2 *self, DWORD ms) { return S_OK; }

static HRESULT WINAPI property_is(IUIAutomation2 *self, PROPERTYID id, VARIANT value, IUIAutomationCondition **result) {
  return id == UIA_IsOffscreenPropertyId && V_VT(&value) == VT_BOOL && !V_BOOL(&value) ? view(self, result) : E_INVALIDARG;
}

static HRESULT WINAPI both(IUIAutomation2 *self, IUIAutomationCondition *one, IUIAutomationCondition *other, IUIAutomationCondition **result) {
  return is_condition(one) == S_OK && is_condition(other) == S_OK ? view(self, result) : E_INVALIDARG;
}

static const IUIAutomation2Vtbl automation_table = {
    UNKNOWN,
    .ElementFromHandle = from_handle,
    .get_RawViewCondition = view,
    .get_ControlViewCondition = view,
    .CreateCacheRequest = new_request,
    .CreatePropertyCondition = property_is,
    .CreateAndCondition = both,
    .put_TransactionTimeout = put_timeout};

static HRESULT WINAPI create(IClassFactory *self, IUnknown *outer, REFIID interface_id, void **result) {
  return IsEqualIID(interface_id, &IID_IUIAutomation2) ? make(&automation_table, NULL, NULL, result) : E_NOINTERFACE;
}

static const IClassFactoryVtbl factory_table = {UNKNOWN, .CreateInstance = create};

__declspec(dllexport) HRESULT WINAPI DllGetClassObject(REFCLSID class_id, REFIID interface_id, void **result) {
  return IsEqualCLSID(class_id, &CLSID_CUIAutomation8) ? make(&factory_table, NULL, NULL, result) : CLASS_E_CLASSNOTAVAILABLE;
}
