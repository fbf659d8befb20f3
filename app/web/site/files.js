// The program's files are in memory. This brings the user's files in and out, and keeps them, settings and progress.

import {fitTogether, keepFiles, keptFile, kMostMegabytes, newKey} from "./kept_files.js";

const kStoragePrefix = "gridlens/";
const kLastScene = "last-scene.toml";
const kLastOwnWork = "gridlens-own-work";  // comes back in place of that scene
// The program reads PNG, JPEG, BMP and PNM itself.
const kBrowserFormats = /^(GIF8|RIFF|II\*|MM\0)/;
const kLargestFile = 512 << 20;
const kBetweenDownloadsMs = 150;

export class Files {
  #page;
  #fs;
  #chooser = document.querySelector("input");
  #wanted = "";         // the extensions that the chooser was last opened for
  #images = new Map();  // by path: {bytes, pixels}
  #keys = new Map();    // by path: what tells this file from others that had its name
  #keptKeys;            // those of the last scene whose files were kept
  #lastOwnWork;
  #kept = new Map();    // by name: the text that the browser's storage has
  #storeFailed = false;
  #downloads = Promise.resolve();

  constructor(page, fs) {
    this.#page = page;
    this.#fs = fs;
    fs.mkdir("/files");
    fs.mkdir("/config");
    this.#restoreConfig();
  }

  listen() {
    addEventListener("storage", (event) => this.#restore(event.key, event.newValue));
    addEventListener("pageshow", () => this.#restoreConfig());  // a page that Back brings to life has heard nothing
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      this.open([...event.dataTransfer.files]);
    });
    this.#chooser.addEventListener("change", () => this.open([...this.#chooser.files], "pageFileChosen"));
  }

  write(path, bytes, key = newKey(bytes.byteLength)) {
    this.#fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    this.#fs.writeFile(path, new Uint8Array(bytes));
    this.#keys.set(path, key);
  }

  has(path) {
    return this.#keys.has(path);
  }

  keysOf(paths) {
    return Object.fromEntries(paths.filter((path) => this.has(path)).map((path) => [path, this.#keys.get(path)]));
  }

  // Keeps the files of a scene, or says that it cannot.
  keep({keys}) {
    const paths = Object.keys(keys);
    const wanted = Object.values(keys);
    if (wanted.length === 0 || String(wanted) === this.#keptKeys) return;
    this.#keptKeys = String(wanted);
    if (!fitTogether(wanted)) return void this.#page.send("pageFileNotKept", paths[0], kMostMegabytes);
    keepFiles(wanted, (key) => this.#fs.readFile(paths[wanted.indexOf(key)]))
        .catch(() => this.#page.send("pageFileNotKept", paths[0], 0));
  }

  // Another file of the same name does not stand in for one that is gone.
  async bringBack({keys}) {
    for (const [path, key] of Object.entries(keys)) {
      if (this.#keys.get(path) === key) continue;
      const bytes = await keptFile(key);
      if (bytes) await this.#take(path, bytes, key);
      else if (this.#keys.delete(path)) this.#fs.unlink(path);
    }
  }

  lastOwnWork() {
    try {
      return JSON.parse(localStorage.getItem(kLastOwnWork));
    } catch {
      return undefined;
    }
  }

  // It offers every file, since iOS greys out those whose extension it does not know, even if they are asked for.
  choose(extensions) {
    this.#wanted = extensions;
    Object.assign(this.#chooser, {value: ""}).click();
  }

  // A scene or a lesson may come together with the images that it names.
  async open(files, call = "pageFileDropped") {
    const opensAnything = call === "pageFileDropped" || this.#wanted.includes(".toml");
    if (opensAnything && this.#page.editing.takes(files)) return;
    for (const file of files) {
      try {
        if (file.size > kLargestFile) throw new RangeError();
        await this.#take("/files/" + file.name, new Uint8Array(await file.arrayBuffer()));
      } catch {
        return this.#page.send("pageFileUnreadable", file.name);
      }
    }
    const main = files.find((file) => /\.(toml|gridlens)$/i.test(file.name)) ?? files[0];
    if (main) this.#page.send(call, "/files/" + main.name);
  }

  imageOf(wanted) {
    const same = ({bytes}) => bytes.length === wanted.length && bytes.every((byte, i) => byte === wanted[i]);
    return [...this.#images.values()].find(same)?.pixels;
  }

  // A browser drops downloads that come in a burst, as the frames of an export would.
  download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes], {type: "application/octet-stream"}));
    this.#downloads = this.#downloads.then(() => {
      Object.assign(document.createElement("a"), {href, download: name}).click();
      setTimeout(() => URL.revokeObjectURL(href), 600_000);  // the browser may first ask where to save it
      return new Promise((resolve) => setTimeout(resolve, kBetweenDownloadsMs));
    });
  }

  // A page that came over plain HTTP has no clipboard for pictures.
  async copyPicture(png) {
    try {
      await navigator.clipboard.write([new ClipboardItem({"image/png": new Blob([png], {type: "image/png"})})]);
    } catch {
      this.download("figure.png", png);
      setTimeout(() => this.#page.send("pagePictureNotCopied"));  // after the frame that asked for it
    }
  }

  // `scene` is the one for the next visit, if that is to change.
  keepConfig(scene) {
    try {
      if (scene) this.#keepLastOwnWork(JSON.stringify(scene.ownWork ?? null));
      for (const name of this.#fs.readdir("/config")) {
        if (name.startsWith(".") || (name === kLastScene && !scene?.link)) continue;
        const text = this.#fs.readFile("/config/" + name, {encoding: "utf8"});
        if (this.#kept.get(name) !== text) localStorage.setItem(kStoragePrefix + name, text);
        this.#kept.set(name, text);
      }
    } catch (failure) {
      if (!this.#storeFailed && !this.#page.call("pageIsEmbedded")) this.#page.send("pageStoreFailed", failure.name);
      this.#storeFailed = true;
    }
  }

  async #take(path, bytes, key) {
    this.write(path, bytes, key);
    if (kBrowserFormats.test(String.fromCharCode(...bytes.subarray(0, 4))))
      this.#images.set(path, {bytes, pixels: await decodeImage(new Blob([bytes])).catch(() => null)});
  }

  #keepLastOwnWork(text) {
    if (text !== this.#lastOwnWork) localStorage.setItem(kLastOwnWork, text);
    this.#lastOwnWork = text;
  }

  #restoreConfig() {
    try {
      for (const [key, text] of Object.entries(localStorage)) this.#restore(key, text);
    } catch {
      // keepConfig reports it
    }
  }

  #restore(key, text) {
    const name = key?.startsWith(kStoragePrefix) && key.slice(kStoragePrefix.length);
    if (!name || name.includes("/") || text === null || text === this.#kept.get(name)) return;
    this.#fs.writeFile("/config/" + name, text);
    this.#kept.set(name, text);
  }
}

// The numbers that the file holds, without its colour profile.
async function decodeImage(file) {
  const bitmap = await createImageBitmap(file, {colorSpaceConversion: "none"});
  const {width, height} = bitmap;
  const context = Object.assign(document.createElement("canvas"), {width, height}).getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, width, height);
}
