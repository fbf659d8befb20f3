// All that the first frame needs of the editor: it decides when to load the rest.

import {Runner} from "../worker/runner.ts";
import type {Editor} from "./editor.ts";
import type {Page, Site} from "./page.ts";
import {codeIn, Tab} from "./tab.ts";

const kScript = "editor.js";

export class Editing {
  readonly runner: Runner;
  #page: Page;
  #site: Site;
  #tab: Tab;
  #editor?: Editor;
  #loading?: Promise<Editor>;
  #attempts = 0;

  constructor(page: Page, site: Site) {
    this.#page = page;
    this.#site = site;
    this.#tab = new Tab(() => Boolean(page.call("pageIsEmbedded")));
    this.runner = new Runner(page, site, (files) => this.#editor?.offerWritten(files));
  }

  // From within the C++, so only "save", which does not call back, happens at once.
  tell(command: "save" | "open" | "exercise" | "leaveExercise" | "show" | "focus" | "run" | "link" | "tab", argument: string) {
    if (command === "save") return this.#editor?.save();
    void this.#withEditor((editor) => {
      if (command === "open") return editor.openLaunch(JSON.parse(argument));
      if (command === "exercise") return editor.openExercise(JSON.parse(argument));
      if (command === "leaveExercise") return editor.leaveExercise();
      if (command === "show") return editor.openLast();
      if (command === "focus") return editor.focus();
      return command === "run" ? editor.run() : editor.share(command);
    });
  }

  // Code in a link is shown and not run. At the start, the editor also comes back if it was open.
  async followLink(link: string, isStart: boolean) {
    const code = codeIn(link);
    if (code) return this.#withEditor((editor) => editor.openLinked(code));
    if (isStart && this.#tab.wasEditing(link)) return this.#withEditor((editor) => editor.openLast());
  }

  // Whether these files are the editor's to open: a new program, or more for the one on screen.
  takes(files: File[]) {
    const has = (pattern: RegExp) => files.some((file) => pattern.test(file.name));
    if (files.length === 0 || has(/\.(toml|gridlens|ptx)$/i)) return false;
    const isProgram = has(/\.cu$/i) || (has(/\.cuh$/i) && !this.#editor?.isOpen);
    const addsToProgram = this.#editor?.isOpen && !this.#editor.holdsExercise && (!has(/\.(png|jpe?g|bmp|p[bgp]m|gif|webp|tiff?)$/i) || this.#editor.runsProgram);
    if (!isProgram && !addsToProgram) return false;
    void this.#withEditor((editor) => (isProgram ? editor.openFiles(files) : editor.addFiles(files)));
    return true;
  }

  // After each frame.
  update() {
    this.#editor?.update();
  }

  async #withEditor(use: (editor: Editor) => unknown) {
    const editor = await (this.#loading ??= this.#load()).catch(() => undefined);
    if (editor) return void (await use(editor));
    this.#loading = undefined;
    this.#page.send("pageEditorNotLoaded");
  }

  async #load() {
    await this.#site.fetchLater(kScript);
    // A browser remembers an import that has failed, by its address.
    const address = this.#site.ownAddress(kScript) + (this.#attempts++ > 0 ? `#${this.#attempts}` : "");
    const loaded: typeof import("./editor.ts") = await import(/* esbuild leaves it alone */ address);
    return (this.#editor = new loaded.Editor(this.#page, this.#site, this.#tab));
  }
}
