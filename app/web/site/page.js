// Loads the program and runs its loop. app/web/main_web.cpp is the other side.

import {Address} from "./address.js";
import {Editing} from "../editor/editing.ts";
import {Files} from "./files.js";
import {Input} from "./input.js";
import {keepFiles, keptFile, kMostMegabytes, newKey} from "./kept_files.js";
import {fetchKept, fetchLater, keepForOffline, ownAddress, unpack} from "./network.js";

// Safari allows 100 changes of the address in 30 seconds.
const kSettleMs = 350;
const canvas = document.querySelector("canvas");

class Page {
  #module;
  #stopped = true;
  #frame = 0;
  #timer = 0;
  #settling = 0;
  #fontState = "wanted";  // then "loading" or "failed"

  async start() {
    const browser = {graphics: canvas.getContext("webgl2")};
    this.#module = await loadProgram(browser);
    this.files = new Files(this, this.#module.FS);
    this.address = new Address(this);
    this.editing = new Editing(this, {fs: this.#module.FS, fetchLater, ownAddress, keepFiles, keptFile, kMostMegabytes, newKey});
    const input = new Input(this, canvas);
    Object.assign(browser, {
      fitCanvas,
      setCursor: (name) => (canvas.style.cursor = name),
      setTyping: (...caret) => input.setTyping(...caret),
      copy: (text) => input.copy(text),
      copyPicture: (png) => this.files.copyPicture(png),
      setFullScreen,
      chooseFile: (extensions) => this.files.choose(extensions),
      download: (name, bytes) => this.files.download(name, bytes),
      imageOf: (bytes) => this.files.imageOf(bytes),
      tellEditor: (command, argument) => this.editing.tell(command, argument),
      startJob: (job, folder) => this.editing.runner.start(job, folder),
      endJob: () => this.editing.runner.end(),
    });

    const target = await this.address.fetchTarget(this.files.lastOwnWork());
    const failure = this.ask("pageStart", location.href.split("#")[0], target.link);
    if (failure) return showProblem("graphics", failure);
    this.address.follow(target);
    if (this.call("pageMissesChineseFont")) await this.#loadChineseFont();
    this.#stopped = false;
    await this.editing.followLink(target.link, true);
    input.listen();
    this.files.listen();
    this.#listen();
    this.turn();
    document.querySelector("main").hidden = !this.#stopped;
    if (!this.call("pageIsEmbedded")) canvas.focus();  // a frame would scroll its notes to itself
  }

  #listen() {
    const redraw = () => this.send("pageWake");
    new ResizeObserver(redraw).observe(canvas);
    const watchPixelRatio = () => {
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchPixelRatio, {once: true});
      redraw();
    };
    watchPixelRatio();
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.send("pageLeftFullScreen"));
    document.addEventListener("visibilitychange", () => this.#settle());
    addEventListener("pagehide", () => this.#settle());
    // A tablet takes the context from a page in the background. The address brings the scene back.
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.#settle();
      this.#stopped = true;
      showProblem("crash");
    });
    canvas.addEventListener("webglcontextrestored", () => location.reload());
    for (const chance of ["online", "pointerdown", "keydown"]) {
      addEventListener(chance, () => this.#fontState === "failed" && (this.#fontState = "wanted"), true);
    }
  }

  // Calls the C++ with numbers and strings.
  call(name, ...values) {
    const module = this.#module;
    const passed = values.map((value) => (typeof value === "string" ? module.stringToNewUTF8(value) : value));
    const result = module["_" + name](...passed);
    values.forEach((value, i) => typeof value === "string" && module._free(passed[i]));
    return result;
  }

  // For a function that gives a string.
  ask(name, ...values) {
    return this.#module.UTF8ToString(this.call(name, ...values));
  }

  // Gives the place of a copy in the program's memory, or 0 if there is no room. The C++ takes it over.
  copyIn(bytes) {
    const place = this.#module._malloc(bytes.length || 1);
    if (place) this.#module.HEAPU8.set(bytes, place);
    return place;
  }

  // A call that calls for a frame.
  send(name, ...values) {
    if (this.#stopped) return false;
    try {
      const result = this.call(name, ...values);
      this.call("pageWake");
      this.#turnSoon();
      return result;
    } catch (failure) {
      return this.#crash(failure);
    }
  }

  turn() {
    if (this.#stopped) return;
    try {
      const rest = this.call("pageTurn");
      this.editing.update();
      clearTimeout(this.#timer);
      if (rest > 0) this.#timer = setTimeout(() => this.#turnSoon(), rest * 1000);
      else this.#turnSoon();
      if (!this.#settling) this.#settling = setTimeout(() => this.#settle(), kSettleMs);
      if (this.call("pageMissesChineseFont") && this.#fontState === "wanted") this.#loadChineseFont();
    } catch (failure) {
      this.#crash(failure);
    }
  }

  #turnSoon() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      this.turn();
    });
  }

  #settle() {
    this.#settling = 0;
    if (this.#stopped) return;
    const scene = this.address.update();
    this.call("pageStore");
    // The next visit does not fetch this one's published file, and a frame's scene is the lecturer's.
    const comesBack = scene && !this.ask("pageFileOfLink", scene.link) && !this.call("pageIsEmbedded");
    this.files.keepConfig(comesBack ? scene : undefined);
  }

  #crash(failure) {
    this.#stopped = true;
    showProblem("crash", failure.message);
    throw failure;
  }

  async #loadChineseFont() {
    this.#fontState = "loading";
    this.send("pageChineseFontAsked");
    const bytes = new Uint8Array(await fetchLater("chinese.bin").then(unpack).catch(() => []));
    const place = this.copyIn(bytes);
    this.call("pageChineseFontCame", place, place ? bytes.length : 0);
    this.#fontState = "failed";  // unless the font has come, and then it is never missed again
    this.send("pageWake");
  }
}

async function loadProgram(browser) {
  const compiled = fetchKept(ownAddress("window.bin")).then(unpack).then(WebAssembly.compile);
  const [program, {default: createModule}] = await Promise.all([compiled, import(ownAddress("window.js"))]);
  return new Promise((resolve, reject) => {
    const instantiateWasm = (imports, take) => void WebAssembly.instantiate(program, imports).then(take).catch(reject);
    createModule({browser, instantiateWasm}).then(resolve, reject);
  });
}

function fitCanvas() {
  const {width, height} = canvas.getBoundingClientRect();
  const pixels = [width, height].map((length) => Math.max(1, Math.round(length * devicePixelRatio)));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
  return [...pixels, devicePixelRatio];
}

// Where the browser refuses, presenter mode fills the page.
function setFullScreen(wanted) {
  if (wanted) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

export {keepFiles, keptFile};  // for the tests
export const page = new Page();
page.start().then(keepForOffline, (failure) => {
  showProblem(failure instanceof WebAssembly.CompileError ? "old" : "load", failure.message);
});
