// Adds, names, deletes and downloads the files of the open program, within its limits.

import type {Folder} from "./folder.ts";
import type {Page, Site} from "./page.ts";
import type {Panel} from "./panel.ts";
import {type CodeFile, fits, isCodeName, kMostCharacters, kMostFiles, type Program} from "./programs.ts";

export interface ProgramOwner {
  program(): Program;
  edit(change: (program: Program) => unknown): void;
  show(name: string): void;
}

export class FileActions {
  #page: Page;
  #site: Site;
  #panel: Panel;
  #folder: Folder;
  #owner: ProgramOwner;

  constructor(page: Page, site: Site, panel: Panel, folder: Folder, owner: ProgramOwner) {
    this.#page = page;
    this.#site = site;
    this.#panel = panel;
    this.#folder = folder;
    this.#owner = owner;
  }

  // Another tab may change it while a question is open.
  get #program() {
    return this.#owner.program();
  }

  // Code of the same name is replaced only if the user agrees.
  async add(files: File[]) {
    const panel = this.#panel;
    const data = files.filter((file) => !isCodeName(file.name));
    if (!this.#folder.hasRoom(this.#program, data)) return panel.tell(panel.say("tooMuchData", this.#site.kMostMegabytes));
    const code = await this.read(files.filter((file) => isCodeName(file.name)));
    if (!code) return;
    const replaced = this.#program.files.filter(({name}) => code.some((file) => file.name === name));
    const question = panel.say("reallyReplace", replaced.map((file) => file.name).join(", "));
    if (replaced.length > 0 && await panel.ask(question, panel.say("Replace")) === undefined) return;
    const all = [...this.#program.files.map((file) => code.find(({name}) => name === file.name) ?? file),
                 ...code.filter(({name}) => !replaced.some((file) => file.name === name))];
    if (!fits(all)) return void this.refuseCode();
    for (const file of data) {
      const bytes = await this.#bytesOf(file);
      if (bytes) this.#folder.add(this.#program, file.name, bytes);
    }
    this.#owner.edit((program) => (program.files = all));
    if (code.length > 0) this.#owner.show(code[0].name);
    if (data.length > 0) await this.#folder.keep(this.#program).catch(() => panel.tell(panel.say("dataNotKept", data[0].name)));
  }

  // Adds a file, unless there is one to rename.
  async name(renamed?: string) {
    const panel = this.#panel;
    if (!renamed && this.#program.files.length === kMostFiles) return void this.refuseCode();
    const name = await panel.ask(panel.say("fileName"), panel.say("ok"), renamed ?? "");
    if (name === undefined || name === renamed) return;
    if (!isCodeName(name) || this.#program.files.some((file) => file.name === name)) return panel.tell(panel.say("badName"));
    panel.tell("");
    this.#owner.edit(({files}) => {
      const file = files.find((each) => each.name === renamed);
      return file ? (file.name = name) : files.push({name, text: ""});
    });
    this.#owner.show(name);
  }

  async remove(name: string) {
    if (await this.mayRemove(name)) this.#owner.edit((program) => (program.files = program.files.filter((file) => file.name !== name)));
  }

  async mayRemove(name: string) {
    return await this.#panel.ask(this.#panel.say("reallyRemove", name), this.#panel.say("remove")) !== undefined;
  }

  download() {
    for (const {name, text} of this.#program.files) this.#page.files.download(name, new TextEncoder().encode(text));
  }

  refuseCode() {
    this.#panel.tell(this.#panel.say("tooMuchCode", kMostFiles, kMostCharacters));
    return false;
  }

  async #bytesOf(file: File) {
    try {
      return new Uint8Array(await file.arrayBuffer());
    } catch {
      return void this.#panel.tell(this.#panel.say("unreadable", file.name));
    }
  }

  // The C++ knows the encodings. Nothing if they are refused.
  async read(files: File[]) {
    const kScratch = "/tmp/code";
    const code: CodeFile[] = [];
    for (const file of files) {
      if (file.size > 4 * kMostCharacters) return void this.refuseCode();
      const bytes = await this.#bytesOf(file);
      if (!bytes) return undefined;
      this.#site.fs.writeFile(kScratch, bytes);
      code.push({name: file.name, text: this.#page.ask("pageTextOfFile", kScratch)});
    }
    return fits(code) ? code : void this.refuseCode();
  }
}
