// Owns the worker, in the page. app/ui/state/worker_job_web.cpp is the C++'s side.

import type {Page, Site} from "../editor/page.ts";
import type {Files, FromWorker, Tools, ToWorker, Trouble} from "./messages.ts";
import {ToolShed} from "./tools.ts";

export class Runner {
  #page: Page;
  #site: Site;
  #shed: ToolShed;
  #onWritten: (files: Files) => void;
  #tools?: Promise<Tools>;
  #worker?: Worker;
  #jobs = 0;  // counts their starts and ends, so that one that has waited sees whether it is still wanted

  constructor(page: Page, site: Site, onWritten: (files: Files) => void) {
    this.#page = page;
    this.#site = site;
    this.#shed = new ToolShed(site);
    this.#onWritten = onWritten;
  }

  async start(job: Uint8Array, folder: string) {
    const number = ++this.#jobs;
    const files = this.#filesIn(folder);
    await Promise.resolve();  // the C++ that has called must not be called before it returns
    if (!this.#tools) this.#page.send("pageWorkerLoads", 0);
    this.#tools ??= this.#shed.load((share) => this.#page.send("pageWorkerLoads", share));
    const tools = await this.#tools.catch(() => (this.#tools = undefined));
    if (number !== this.#jobs) return;
    if (!tools) return this.#fail("load");
    this.#page.send("pageWorkerLoads", 1);
    this.#worker ??= this.#newWorker(tools);
    const message: ToWorker = {kind: "job", job, folder, files};
    this.#worker.postMessage(message, [...files.values()].map((bytes) => bytes.buffer));
  }

  // Nothing else can stop code that never yields.
  end() {
    ++this.#jobs;
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #filesIn(folder: string): Files {
    const {fs} = this.#site;
    const names = folder && fs.analyzePath(folder).exists ? fs.readdir(folder) : [];
    const files = names.filter((name) => fs.isFile(fs.stat(`${folder}/${name}`).mode));
    return new Map(files.map((name) => [name, fs.readFile(`${folder}/${name}`)]));
  }

  #newWorker(tools: Tools) {
    const worker = new Worker(this.#site.ownAddress("worker.js"), {type: "module"});
    worker.onmessage = ({data}: MessageEvent<FromWorker>) => worker === this.#worker && this.#hear(data);
    worker.onerror = (event) => worker === this.#worker && this.#fail(event.message ? "crash" : "load", event.message);
    const message: ToWorker = {kind: "start", tools, cached: this.#shed.cached};
    worker.postMessage(message);
    return worker;
  }

  #hear(message: FromWorker) {
    if (message.kind === "cached") return void this.#shed.keep(message.name, message.blob);
    if (message.kind === "written") return this.#onWritten(message.files);
    if (message.kind === "crash") return this.#fail("crash", message.detail);
    for (const bytes of [...message.attachments, message.reply]) {
      const place = this.#page.copyIn(bytes);
      if (!place) return this.#fail("memory");
      this.#page.send(bytes === message.reply ? "pageWorkerReplied" : "pageWorkerAttached", place, bytes.length);
    }
  }

  #fail(trouble: Trouble, detail = "") {
    this.end();
    this.#page.send("pageWorkerFailed", trouble, detail);
  }
}
