// The macOS calls that Deskhand makes, each as [result, ...parameters]. None is variadic or needs Objective-C.
import {
  bool,
  bytes,
  double,
  float,
  int,
  library,
  none,
  out,
  pointer,
  struct,
  uint,
  uint8,
  uint16,
  utf8,
  word,
} from '../native/ffi.ts';

const framework = (name: string) => `/System/Library/Frameworks/${name}.framework/${name}`;
export const CORE_FOUNDATION = framework('CoreFoundation');
export const CORE_GRAPHICS = framework('CoreGraphics');
export const APPLICATION_SERVICES = framework('ApplicationServices');
export const CARBON = framework('Carbon');

const CFTypeRef = pointer;
const CGPoint = struct({ x: double, y: double });
/** An origin and a size; four doubles are passed in the same way whether or not they are nested. */
const CGRect = struct({ x: double, y: double, width: double, height: double });
const CFRange = struct({ location: word, length: word });

export const cf = library(CORE_FOUNDATION, {
  CFRetain: [CFTypeRef, CFTypeRef],
  CFRelease: [none, CFTypeRef],
  CFEqual: [bool, CFTypeRef, CFTypeRef],
  CFHash: [word, CFTypeRef],
  CFGetTypeID: [word, CFTypeRef],
  CFStringGetTypeID: [word],
  CFNumberGetTypeID: [word],
  CFBooleanGetTypeID: [word],
  CFArrayGetTypeID: [word],
  CFStringCreateWithCString: [CFTypeRef, CFTypeRef, utf8, uint],
  CFStringGetLength: [word, CFTypeRef],
  CFStringGetCharacters: [none, CFTypeRef, CFRange, bytes],
  CFNumberCreate: [CFTypeRef, CFTypeRef, word, bytes],
  CFNumberGetValue: [bool, CFTypeRef, word, out(double)],
  CFBooleanGetValue: [bool, CFTypeRef],
  CFArrayCreate: [CFTypeRef, CFTypeRef, bytes, word, pointer],
  CFArrayGetCount: [word, CFTypeRef],
  CFArrayGetValueAtIndex: [CFTypeRef, CFTypeRef, word],
  CFDictionaryCreate: [CFTypeRef, CFTypeRef, bytes, bytes, word, pointer, pointer],
  CFDictionaryGetValue: [CFTypeRef, CFTypeRef, CFTypeRef],
  CFDataCreate: [CFTypeRef, CFTypeRef, bytes, word],
  CFDataGetBytePtr: [pointer, CFTypeRef],
  CFURLCreateFromFileSystemRepresentation: [CFTypeRef, CFTypeRef, bytes, word, bool],
  CFURLCopyResourcePropertyForKey: [bool, CFTypeRef, CFTypeRef, out(CFTypeRef), pointer],
  CFRunLoopGetCurrent: [CFTypeRef],
  CFRunLoopAddSource: [none, CFTypeRef, CFTypeRef, CFTypeRef],
  CFRunLoopRemoveSource: [none, CFTypeRef, CFTypeRef, CFTypeRef],
  CFRunLoopRunInMode: [int, CFTypeRef, double, bool],
});

export const cg = library(CORE_GRAPHICS, {
  CGSessionCopyCurrentDictionary: [CFTypeRef],
  CGPreflightScreenCaptureAccess: [bool],
  CGRequestScreenCaptureAccess: [bool],

  CGGetActiveDisplayList: [int, uint, bytes, out(uint)],
  CGMainDisplayID: [uint],
  CGDisplayBounds: [CGRect, uint],
  CGDisplayMirrorsDisplay: [uint, uint],
  CGDisplayCopyDisplayMode: [CFTypeRef, uint],
  CGDisplayModeGetWidth: [word, CFTypeRef],
  CGDisplayModeGetPixelWidth: [word, CFTypeRef],
  CGWindowListCopyWindowInfo: [CFTypeRef, uint, uint],
  CGRectMakeWithDictionaryRepresentation: [bool, CFTypeRef, bytes],

  CGEventCreate: [CFTypeRef, CFTypeRef],
  CGEventGetLocation: [CGPoint, CFTypeRef],
  CGEventCreateMouseEvent: [CFTypeRef, CFTypeRef, uint, CGPoint, uint],
  CGEventCreateScrollWheelEvent2: [CFTypeRef, CFTypeRef, uint, uint, int, int, int],
  CGEventCreateKeyboardEvent: [CFTypeRef, CFTypeRef, uint16, bool],
  CGEventKeyboardSetUnicodeString: [none, CFTypeRef, word, bytes],
  CGEventSetIntegerValueField: [none, CFTypeRef, uint, word],
  CGEventSetFlags: [none, CFTypeRef, word],
  CGEventGetType: [uint, CFTypeRef],
  CGEventPost: [none, uint, CFTypeRef],
  CGEventSourceSecondsSinceLastEventType: [double, int, uint],
  CGEventSourceCounterForEventType: [uint, int, uint],

  CGImageGetWidth: [word, CFTypeRef],
  CGImageGetHeight: [word, CFTypeRef],
  CGColorSpaceCreateWithName: [CFTypeRef, CFTypeRef],
  CGBitmapContextCreate: [CFTypeRef, pointer, word, word, word, word, CFTypeRef, uint],
  CGBitmapContextGetData: [pointer, CFTypeRef],
  CGContextSetInterpolationQuality: [none, CFTypeRef, int],
  CGContextDrawImage: [none, CFTypeRef, CGRect, CFTypeRef],
});

export const imageIO = library(framework('ImageIO'), {
  CGImageSourceCreateWithData: [CFTypeRef, CFTypeRef, CFTypeRef],
  CGImageSourceCreateImageAtIndex: [CFTypeRef, CFTypeRef, word, CFTypeRef],
});

export const services = library(APPLICATION_SERVICES, {
  AXIsProcessTrusted: [bool],
  AXIsProcessTrustedWithOptions: [bool, CFTypeRef],
  AXUIElementGetTypeID: [word],
  AXUIElementCreateSystemWide: [CFTypeRef],
  AXUIElementCreateApplication: [CFTypeRef, int],
  AXUIElementSetMessagingTimeout: [int, CFTypeRef, float],
  AXUIElementCopyAttributeValue: [int, CFTypeRef, CFTypeRef, out(CFTypeRef)],
  AXUIElementCopyMultipleAttributeValues: [int, CFTypeRef, CFTypeRef, uint, out(CFTypeRef)],
  AXUIElementCopyParameterizedAttributeValue: [int, CFTypeRef, CFTypeRef, CFTypeRef, out(CFTypeRef)],
  AXUIElementIsAttributeSettable: [int, CFTypeRef, CFTypeRef, out(uint8)],
  AXUIElementSetAttributeValue: [int, CFTypeRef, CFTypeRef, CFTypeRef],
  AXUIElementCopyActionNames: [int, CFTypeRef, out(CFTypeRef)],
  AXUIElementPerformAction: [int, CFTypeRef, CFTypeRef],
  AXUIElementCopyElementAtPosition: [int, CFTypeRef, float, float, out(CFTypeRef)],
  AXUIElementGetPid: [int, CFTypeRef, out(int)],
  // Not in the headers. It is the only link from an element to a window's number, and window managers rely on it.
  _AXUIElementGetWindow: [int, CFTypeRef, out(uint)],
  AXObserverCreate: [int, int, pointer, out(CFTypeRef)],
  AXObserverAddNotification: [int, CFTypeRef, CFTypeRef, CFTypeRef, word],
  AXObserverGetRunLoopSource: [CFTypeRef, CFTypeRef],
  AXValueGetTypeID: [word],
  AXValueGetType: [uint, CFTypeRef],
  AXValueGetValue: [bool, CFTypeRef, uint, bytes],
  AXValueCreate: [CFTypeRef, uint, bytes],

  PasteboardCreate: [int, CFTypeRef, out(CFTypeRef)],
  PasteboardClear: [int, CFTypeRef],
  PasteboardPutItemFlavor: [int, CFTypeRef, pointer, CFTypeRef, CFTypeRef, uint],
});

export const carbon = library(CARBON, {
  TISCopyCurrentKeyboardLayoutInputSource: [CFTypeRef],
  TISCopyCurrentASCIICapableKeyboardLayoutInputSource: [CFTypeRef],
  TISGetInputSourceProperty: [CFTypeRef, CFTypeRef, CFTypeRef],
  LMGetKbdType: [uint8],
});

export const coreServices = library(framework('CoreServices'), {
  LSCanURLAcceptURL: [int, CFTypeRef, CFTypeRef, uint, uint, out(uint8)],
  UCKeyTranslate: [int, pointer, uint16, uint16, uint, uint, uint, bytes, word, out(word), bytes],
});

export const libSystem = library('/usr/lib/libSystem.B.dylib', {
  proc_pidinfo: [int, int, int, word, bytes, int],
  proc_listchildpids: [int, int, bytes, int],
  proc_pidpath: [int, int, bytes, uint],
  // Not in the headers. Chromium relies on it too.
  responsibility_get_pid_responsible_for_pid: [int, int],
});

export const objc = library('/usr/lib/libobjc.A.dylib', {
  objc_autoreleasePoolPush: [pointer],
  objc_autoreleasePoolPop: [none, pointer],
});
