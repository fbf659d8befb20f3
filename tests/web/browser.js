// Serves the site on loopback as the plainest host would, and drives it in Chromium, or with GRIDLENS_BROWSER=firefox
// in Firefox, which needs a display for WebGL.

const assert = require("node:assert/strict");
const {execFileSync} = require("node:child_process");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const {after, test} = require("node:test");
const {setTimeout: sleep} = require("node:timers/promises");
const {chromium, firefox} = require("playwright");

const kSite = path.join(process.env.GRIDLENS_WEB_BUILD, "site");
const kFolder = "/a course/week 1/";
const kTypes = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"};
const kPatienceMs = 180_000;

const kIsFirefox = process.env.GRIDLENS_BROWSER === "firefox";

const onPath = (names) => execFileSync("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")]).toString().trim();

// Firefox tells Playwright of no download, so they are looked for here.
let downloadsPath;

// The system's own, through WebDriver BiDi.
function startFirefox(preferences = {}) {
  downloadsPath ??= fs.mkdtempSync(path.join(os.tmpdir(), "gridlens-downloads-"));
  return firefox.launch({channel: "moz-firefox", executablePath: onPath(["firefox-esr", "firefox"]), headless: false, downloadsPath,
                         firefoxUserPrefs: {"webgl.force-enabled": true, "browser.download.alwaysOpenPanel": false, ...preferences},
                         timeout: kPatienceMs});
}

function startChromium(...flags) {
  const executablePath = process.env.GRIDLENS_CHROMIUM ?? onPath(["chromium"]);
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", ...flags];
  return chromium.launch({executablePath, args, timeout: kPatienceMs});
}

class Host {
  files = new Map();  // beside the site's own; null hides one, and a number is the status to answer with
  served = new Map();  // the bytes of each file that was asked for
  down = false;

  async start() {
    this.server = http.createServer((request, response) => {
      if (this.down) return request.destroy();
      const wanted = decodeURIComponent(request.url.split("?")[0]);
      const name = wanted.startsWith(kFolder) ? wanted.slice(kFolder.length) || "index.html" : "none";
      const isSites = fs.readdirSync(kSite).includes(name) && !this.files.has(name);
      const bytes = isSites ? fs.readFileSync(path.join(kSite, name)) : this.files.get(name);
      if (!bytes) return response.writeHead(404).end();
      if (typeof bytes === "number") return response.writeHead(bytes).end();
      this.served.set(name, bytes);
      const type = kTypes[path.extname(name)] ?? "application/octet-stream";
      // As old as the files of a site that has stood for a term, so that a browser keeps them without asking.
      response.writeHead(200, {"Last-Modified": new Date(0).toUTCString(), "Content-Type": type, "Content-Length": Buffer.byteLength(bytes)}).end(bytes);
    });
    await new Promise((listening) => this.server.listen(0, "127.0.0.1", listening));
    this.address = `http://127.0.0.1:${this.server.address().port}${encodeURI(kFolder)}`;
    return this;
  }

  bytesServed() {
    return [...this.served.values()].reduce((sum, bytes) => sum + bytes.length, 0);
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
  }
}

// Nothing waits for a fixed time: `look` is asked again until it gives something.
async function until(what, look) {
  for (const end = Date.now() + kPatienceMs; Date.now() < end; await sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`waited in vain for ${typeof what === "function" ? await what() : what}`);
}

async function takeDownloadedFile() {
  const [name] = await until("a download", () => {
    const names = fs.readdirSync(downloadsPath);
    return names.length === 1 && !names[0].endsWith(".part") && fs.statSync(path.join(downloadsPath, names[0])).size > 0 && names;
  });
  const bytes = fs.readFileSync(path.join(downloadsPath, name));
  fs.rmSync(path.join(downloadsPath, name));
  return {name, bytes};
}

// One student's browser, with storage of its own.
class Visit {
  complaints = [];

  async start(browser, options = {}) {
    this.host = await new Host().start();
    this.context = await browser.newContext({viewport: {width: 1000, height: 600}, locale: "en-GB", ...options});
    this.context.setDefaultTimeout(kPatienceMs);
    this.context.on("request", (request) => {
      const isOurs = request.url().replace(/^blob:/, "").startsWith(new URL(this.host.address).origin);
      if (!isOurs) this.complaints.push(`a request to ${request.url()}`);
    });
    this.tab = this.frame = await this.context.newPage();
    this.tab.on("pageerror", (error) => {
      // Firefox also reports its own remarks, as on a failed request that the page has handled. They have no stack.
      if (!(kIsFirefox && error.stack.endsWith("\nundefined"))) this.complaints.push(error.stack);
    });
    return this;
  }

  async end() {
    await this.context.close();
    this.host.stop();
    assert.deepEqual(this.complaints, []);
  }

  async open(link = "") {
    await this.tab.goto(this.host.address + "index.html" + link);
    await this.started();
  }

  async reload() {
    await this.tab.reload();
    await this.started();
  }

  async started() {
    await until("the first frame", async () => {
      assert.equal(await this.frame.textContent("p"), "");
      return this.frame.isHidden("main");
    });
    await this.settled();
  }

  contents() {
    return this.frame.evaluate(async () => JSON.parse((await import(document.querySelector("script[type=module]").src)).page.ask("pageContents")));
  }

  // The canvas's contents, once nothing is left to do and `holds` is true of them.
  settled(what = "rest", holds = () => true) {
    let contents;
    const failure = () => `${what}; the page says: ${contents.texts.join(" | ")}`;
    return until(failure, async () => (contents = await this.contents()).idle && holds(contents) && contents);
  }

  // Lines may break anywhere.
  shows(words) {
    const squeezed = (text) => text.replace(/\s/g, "");
    return this.settled(words, ({texts}) => squeezed(texts.join("")).includes(squeezed(words)));
  }

  linkIs(link) {
    const hash = () => this.frame.evaluate(() => location.hash);
    return until(async () => `${link} in place of ${await hash()}`, async () => (await hash()) === link);
  }

  // In CSS pixels, at this share of the widget's width.
  async placeOf(id, share = 0.5) {
    const {widgets} = await this.settled(id, (contents) => id in contents.widgets);
    const [x, y, width, height] = widgets[id];
    const ratio = await this.frame.evaluate(() => devicePixelRatio);
    const corner = await this.frame.locator("canvas").boundingBox();
    return [corner.x + (x + width * share) / ratio, corner.y + (y + height / 2) / ratio];
  }

  async click(id) {
    await this.tab.mouse.move(...(await this.placeOf(id)));
    await this.settled();
    await this.tab.mouse.down();
    await this.tab.mouse.up();
    await this.settled();
  }

  async press(key) {
    await this.tab.keyboard.press(key);
    await this.settled();
  }

  async type(text) {
    await this.tab.keyboard.type(text);
    await this.settled();
  }

  async drop(files) {
    const listed = Object.entries(files).map(([name, bytes]) => [name, [...Buffer.from(bytes)]]);
    await this.frame.evaluate((dropped) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of dropped) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.querySelector("canvas").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }, listed);
  }

  async downloadOf(action) {
    if (kIsFirefox) return action().then(takeDownloadedFile);
    const [download] = await Promise.all([this.tab.waitForEvent("download"), action()]);
    return {name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path())};
  }
}

let sharedBrowser;
after(async () => {
  await (await sharedBrowser)?.close();
  if (downloadsPath) fs.rmSync(downloadsPath, {recursive: true});
});

// `needs` names what only Chromium lets a test do.
function visitTest(name, run, {needs, ...options} = {}) {
  test(name, {skip: kIsFirefox && needs && `Firefox cannot be made to ${needs}`}, async () => {
    const visit = await new Visit().start(await (sharedBrowser ??= kIsFirefox ? startFirefox() : startChromium()), options);
    try {
      await run(visit);
    } finally {
      await visit.end();
    }
  });
}

module.exports = {Visit, kIsFirefox, kSite, startChromium, startFirefox, until, visitTest};
