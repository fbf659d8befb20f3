// The program's files are in memory. This brings the user's files in and out, and keeps settings and progress.

const kStoragePrefix = "gridlens/";
const kLastScene = "last-scene.toml";
// The program reads PNG, JPEG and PNM itself.
const kBrowserFormats = /^(BM|GIF8|RIFF|II\*|MM\0)/;
const kLargestFile = 512 << 20;

export class Files {
  #page;
  #fs;
  #chooser = document.querySelector("input");
  #images = new Map();  // by name: {bytes, pixels}
  #kept = new Map();    // by name: the text that the browser's storage has
  #storeFailed = false;

  constructor(page, fs) {
    this.#page = page;
    this.#fs = fs;
    fs.mkdir("/files");
    fs.mkdir("/config");
    try {
      for (const [key, text] of Object.entries(localStorage)) this.#restore(key, text);
    } catch {}  // keepConfig reports it
  }

  listen() {
    addEventListener("storage", (event) => this.#restore(event.key, event.newValue));
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      event.preventDefault();
      this.open([...event.dataTransfer.files]);
    });
    this.#chooser.addEventListener("change", () => this.open([...this.#chooser.files], "pageFileChosen"));
  }

  write(path, bytes) {
    this.#fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    this.#fs.writeFile(path, new Uint8Array(bytes));
  }

  choose(extensions) {
    Object.assign(this.#chooser, {value: "", accept: extensions}).click();
  }

  // A scene or a lesson may come together with the images that it names.
  async open(files, call = "pageFileDropped") {
    for (const file of files) {
      try {
        if (file.size > kLargestFile) throw new RangeError();
        const bytes = new Uint8Array(await file.arrayBuffer());
        this.write("/files/" + file.name, bytes);
        if (kBrowserFormats.test(String.fromCharCode(...bytes.subarray(0, 4))))
          this.#images.set(file.name, {bytes, pixels: await decodeImage(file).catch(() => null)});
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

  download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes], {type: "application/octet-stream"}));
    Object.assign(document.createElement("a"), {href, download: name}).click();
    setTimeout(() => URL.revokeObjectURL(href), 600_000);  // the browser may first ask where to save it
  }

  keepConfig({withScene}) {
    try {
      for (const name of this.#fs.readdir("/config")) {
        if (name.startsWith(".") || (name === kLastScene && !withScene)) continue;
        const text = this.#fs.readFile("/config/" + name, {encoding: "utf8"});
        if (this.#kept.get(name) !== text) localStorage.setItem(kStoragePrefix + name, text);
        this.#kept.set(name, text);
      }
    } catch (failure) {
      if (!this.#storeFailed && !this.#page.call("pageIsEmbedded")) this.#page.send("pageStoreFailed", failure.name);
      this.#storeFailed = true;
    }
  }

  #restore(key, text) {
    const name = key?.startsWith(kStoragePrefix) && key.slice(kStoragePrefix.length);
    if (!name || name.includes("/") || text === null) return;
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
