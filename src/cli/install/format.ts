export type Value = string | string[] | { [key: string]: Value };

/** A configuration language, edited in place so that comments and layout stay. */
export interface Format {
  /** Throws where the text is not valid, naming the line. */
  read(text: string): unknown;
  set(text: string, path: string[], value: Value): string;
}
