/** To the main world, with a code editor's root element as `submitter`. It answers with EDITOR_TEXT if it can. */
export const ASK_EDITOR_TEXT = 'deskhand:ask-editor-text';
/** From the main world. `detail` is the editor's text. */
export const EDITOR_TEXT = 'deskhand:editor-text';
