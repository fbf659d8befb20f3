const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const {test} = require("node:test");

const {Visit, kIsFirefox, kSite, startChromium, startFirefox, until, visitTest} = require("./browser.js");

const sample = (name) => fs.readFileSync(path.join(__dirname, "..", name));

async function dragTo(visit, id, share) {
  await visit.tab.mouse.move(...(await visit.placeOf(id, 0.5)));
  await visit.tab.mouse.down();
  await visit.tab.mouse.move(...(await visit.placeOf(id, share)));
  await visit.settled();
  await visit.tab.mouse.up();
}

visitTest("a link opens its scene, and the address follows a slider", async (visit) => {
  await visit.open("#size=9x5&block=4x2&grid=floor");
  await visit.shows("9x5, grid=2x2, result=FAIL");
  await visit.shows("CPU");

  const fetched = visit.host.bytesServed();
  assert.ok(fetched <= 3.2e6, `the first frame needs ${fetched} bytes`);
  assert.ok(!visit.host.served.has("chinese.bin") && !visit.host.served.has("editor.js"));

  await dragTo(visit, "width.track", -0.05);
  await visit.shows("1x5, grid=0x2");
  await visit.linkIs("#size=1x5&grid=floor");
  await visit.reload();
  await visit.shows("1x5, grid=0x2");

  await visit.tab.evaluate(() => (location.hash = "size=nine"));
  await visit.shows("This link does not open");
  await visit.press("Escape");
  await visit.shows("result=PASS");
  await visit.linkIs("#size=nine");

  await visit.tab.evaluate(() => (location.hash = "size=ten"));
  await visit.shows("This link does not open");
  await visit.tab.evaluate(() => history.go(-2));
  const {widgets} = await visit.shows("1x5, grid=0x2");
  assert.ok(!("dialog.close" in widgets));
});

visitTest("a lesson is answered in Chinese, and all of it is there again offline", async (visit) => {
  await visit.open("#lesson=round-up&lang=zh");
  await visit.shows("向上取整的除法");
  await visit.click("answer.0");
  if (!kIsFirefox) {
    const devtools = await visit.context.newCDPSession(visit.tab);
    await devtools.send("Input.imeSetComposition", {text: "shi'liu", selectionStart: 7, selectionEnd: 7});
  }
  await visit.tab.keyboard.insertText("１６");
  await visit.click("answer.1");
  await visit.type("10");
  await visit.press("Enter");
  await visit.shows("2x1 的网格启动 16 个线程");
  await visit.click("course.leave");
  await visit.press("l");
  await visit.press("l");

  await visit.tab.evaluate(() => navigator.serviceWorker.ready);
  const isCached = (file) => visit.tab.evaluate(async (name) => Boolean(await caches.match(name, {ignoreSearch: true})), file);
  for (const file of ["window.bin", "chinese.bin"]) await until(file, () => isCached(file));
  await visit.tab.goto("about:blank");
  visit.host.down = true;
  await visit.open("#lesson=round-up");
  await visit.shows("两条边");
});

visitTest("a visitor gets a new version whole, with their progress", async (visit) => {
  await visit.open("#lesson=first-launch");
  await until("the progress", () => visit.tab.evaluate(() => localStorage.getItem("gridlens/progress.json")?.includes("first-launch")));
  const markOf = (name) => visit.tab.evaluate((key) => window[key], name);
  const publish = (version) => {
    visit.host.files.set("version.txt", version);
    for (const name of ["page", "window", "editor"])
      visit.host.files.set(`${name}.js`, `${fs.readFileSync(path.join(kSite, `${name}.js`))};globalThis.${name}Version = "${version}";`);
  };
  publish("second");
  await visit.tab.goto("about:blank");
  await visit.open("#size=9x5");
  assert.deepEqual([await markOf("pageVersion"), await markOf("windowVersion")], ["second", "second"]);

  // The editor of a still newer site must not meet this window.
  publish("third");
  await Promise.all([visit.tab.waitForEvent("load"), visit.tab.mouse.click(...await visit.placeOf("edit-program"), {delay: 200})]);
  await visit.started();
  assert.deepEqual([await markOf("windowVersion"), await markOf("editorVersion")], ["third", undefined]);
  assert.match(await visit.tab.evaluate(() => localStorage.getItem("gridlens/progress.json")), /first-launch/);
}, {serviceWorkers: "block"});

visitTest("figures download, with Chinese once its font has come", async (visit) => {
  await visit.open("#size=9x5");
  const starts = {svg: "<?xml", pdf: "%PDF-1.5", png: "\x89PNG"};
  for (const [index, [format, start]] of Object.entries(starts).entries()) {
    await visit.click("export");
    await visit.click(`export.format.${index}`);
    if (format === "pdf") {
      await visit.click("export.bilingual");
      await until("the font", () => visit.host.served.has("chinese.bin"));
      await visit.settled("a preview", ({texts}) => texts.some((text) => text.endsWith(" mm")));
    }
    const {name, bytes} = await visit.downloadOf(() => visit.click("dialog.accept"));
    assert.equal(name, `figure.${format}`);
    assert.equal(bytes.toString("latin1", 0, start.length), start);
    assert.ok(bytes.length > 5000);
  }
});

visitTest("a figure is copied as a picture, and playback downloads as a GIF", async (visit) => {
  await visit.open("#size=5x3");
  await visit.click("export");
  await visit.click("export.copy-image");
  const pasted = await until("a picture on the clipboard", () => visit.tab.evaluate(async () => {
    const item = (await navigator.clipboard.read()).find(({types}) => types.includes("image/png"));
    return item && (await createImageBitmap(await item.getType("image/png"))).width;
  }));
  assert.ok(pasted > 500);

  await visit.click("export.format.3");
  const {name, bytes} = await visit.downloadOf(() => visit.click("dialog.accept"));
  assert.equal(name, "steps.gif");
  assert.equal(bytes.toString("latin1", 0, 6), "GIF89a");
}, {permissions: ["clipboard-read", "clipboard-write"]});

visitTest("files open by drop and by the chooser", async (visit) => {
  let chooser;
  visit.tab.on("filechooser", (opened) => (chooser = opened));  // early, since Playwright takes a while to listen
  await visit.open("#size=9x5");
  await visit.drop({"photo.pgm": "P2 3 1 255 0 200 9", "场景.toml": 'image = "photo.pgm"\nblock = "2x1"\n'});
  await visit.shows("3x1, grid=2x1, result=PASS");
  await visit.linkIs("");

  await visit.press("Control+o");
  await until("the chooser", () => chooser);
  await chooser.setFiles({name: "a.webp", mimeType: "image/webp", buffer: sample("images/samples/alpha.webp")});
  await visit.shows("a.webp");
  await visit.drop({"broken.gif": "GIF89a"});
  const {texts} = await visit.shows("broken.gif: this browser cannot read the image");
  assert.doesNotMatch(texts.join(" "), /--image|\/files/);
});

const pgm = (width) => `P2 ${width} 1 255 ${"9 ".repeat(width)}`;

// Once the history has the scene of this width, and the storage this many files.
function isKept(visit, width, files) {
  return until("the photo to be kept", () => visit.tab.evaluate(async ([size, count]) => {
    const {keptFile} = await import(document.querySelector("script[type=module]").src);
    const {text = "", keys = {}} = history.state?.ownWork ?? {};
    const kept = await Promise.all(Object.values(keys).map(keptFile));
    return text.includes(size) && kept.filter(Boolean).length === count;
  }, [width, files]));
}

visitTest("one's own photo comes back after a reload, after Back and at the next visit", async (visit) => {
  await visit.open("#block=2x1");
  await visit.drop({"photo.pgm": pgm(3)});
  await visit.shows("3x1, grid=2x1");
  await isKept(visit, "2x1", 1);
  await visit.reload();
  await visit.shows("3x1, grid=2x1");

  await visit.tab.evaluate(() => (location.hash = "block=1x1"));
  await visit.shows("9x5, grid=9x5");
  await visit.drop({"photo.pgm": pgm(7)});
  await visit.shows("7x1, grid=7x1");
  await isKept(visit, "1x1", 1);
  await visit.tab.evaluate(() => history.back());
  await visit.shows("3x1, grid=2x1");

  await visit.drop({"a.webp": sample("images/samples/alpha.webp")});
  await visit.shows("a.webp");
  await isKept(visit, "a.webp", 1);
  await visit.tab.goto("about:blank");
  await visit.open();
  const {widgets} = await visit.shows("a.webp");
  assert.ok(!("dialog.close" in widgets));

  await visit.drop({"mine.toml": 'title = "Mine"\n[[step]]\ntext = "One"\n[[step]]\ntext = "Second step"\n'});
  await visit.click("next-step");
  await isKept(visit, '"step":1', 1);
  await visit.reload();
  await visit.shows("Second step");
});

visitTest("the oldest files make room, and a photo that cannot be kept is asked for", async (visit) => {
  await visit.open("#block=2x1");
  const survivors = await visit.tab.evaluate(async () => {
    const {keepFiles, keptFile} = await import(document.querySelector("script[type=module]").src);
    const keys = [1, 2, 3].map((time) => `${time}/${30 << 20}/0`);
    for (const key of keys) await keepFiles([key], () => new Uint8Array(1));
    return (await Promise.all(keys.map(keptFile))).map(Boolean);
  });
  assert.deepEqual(survivors, [false, true, true]);

  await visit.tab.evaluate(() => Object.defineProperty(window, "indexedDB", {value: undefined}));
  await visit.drop({"photo.pgm": pgm(3)});
  await visit.shows("photo.pgm will be gone after a reload");
  await visit.reload();
  await visit.shows("needs the image photo.pgm");
  await visit.drop({"again.pgm": pgm(5)});
  const {widgets} = await visit.shows("5x1, grid=3x1");
  assert.ok(!("dialog.close" in widgets));
});

visitTest("a second tab leaves the first one's settings", async (visit) => {
  await visit.open("#size=9x5");
  const first = visit.tab;
  const settings = () => visit.tab.evaluate(() => JSON.parse(localStorage.getItem("gridlens/settings.json")) ?? {});
  const second = visit.tab = visit.frame = await visit.context.newPage();
  await visit.open("#size=9x5");
  await visit.press("t");
  await until("the theme", async () => (await settings()).theme === "dark");
  await second.close();
  visit.tab = visit.frame = first;
  await until("the theme in the first tab", async () => (await settings()).theme === "dark");
  await visit.press("i");
  await until("the labels", async () => (await settings()).labels !== "auto");
  assert.equal((await settings()).theme, "dark");
});

visitTest("the address hides what the window hides, and digits go to a lesson's box", async (visit) => {
  await visit.open("#grid=floor");
  await visit.press("h");
  await visit.linkIs("#grid=floor&hide=1");
  await visit.reload();
  await visit.shows("What will this launch do?");

  await visit.tab.evaluate(() => (location.hash = "lesson=one-dimension&step=1"));
  await visit.click("next-step");
  await visit.type("3");
  await visit.press("Enter");
  await visit.settled("a right answer", ({widgets}) => "lesson.right" in widgets);
});

visitTest("a published kernel runs from a relative address, in a frame", async (visit) => {
  visit.host.files.set("第 3 周/threshold.gridlens", sample("kernel/published/format-1.gridlens"));
  const link = "index.html#file=第%203%20周/threshold.gridlens&size=12x6&embed=1";
  visit.host.files.set("notes.html", `<meta charset="utf-8"><p>Notes</p><iframe src="${link}" width="900" height="510"></iframe>`);
  await visit.tab.goto(visit.host.address + "notes.html");
  visit.frame = visit.tab.frames()[1];
  await visit.started();
  await visit.shows("12x6, grid=");
  assert.equal(await visit.tab.evaluate(() => document.activeElement.tagName), "BODY");
  await dragTo(visit, "width.track", -0.05);
  await visit.shows("1x6, grid=");

  const [opened] = await Promise.all([visit.context.waitForEvent("page"), visit.click("new-tab")]);
  await opened.waitForURL(/#file=.*size=1x6/, {waitUntil: "commit"});
  assert.doesNotMatch(opened.url(), /embed/);
  await opened.close();
  await visit.frame.evaluate(() => (location.hash = "file=gone.gridlens"));
  await visit.shows("this site has no such file");
  visit.host.files.set("busy.gridlens", 503);
  await visit.frame.evaluate(() => (location.hash = "file=busy.gridlens"));
  await visit.shows("the site answered with error 503");
  visit.host.down = true;
  await visit.frame.evaluate(() => (location.hash = "file=far.gridlens"));
  await visit.shows("far.gridlens could not be downloaded. Check the network");
});

visitTest("the clipboard and full screen work, and the browser keeps its keys", async (visit) => {
  await visit.open("#grid=floor");
  await visit.press("Control+Shift+l");
  assert.equal(await visit.tab.evaluate(() => navigator.clipboard.readText()), visit.tab.url());
  await visit.tab.evaluate(() => navigator.clipboard.writeText("21"));
  await visit.click("width.box");
  await visit.press("Control+v");
  await visit.press("Enter");
  await visit.shows("21x5, grid=5x2");

  const isTaken = (event) => visit.tab.evaluate(
      (init) => !document.body.dispatchEvent(new KeyboardEvent("keydown", {...init, bubbles: true, cancelable: true})), event);
  for (const key of ["F5", "F11", "F12"]) assert.equal(await isTaken({key}), false, key);
  for (const key of ["r", "l", "t", "w", "f", "="]) assert.equal(await isTaken({key, ctrlKey: true}), false, key);
  for (const key of "12345") assert.equal(await isTaken({key, code: "Digit" + key, ctrlKey: true}), false, key);
  assert.equal(await isTaken({key: "R", ctrlKey: true, shiftKey: true}), false);
  await visit.tab.keyboard.press("Shift");  // tells the page that Ctrl is up
  await visit.press("Shift+Digit1");
  await visit.linkIs("#size=21x5&grid=floor&view=warps");

  await visit.press("p");
  await until("full screen", () => visit.tab.evaluate(() => Boolean(document.fullscreenElement)));
  await visit.tab.evaluate(() => document.exitFullscreen());
  await visit.settled("the menus", ({widgets}) => "menu.0" in widgets);
  assert.equal(await isTaken({key: "F1"}), true);
}, {permissions: ["clipboard-read", "clipboard-write"]});

visitTest("a tablet taps, pinches and turns", async (visit) => {
  await visit.open("#size=9x5&grid=floor");
  const pixels = () => visit.tab.evaluate(() => ["width", "height"].map((side) => document.querySelector("canvas")[side]));
  assert.deepEqual(await pixels(), [1200, 750]);
  await visit.tab.touchscreen.tap(...(await visit.placeOf("fix")));
  await visit.shows("result=PASS");

  const [x, y] = await visit.placeOf("plot.coverage");
  const devtools = await visit.context.newCDPSession(visit.tab);
  for (const [type, reach] of [["touchStart", 20], ["touchMove", 40], ["touchMove", 60], ["touchEnd"]]) {
    const touchPoints = reach ? [{id: 0, x: x - reach, y}, {id: 1, x: x + reach, y}] : [];
    await devtools.send("Input.dispatchTouchEvent", {type, touchPoints});
    await visit.settled();
  }
  await visit.settled("a zoom of 3", ({zoom}) => Math.abs(zoom.coverage - 3) < 0.1);

  await visit.tab.setViewportSize({width: 500, height: 800});
  await until("the turn", async () => String(await pixels()) === "750,1200");
}, {viewport: {width: 800, height: 500}, deviceScaleFactor: 1.5, hasTouch: true, needs: "take touches"});

visitTest("a long launch shows its progress and gives way to the next scene", async (visit) => {
  await visit.open("#size=9x5");
  await visit.tab.evaluate(() => (location.hash = "size=8192x8192&block=16x16"));
  await until("progress", async () => (await visit.contents()).texts.some((text) => /Launching|Filling|Drawing/.test(text)));
  await visit.tab.evaluate(() => (location.hash = "size=7x3"));
  await visit.shows("7x3, grid=2x2, result=PASS");
});

visitTest("a missing font or program is told in words", async (visit) => {
  visit.host.files.set("chinese.bin", null);
  await visit.open("#size=9x5&lang=zh");
  await visit.shows("Export");
  visit.host.files.delete("chinese.bin");
  await visit.press("l");
  await visit.shows("导出");

  visit.host.files.set("window.bin", null);
  visit.host.files.set("version.txt", "broken");
  await visit.tab.reload();
  await until("the message", async () => /window\.bin: 404/.test(await visit.tab.innerText("p")));
});

test("a browser without WebGL 2 gets a sentence", async () => {
  const plain = await (kIsFirefox ? startFirefox({"webgl.enable-webgl2": false}) : startChromium("--disable-webgl2"));
  const visit = await new Visit().start(plain);
  try {
    await visit.tab.goto(visit.host.address);
    await until("the sentence", async () => /needs WebGL 2/.test(await visit.tab.innerText("p")));
  } finally {
    await visit.end();
    await plain.close();
  }
});
