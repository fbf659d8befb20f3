// What the editor and the worker's owner see of the page. app/ui/own_code/editor.h is the C++'s side.

type Value = string | number | boolean;

export interface Page {
  call(name: string, ...values: Value[]): number;
  ask(name: string, ...values: Value[]): string;
  send(name: string, ...values: Value[]): number | false;
  copyIn(bytes: Uint8Array): number;
  files: {download(name: string, bytes: Uint8Array): void};
}

// The page's files in memory, network.js and kept_files.js.
export interface Site {
  fs: typeof FS;
  fetchLater(name: string): Promise<Response>;
  ownAddress(name: string): string;
  keepFiles(keys: string[], bytesOf: (key: string) => Uint8Array): Promise<void>;
  keptFile(key: string): Promise<Uint8Array | undefined>;
  newKey(size: number): string;
  kMostMegabytes: number;
}

export interface Look {
  language: string;
  dark: boolean;
  words: Record<string, string>;
  colours: Record<string, string>;
}

export interface Place {
  file: string;
  line: number;
}

export interface Problem {
  severity: "fault" | "warning" | "hint";
  title: string;
  detail: string;
  places: Place[];
}

export interface ThreadLine extends Place {
  values: string;
  isCurrent: boolean;
  isBlamed: boolean;
}

export interface Given {
  arguments: string[];
  input: string;
}

export interface Report {
  problems: Problem[];
  threadLines: ThreadLine[];
  pinned?: number[];
  busy?: {text: string; done: number};  // `done` is below 0 where it is not known
  given?: Given;
  isSettled?: boolean;  // nothing is being compiled, run or launched
  hasViews?: boolean;
}

export interface RunRequest extends Given {
  compiled: string[];
  kernel: string;  // the file to launch if none has a main
}
