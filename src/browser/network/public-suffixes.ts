// Built as a file of its own (see LIBRARIES in the build), because the public suffix list is large.
export { getDomain as default } from 'tldts';
