export interface Download {
  name: string;
  state: 'in_progress' | 'completed' | 'failed';
  /** The bytes received so far. */
  size: number;
  path: string | null;
  modified: string;
}

/** A download that has just started, under a name that every file system accepts. */
export function newDownload(suggestedName: string): Download {
  const name = suggestedName.replace(/[\p{Cc}/\\:*?"<>|]/gu, '_').replace(/^[. ]+|[. ]+$/g, '') || 'download';
  return { name, path: null, size: 0, modified: new Date().toISOString(), state: 'in_progress' };
}
