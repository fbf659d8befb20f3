// The editor: it joins the open program, its code on screen and the window's reports.

import {packCode, unpackCode} from "./code_link.ts";
import {CodeView} from "./code_view.ts";
import {FileActions} from "./file_actions.ts";
import {Folder} from "./folder.ts";
import type {Page, Report, RunRequest, Site} from "./page.ts";
import {type MenuItem, Panel} from "./panel.ts";
import {type Code, type CodeFile, fits, forgetOldCopies, forgetProgram, isCodeName, isCompiled, keepProgram,
        keptProgram, keptPrograms, kMostCharacters, lengthOf, newProgram, onProgramChanged, type Program} from "./programs.ts";
import type {Tab} from "./tab.ts";

const kNoReport: Report = {problems: [], threadLines: []};
const emptyProgram = () => newProgram({files: [{name: "program.cu", text: ""}]});
const differ = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b);
const compiledOf = ({files}: Code) => files.map((file) => file.name).filter(isCompiled);

export class Editor {
  #page: Page;
  #tab: Tab;
  #folder: Folder;
  #panel: Panel;
  #code: CodeView;
  #files: FileActions;
  #program = emptyProgram();
  #written = new Map<string, Uint8Array>();
  #look = "";
  #report = kNoReport;
  #awaitsVerdict = false;
  #holdsExercise = false;
  #openings = 0;

  constructor(page: Page, site: Site, tab: Tab) {
    this.#page = page;
    this.#tab = tab;
    this.#folder = new Folder(site);
    this.#panel = new Panel({
      run: () => this.run(),
      stop: () => page.send("pageStopCode"),
      close: () => this.#setOpen(false),
      choose: (item) => this.#choose(item),
      openProgram: (id) => this.#open(keptProgram(id) ?? this.#program),
      openFile: (name) => this.#showFile(name),
      addFiles: (files) => this.addFiles(files),
      removeData: (name) => this.#edit((program) => delete program.data[name]),
      download: (name) => page.files.download(name.replaceAll("/", "-"), this.#written.get(name)!),
      showProblem: (number) => this.#showProblem(number),
    });
    this.#code = new CodeView(this.#panel.code, this.#panel.root, {
      typed: (name, text) => {
        this.#program.files.find((file) => file.name === name)!.text = text;
        this.#keepAsOwn();
      },
      hasRoom: (more) => lengthOf(this.#program.files) + more <= kMostCharacters || this.#files.refuseCode(),
      showProblem: (number) => this.#showProblem(number),
    });
    this.#files = new FileActions(page, site, this.#panel, this.#folder, {
      program: () => this.#program,
      edit: (change) => this.#edit(change),
      show: (name) => {
        this.#showFile(name);
        this.#code.focus();
      },
    });
    this.#followLook();
    onProgramChanged((id) => this.#takeFromOtherTab(id));
    addEventListener("pageshow", () => this.#takeFromOtherTab(this.#program.id));  // Back wakes a page that heard nothing
  }

  get isOpen() {
    return !this.#panel.host.hidden;
  }

  get runsProgram() {
    return Boolean(this.#report.given);
  }

  get holdsExercise() {
    return this.#holdsExercise;
  }

  // The window keeps its text with the student's progress, so it is none of the user's programs.
  openExercise(file: CodeFile) {
    ++this.#openings;
    this.#panel.tell("");
    this.#show(newProgram({files: [file]}), true);
    const gap = file.text.split("\n").findIndex((line) => line.includes("TODO"));
    if (gap >= 0) this.#reveal({file: file.name, line: gap + 1}, false);
  }

  leaveExercise() {
    if (!this.#holdsExercise) return;
    this.#holdsExercise = false;
    this.#code.forgetFiles();
    this.#program = emptyProgram();
    this.#setOpen(false);
  }

  // The code of the launch on screen, so the views stay.
  async openLaunch(files: CodeFile[]) {
    if (!fits(files)) return this.openLast().then(() => this.#files.refuseCode());
    await this.#openNew(newProgram({files}), false);
    this.#code.focus();
  }

  async openLast() {
    if (this.#code.name) return this.#setOpen(true);
    return this.#open(keptProgram(this.#tab.lastProgram()) ?? keptPrograms()[0] ?? this.#program);
  }

  focus() {
    this.#panel.fold(false);
    this.#code.focus();
  }

  // After a reload, what was made of the link's code comes back.
  async openLinked(packed: string) {
    const edited = keptProgram(this.#tab.program(packed));
    if (edited) return this.#open(edited);
    const code = await unpackCode(packed);
    if (code) return this.#openNew(newProgram(code), true);
    await this.#open(emptyProgram());
    this.#panel.tell(this.#panel.say("badLink"));
  }

  async openFiles(files: File[]) {
    const code = await this.#files.read(files.filter((file) => isCodeName(file.name)));
    if (!code?.length) return this.#code.name ? this.#setOpen(true) : this.#open(this.#program, true, false);
    code.sort((a, b) => Number(isCompiled(b.name)) - Number(isCompiled(a.name)));
    await this.#openNew(newProgram({files: code}), true);
    await this.addFiles(files.filter((file) => !isCodeName(file.name)));
  }

  async addFiles(files: File[]) {
    if (!this.#holdsExercise) await this.#files.add(files);
  }

  // The only way from here for code to be compiled or run.
  run() {
    const {files, arguments: words, input} = this.#program;
    const kernel = [this.#code.name, ...compiledOf(this.#program)].find((name) => /\.cu$/i.test(name)) ?? files[0].name;
    const request: RunRequest = {compiled: compiledOf(this.#program), kernel, arguments: words, input};
    this.save();
    this.#report = {...this.#report, problems: []};
    this.#drawProblems();
    this.#awaitsVerdict = true;
    this.#page.send("pageRunCode", JSON.stringify(request));
  }

  save() {
    this.#folder.write(this.#program);
    this.#code.noteSaved();
  }

  async share(how: "link" | "tab") {
    const code = await packCode(this.#program);
    if (how === "link") this.#page.send("pageCopyLinkToCode", code);
    else open(`${location.href.split("#")[0]}#code=${code}`, "_blank", "noopener");
  }

  offerWritten(files: Map<string, Uint8Array>) {
    this.#written = files;
    this.#drawFiles();
  }

  update() {
    if (!this.isOpen) return;
    this.#followLook();
    const before = this.#report;
    const report: Report = (this.#report = JSON.parse(this.#page.ask("pageEditorReport")));
    const {problems, threadLines, busy, given} = report;
    if (differ(busy, before.busy)) this.#panel.setBusy(busy);
    if (differ(problems, before.problems)) this.#drawProblems();
    if (differ(threadLines, before.threadLines)) this.#code.setThreadLines(threadLines);
    if (given && before.given && differ(given, before.given)) this.#edit((program) => Object.assign(program, given));

    const current = threadLines.find((line) => line.isCurrent);
    const hasStepped = current && differ(current, before.threadLines.find((line) => line.isCurrent));
    if (report.pinned && (differ(report.pinned, before.pinned) || hasStepped)) {
      const place = current ?? threadLines.find((line) => line.isBlamed) ?? threadLines.at(-1) ?? problems[0]?.places[0];
      // While the user types, or follows a problem to its line, the code stays where it is.
      if (place && !this.#panel.root.activeElement) this.#reveal(place, false);
    }
    if (this.#awaitsVerdict && report.isSettled) this.#showVerdict();
  }

  #showVerdict() {
    this.#awaitsVerdict = false;
    const [worst] = this.#report.problems;
    if (worst?.severity === "fault" && worst.places[0]) this.#reveal(worst.places[0], false);
    this.#panel.fold(Boolean(this.#report.hasViews));
  }

  #showProblem(number: number) {
    const [place] = this.#report.problems[number]?.places ?? [];
    if (place) this.#reveal(place, true);
    this.#code.focus();
    this.#page.send("pageShowFinding", number);
  }

  #reveal(...where: Parameters<CodeView["reveal"]>) {
    this.#code.reveal(...where);
    this.#drawTabs();
  }

  #showFile(name: string) {
    this.#code.show(name);
    this.#drawTabs();
  }

  // The same code is not listed twice.
  async #openNew(program: Program, waits: boolean) {
    const codeOf = ({files, arguments: words, input}: Code) => [files, words, input];
    const kept = keptPrograms();
    const opened = kept.find((each) => !differ(codeOf(each), codeOf(program))) ?? program;
    await this.#open(opened, waits);
    if (keptProgram(opened.id) && kept.some((each) => each.isOwn && each !== opened))
      this.#panel.tell(this.#panel.say("earlierIsKept"), false);
  }

  async #open(program: Program, waits = true, clearsNote = true) {
    if (clearsNote) this.#panel.tell("");
    const opening = ++this.#openings;
    const gone = await this.#folder.bringBack(program);
    if (opening !== this.#openings) return;
    forgetOldCopies();
    for (const name of gone) delete program.data[name];
    if (gone.length > 0) this.#panel.tell(this.#panel.say("dataIsGone", gone.join(", ")));
    this.#show(program, false);
    this.#keep();
    this.#page.send("pageLeaveCode", waits);
  }

  #show(program: Program, isExercise: boolean) {
    this.#holdsExercise = isExercise;
    this.#panel.setExercise(isExercise ? program.files[0].name : "");
    this.#program = program;
    this.#written = new Map();
    this.#report = kNoReport;
    this.#code.forgetFiles();
    this.#draw();
    this.#setOpen(true);
  }

  #setOpen(isOpen: boolean) {
    this.#panel.setOpen(isOpen);
    this.#tab.remember(isOpen && !this.#holdsExercise ? this.#program.id : "");
    this.#page.send("pageHasEditor", isOpen);
    if (!isOpen) document.querySelector("canvas")!.focus();
  }

  #takeFromOtherTab(id: string) {
    const changed = keptProgram(id);
    if (!this.#code.name) return;
    if (id !== this.#program.id || !changed) return this.#drawPrograms();
    this.#program = changed;
    this.#draw();
    void this.#folder.bringBack(changed);
  }

  #edit(change: (program: Program) => unknown) {
    const before = compiledOf(this.#program);
    change(this.#program);
    this.#keepAsOwn();
    this.#draw();
    if (differ(before, compiledOf(this.#program))) this.#page.send("pageLeaveCode", true);
  }

  #keepAsOwn() {
    if (this.#holdsExercise) return void this.#page.send("pageExerciseTyped", this.#program.files[0].text);
    Object.assign(this.#program, {isOwn: true, changed: Date.now()});
    this.#keep();
  }

  #keep() {
    if (!keepProgram(this.#program)) this.#panel.tell(this.#panel.say("notKept"));
  }

  async #choose(item: MenuItem) {
    if (item === "newProgram") return this.#open(emptyProgram());
    if (item === "addFiles") return this.#panel.chooseFiles();
    if (item === "copyLink") return this.share("link");
    if (item === "download") return this.#files.download();
    if (item === "newFile") return this.#files.name();
    if (item === "renameFile") return this.#files.name(this.#code.name);
    if (item === "removeFile" && this.#program.files.length > 1) return this.#files.remove(this.#code.name);
    if (!await this.#files.mayRemove(this.#program.files.map((file) => file.name).join(", "))) return;
    forgetProgram(this.#program.id);
    await this.#open(keptPrograms()[0] ?? emptyProgram());
  }

  #followLook() {
    const look = this.#page.ask("pageEditorLook");
    if (look === this.#look) return;
    this.#look = look;
    this.#panel.setLook(JSON.parse(look));
    this.#code.setLook(JSON.parse(look));
    this.#panel.tell("");
    if (this.#code.name) this.#draw();
  }

  #draw() {
    this.#code.setFiles(this.#program.files);
    this.#panel.setBusy(this.#report.busy);
    this.#panel.setProblems(this.#report.problems);
    this.#drawPrograms();
    this.#drawTabs();
    this.#drawFiles();
  }

  #drawPrograms() {
    const others = keptPrograms().filter(({id, isOwn}) => isOwn && id !== this.#program.id);
    this.#panel.setPrograms([this.#program, ...others], this.#program);
  }

  #drawTabs() {
    this.#panel.setTabs(this.#program, this.#code.name, this.#report.problems);
  }

  #drawFiles() {
    this.#panel.setFiles(Object.keys(this.#program.data), [...this.#written.keys()]);
  }

  #drawProblems() {
    this.#code.setProblems(this.#report.problems);
    this.#panel.setProblems(this.#report.problems);
    this.#drawTabs();
  }
}
