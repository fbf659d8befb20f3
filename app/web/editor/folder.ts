// The program's folder among the page's files in memory. Its data files are also kept in the browser.

import type {Site} from "./page.ts";
import type {Program} from "./programs.ts";

export const kFolder = "/program";

export class Folder {
  #site: Site;
  #data = new Map<string, Uint8Array>();  // by key, for the open program

  constructor(site: Site) {
    this.#site = site;
    site.fs.mkdir(kFolder);
  }

  // Gives the names of the data files that are gone.
  async bringBack({data}: Program) {
    const before = this.#data;
    const found = await Promise.all(Object.values(data).map(async (key) => [key, before.get(key) ?? await this.#site.keptFile(key)] as const));
    this.#data = new Map(found.flatMap(([key, bytes]) => (bytes ? [[key, bytes]] : [])));
    return Object.keys(data).filter((name) => !this.#data.has(data[name]));
  }

  hasRoom({data}: Program, files: File[]) {
    const staying = Object.keys(data).filter((name) => !files.some((file) => file.name === name));
    const sizes = [...staying.map((name) => this.#data.get(data[name])?.length ?? 0), ...files.map((file) => file.size)];
    return sizes.reduce((sum, size) => sum + size, 0) <= this.#site.kMostMegabytes << 20;
  }

  add(program: Program, name: string, bytes: Uint8Array) {
    program.data[name] = this.#site.newKey(bytes.length);
    this.#data.set(program.data[name], bytes);
  }

  // Rejects if the browser refuses.
  keep({data}: Program) {
    return this.#site.keepFiles(Object.values(data).filter((key) => this.#data.has(key)), (key) => this.#data.get(key)!);
  }

  write({files, data}: Program) {
    const {fs} = this.#site;
    for (const name of fs.readdir(kFolder).slice(2)) fs.unlink(`${kFolder}/${name}`);
    for (const {name, text} of files) fs.writeFile(`${kFolder}/${name}`, text);
    for (const [name, key] of Object.entries(data)) {
      const bytes = this.#data.get(key);
      if (bytes) fs.writeFile(`${kFolder}/${name}`, bytes);
    }
  }
}
