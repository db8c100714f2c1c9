/** Whether leaving the document would bring up the leave-page dialog. Chrome shows none on a page that was never used. */
export function warnsBeforeUnload(): boolean {
  if (!navigator.userActivation.hasBeenActive) return false;
  // This event has no constructor.
  const event = document.createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  return !dispatchEvent(event) || Boolean(event.returnValue);
}
