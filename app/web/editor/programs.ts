// The user's programs, each under a key of its own in the browser's storage. Opening one replaces no other.

import type {Given} from "./page.ts";

const kPrefix = "gridlens-program/";
const kCopiesKept = 8;
export const kMostFiles = 20;
export const kMostCharacters = 500_000;

export interface CodeFile {
  name: string;
  text: string;
}

export interface Code extends Given {
  files: CodeFile[];
}

export interface Program extends Code {
  id: string;
  data: Record<string, string>;  // by name, the keys of kept_files.js
  changed: number;
  isOwn: boolean;  // or else it is still as an example or a link gave it
}

export const isCodeName = (name: string) => /^[^/\\]{1,100}\.(cu|cuh|cpp|cc|c|h|hpp)$/i.test(name);
export const isCompiled = (name: string) => /\.(cu|cpp|cc|c)$/i.test(name);
export const lengthOf = (files: CodeFile[]) => files.reduce((sum, file) => sum + file.text.length, 0);
export const fits = (files: CodeFile[]) => files.length <= kMostFiles && lengthOf(files) <= kMostCharacters;

// Links and storage may hold anything.
export function isCode(value: unknown): value is Code {
  const {files, arguments: words, input} = (value ?? {}) as Code;
  const isFile = (file?: CodeFile) => typeof file?.text === "string" && typeof file.name === "string" && isCodeName(file.name);
  return Array.isArray(files) && files.length > 0 && files.every(isFile) &&
         new Set(files.map((file) => file.name)).size === files.length &&
         Array.isArray(words) && words.every((word) => typeof word === "string") && typeof input === "string";
}

export function newProgram({files, arguments: words = [], input = ""}: Partial<Code> & {files: CodeFile[]}): Program {
  const id = Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
  return {id, files, arguments: words, input, data: {}, changed: Date.now(), isOwn: false};
}

export function keptProgram(id?: string): Program | undefined {
  try {
    const kept = JSON.parse(localStorage.getItem(kPrefix + id) ?? "");
    return isCode(kept) ? {...newProgram(kept), ...kept} : undefined;
  } catch {
    return undefined;
  }
}

// The last one changed comes first.
export function keptPrograms(): Program[] {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(kPrefix)).map((key) => key.slice(kPrefix.length));
    return ids.flatMap((id) => keptProgram(id) ?? []).sort((a, b) => b.changed - a.changed);
  } catch {
    return [];
  }
}

// False if the browser refuses.
export function keepProgram(program: Program) {
  try {
    localStorage.setItem(kPrefix + program.id, JSON.stringify(program));
    return true;
  } catch {
    return false;
  }
}

export function forgetProgram(id: string) {
  if (keptProgram(id)) localStorage.removeItem(kPrefix + id);
}

// Those that the user has not changed are kept only for the tabs that may still show them.
export function forgetOldCopies() {
  for (const {id} of keptPrograms().filter((program) => !program.isOwn).slice(kCopiesKept)) forgetProgram(id);
}

// Only another tab's changes are heard.
export function onProgramChanged(hear: (id: string) => void) {
  addEventListener("storage", ({key}) => key?.startsWith(kPrefix) && hear(key.slice(kPrefix.length)));
}
