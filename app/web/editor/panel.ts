// The editor's elements around the code. They live in a shadow root, where CodeMirror needs no inline style sheet, which
// the page's policy forbids.

import {button, element} from "./dom.ts";
import css from "./editor.css";
import type {Look, Problem, Report} from "./page.ts";
import type {Program} from "./programs.ts";

const kMenu = ["newProgram", "newFile", "addFiles", "renameFile", "removeFile", "download", "copyLink", "removeProgram"] as const;
export type MenuItem = (typeof kMenu)[number];

export interface PanelEvents {
  run(): void;
  stop(): void;
  close(): void;
  choose(item: MenuItem): void;
  openProgram(id: string): void;
  openFile(name: string): void;
  addFiles(files: File[]): void;
  removeData(name: string): void;
  download(name: string): void;
  showProblem(number: number): void;
}

export class Panel {
  readonly host = element("div", {id: "editor", hidden: true});
  readonly root = this.host.attachShadow({mode: "open"});
  readonly code = element("div", {className: "code"});
  #events: PanelEvents;
  #look!: Look;
  #isBusy = false;
  #run = button("run", "", () => (this.#isBusy ? this.#events.stop() : this.#events.run()));
  #programs = element("select", {onchange: () => this.#events.openProgram(this.#programs.value)});
  #fold = button("fold", "", () => this.fold(!this.host.classList.contains("folded")));
  #exercise = element("b", {className: "exercise", hidden: true});
  #more = element("summary");
  #items = element("div", {className: "items"});
  #menu = element("details", {}, this.#more, this.#items);
  #close = button("close", "×", () => this.#events.close());
  #tabs = element("nav");
  #note = element("div", {className: "note", role: "status", onclick: () => this.tell("")});
  #busyText = element("span");
  #bar = element("progress");
  #busy = element("div", {className: "busy", hidden: true}, this.#busyText, this.#bar);
  #problems = element("div", {className: "problems"});
  #files = element("div", {className: "files"});
  #chooser = element("input", {type: "file", multiple: true, hidden: true});

  constructor(events: PanelEvents) {
    this.#events = events;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    this.root.adoptedStyleSheets = [sheet];
    const header = element("header", {}, this.#run, this.#exercise, this.#programs, this.#menu, this.#fold, this.#close);
    this.root.append(this.#grip(), header, this.#tabs, this.#note, this.code, this.#busy, this.#problems, this.#files, this.#chooser);
    document.body.append(this.host);
    this.#listen();
  }

  say(key: string, ...values: (string | number)[]) {
    return this.#look.words[key].replace(/\{(\d)\}/g, (_, position) => values[position].toLocaleString("en"));
  }

  setOpen(isOpen: boolean) {
    this.host.hidden = !isOpen;
    document.body.classList.toggle("editing", isOpen);
    this.fold(false);
  }

  // An exercise is one file, and stays open for as long as its step does. An empty `name` means that there is none.
  setExercise(name: string) {
    Object.assign(this.#exercise, {textContent: name, hidden: !name});
    this.#programs.hidden = this.#menu.hidden = this.#close.hidden = Boolean(name);
  }

  // Only a phone's layout heeds it.
  fold(isFolded: boolean) {
    this.host.classList.toggle("folded", isFolded);
    this.#fold.textContent = this.say(isFolded ? "code" : "views");
  }

  tell(text: string, isBad = true) {
    this.#note.textContent = text;
    this.#note.classList.toggle("fault", isBad);
  }

  chooseFiles() {
    Object.assign(this.#chooser, {value: ""}).click();
  }

  setLook(look: Look) {
    this.#look = look;
    for (const [name, colour] of Object.entries(look.colours)) this.host.style.setProperty(`--${name}`, colour);
    this.host.style.colorScheme = look.dark ? "dark" : "light";
    this.host.lang = look.language;
    this.#more.textContent = this.say("more");
    this.#programs.title = this.#programs.ariaLabel = this.say("programs");
    this.#close.title = this.#close.ariaLabel = this.say("close");
    this.#run.title = "Ctrl+Enter";
    this.#items.replaceChildren(...kMenu.map((item) => button(item, this.say(item), () => {
      this.#menu.open = false;
      this.#events.choose(item);
    })));
    this.fold(this.host.classList.contains("folded"));
  }

  setBusy(busy: Report["busy"]) {
    this.#isBusy = Boolean(busy);
    this.#run.textContent = this.say(busy ? "stop" : this.#exercise.hidden ? "run" : "check");
    this.#run.classList.toggle("stop", this.#isBusy);
    this.#busy.hidden = !busy || busy.done < 0;
    this.#busyText.textContent = busy?.text ?? "";
    this.#bar.value = busy?.done ?? 0;
  }

  setPrograms(programs: Program[], open: Program) {
    const time = new Intl.DateTimeFormat(this.#look.language, {month: "short", day: "numeric", hour: "numeric", minute: "numeric"});
    this.#programs.replaceChildren(...programs.map(({id, files, changed}) =>
      element("option", {value: id, selected: id === open.id}, `${files[0].name} · ${time.format(changed)}`)));
  }

  setTabs({files}: Program, open: string, problems: Problem[]) {
    this.#tabs.hidden = files.length === 1;
    this.#tabs.replaceChildren(...files.map(({name}) => {
      const tab = button(name === open ? "open" : "", name, () => this.#events.openFile(name));
      tab.classList.toggle("fault", problems.some((each) => each.severity === "fault" && each.places[0]?.file === name));
      return tab;
    }));
  }

  setProblems(problems: Problem[]) {
    this.#problems.replaceChildren(...problems.map(({severity, title, detail, places: [place]}, number) => {
      const row = button(severity, "", () => this.#events.showProblem(number));
      if (place?.line) row.append(element("b", {}, `${place.file}:${place.line}`));
      row.append(title);
      row.title = detail || title;
      return row;
    }));
  }

  setFiles(data: string[], written: string[]) {
    const group = (key: string, chips: HTMLElement[]) => (chips.length > 0 ? [element("span", {}, this.say(key)), ...chips] : []);
    this.#files.replaceChildren(
        ...group("data", data.map((name) => button("data", `${name} ×`, () => this.#events.removeData(name)))),
        ...group("written", written.map((name) => button("written", `↓ ${name}`, () => this.#events.download(name)))));
  }

  // Gives what was typed, or nothing if the user cancels. Without `value` there is only yes or no.
  ask(question: string, action: string, value?: string) {
    const box = element("input", {value: value ?? "", hidden: value === undefined, spellcheck: false});
    const dialog = element("dialog");
    const buttons = [element("button", {className: "run", value: "yes"}, action), button("", this.say("cancel"), () => dialog.close())];
    dialog.append(element("form", {method: "dialog"}, element("label", {}, question, box), element("div", {}, ...buttons)));
    this.root.append(dialog);
    dialog.showModal();
    box.select();
    return new Promise<string | undefined>((resolve) => dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue ? box.value.trim() : undefined);
    }));
  }

  #grip() {
    const grip = element("div", {className: "grip", onpointerdown: (event) => grip.setPointerCapture(event.pointerId)});
    grip.onpointermove = ({pointerId, clientX}) => {
      if (grip.hasPointerCapture(pointerId)) document.body.style.setProperty("--editor-share", `${100 - (100 * clientX) / innerWidth}%`);
    };
    return grip;
  }

  #listen() {
    // The canvas listens to the whole window.
    for (const kind of ["keydown", "paste"]) this.host.addEventListener(kind, (event) => event.stopPropagation());
    this.host.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#menu.open = false;
      if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
      event.preventDefault();  // Ctrl+S has nothing left to save
      event.stopPropagation();
      if (event.key === "Enter") this.#events.run();
    }, true);
    this.host.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      this.#events.addFiles([...event.dataTransfer.files]);
    }, true);
    // Text that is dragged within the code is no file for the canvas.
    this.host.addEventListener("drop", (event) => event.stopPropagation());
    addEventListener("pointerdown", (event) => event.composedPath().includes(this.#menu) || (this.#menu.open = false));
    this.#chooser.onchange = () => this.#events.addFiles([...this.#chooser.files!]);
  }
}
