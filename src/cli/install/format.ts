export type Value = string | string[] | { [key: string]: Value };

/** A configuration file format. Edits keep the file's comments and layout. */
export interface Format {
  /** Throws where the text is not valid, naming the line. */
  read(text: string): unknown;
  set(text: string, path: string[], value: Value): string;
}
