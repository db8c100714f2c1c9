/** `import source from './entry.ts?script'` gives that entry, bundled for a page, as text. See scripts/build.ts. */
declare module '*?script' {
  const source: string;
  export default source;
}
