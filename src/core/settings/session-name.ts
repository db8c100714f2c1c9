export function isSessionName(name: string): boolean {
  return /^[a-z\d][\w-]{0,39}$/i.test(name);
}
