// What the tools call. They load it on first use.

export { extract } from '../reading/extract.ts';
export { screenshot } from '../reading/screenshot.ts';
export { snapshot } from '../reading/snapshot.ts';
export { click } from './click.ts';
export { evaluate } from './evaluate.ts';
export { exec } from './exec.ts';
export { dropFiles, upload } from './files.ts';
export { go, resolveDialog } from './go.ts';
export { elementInWords, stepsInWords, typingInWords } from './intent.ts';
export { modifiersFor } from './keys.ts';
export { act } from './page-action.ts';
export { drag, useMouse } from './pointer.ts';
export { scroll } from './scroll.ts';
export { press, type } from './type.ts';
export { waitFor } from './wait.ts';
