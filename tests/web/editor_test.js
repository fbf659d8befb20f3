const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");

const {kIsFirefox, kSite, until, visitTest} = require("./browser.js");

const kLaptop = {viewport: {width: 1366, height: 640}};

const inEditor = (visit, selector) => visit.frame.locator(`#editor ${selector}`);
const linkTo = (files) => "#code=" + zlib.deflateSync(JSON.stringify({files})).toString("base64url");
const hasText = (locator, text) => until(async () => `${text} in ${await locator.allTextContents()}`,
                                         async () => (await locator.allTextContents()).join("\n").includes(text));

// Finds it as a user would, since the editor draws only the lines in view.
async function typeOver(visit, old, typed) {
  await inEditor(visit, ".cm-content").focus();
  await visit.tab.keyboard.press("Control+f");
  await visit.tab.keyboard.press("Control+a");
  await visit.tab.keyboard.type(old);
  await visit.tab.keyboard.press("Enter");
  await visit.tab.keyboard.press("Escape");
  await visit.tab.keyboard.type(typed);
}

async function writeAll(visit, text) {
  await inEditor(visit, ".cm-content").focus();
  await visit.tab.keyboard.press("Control+a");
  await visit.tab.keyboard.insertText(text);
}

async function run(visit, words) {
  await visit.tab.keyboard.press("Control+Enter");
  return visit.shows(words);
}

async function choose(visit, item) {
  await inEditor(visit, "summary").click();
  await inEditor(visit, `.${item}`).click();
}

visitTest("an exercise is written, checked and kept beside its lesson", async (visit) => {
  await visit.open("#lesson=write-vectors&step=1");
  await hasText(inEditor(visit, ".cm-content"), "TODO: add");
  assert.equal(visit.host.served.has("clang.bin"), false);
  await visit.click("lesson.check");
  await visit.shows("It fails with the argument 100.");
  await typeOver(visit, "0;  // TODO: this", "blockIdx.x * blockDim.x + threadIdx.x;  // this");
  await typeOver(visit, "// TODO: add", "c[i] = a[i] - b[i];");
  await run(visit, "100 elements of c differ from the reference");

  await visit.reload();
  await hasText(inEditor(visit, ".cm-content"), "a[i] - b[i]");
  await typeOver(visit, "- b[i]", "+ b[i]");
  await run(visit, "It passes all 4 cases.");
  await visit.click("next-step");
  await hasText(inEditor(visit, ".cm-content"), "keep the spare threads out");
  const kept = () => visit.tab.evaluate(() => JSON.parse(localStorage.getItem("gridlens/progress.json")));
  const {tries, solving_texts: [solving]} = await until("the progress", async () => (await kept()).solving_texts.length > 0 && kept());
  assert.equal(tries[0].count, 3);
  assert.match(solving.text, /c\[i\] = a\[i\] \+ b\[i\];/);
  await visit.click("course.leave");
  await inEditor(visit, ".cm-content").waitFor({state: "hidden"});
}, kLaptop);

visitTest("keys alone lead from the views to the code and back", async (visit) => {
  await visit.open("#lesson=write-vectors&step=1");
  const code = inEditor(visit, ".cm-content");
  await hasText(code, "TODO: add");
  await visit.press("e");
  await inEditor(visit, ".cm-focused").waitFor();
  await visit.tab.keyboard.type("/* mine */");
  await hasText(code, "/* mine */");
  for (const key of ["Escape", "Shift+Tab", "Shift+Tab", "F1"]) await visit.press(key);
  await visit.shows("Go to the editor");
}, kLaptop);

const kEndless = `#include <cstdio>
__global__ void fill(int* out) { out[threadIdx.x] = 7; }
int main() {
  int* out;
  cudaMalloc(&out, 6 * sizeof(int));
  fill<<<1, 8>>>(out);
  cudaDeviceSynchronize();
  printf("so far %d\\n", 6 * 7);
  fflush(stdout);
  for (volatile bool more = true; more;) {}
}`;

const kDoubler = `#include <cstdio>
#include <sys/stat.h>
#include "twice.h"
int main(int argc, char** argv) {
  int typed = 0, stored = 0;
  if (mkdir("results", 0777) != 0) return 4;
  if (argc < 2 || scanf("%d", &typed) != 1) return 3;
  fscanf(fopen(argv[1], "r"), "%d", &stored);
  FILE* out = fopen("sum.txt", "w");
  fprintf(out, "%d", twice(typed) + stored);
  fclose(out);
}`;

// One visit, since each must load the compiler anew.
visitTest("a mistake is typed, run, followed and mended, and all of it goes on offline", async (visit) => {
  await visit.open("#size=9x5");
  await visit.click("edit-program");
  await hasText(inEditor(visit, ".cm-content"), "Thresholds an image");
  assert.ok(!visit.host.served.has("clang.bin"));
  const before = visit.host.bytesServed();

  await typeOver(visit, "y >= height", "y >= heigth");
  await run(visit, "threshold.cu cannot be run");
  await hasText(inEditor(visit, ".problems"), "heigth");
  await hasText(inEditor(visit, ".cm-lintRange-error"), "y >= heigth");
  assert.ok(visit.host.bytesServed() - before <= 30e6);
  for (const name of fs.readdirSync(kSite)) assert.ok(fs.statSync(path.join(kSite, name)).size <= 25e6, name);

  await typeOver(visit, "y >= heigth", "y > height");
  await run(visit, "out of bounds");
  await inEditor(visit, ".problems .fault").first().click();
  await until("the thread's line", () => inEditor(visit, ".thread").filter({hasText: "output["}).count());
  assert.match(await inEditor(visit, ".thread").last().getAttribute("data-values"), /output\[45\]/);
  const number = await inEditor(visit, ".cm-lineNumbers .cm-activeLineGutter").textContent();
  await hasText(inEditor(visit, ".problems .fault b").first(), `threshold.cu:${number}`);
  await hasText(inEditor(visit, ".cm-lintRange-error"), "output[");
  const {texts} = await visit.settled();
  assert.ok(texts.includes("44"), "the map shows its numbers");

  await typeOver(visit, "y > height", "y >= height /* mended */");
  await run(visit, "result=PASS");
  await visit.shows("The program ran to its end");
  assert.equal(await inEditor(visit, ".problems .fault").count(), 0);

  await visit.tab.evaluate(() => navigator.serviceWorker.ready);
  assert.ok(await visit.tab.evaluate(async () => (await (await caches.open("gridlens-headers")).keys()).length > 0));
  visit.host.down = true;
  await visit.reload();
  await visit.shows("The code has not been run");
  await typeOver(visit, "mended", "kept");
  await hasText(inEditor(visit, ".cm-content"), "y >= height /* kept */");
  await run(visit, "result=PASS");

  // Stop
  await writeAll(visit, kEndless);
  await visit.tab.keyboard.press("Control+Enter");
  await hasText(inEditor(visit, ".problems"), "threshold.cu:2");
  await until("its output", async () => (await visit.contents()).texts.join("").includes("so far 42"));
  // Timed in the page, from the click until the window has reported the end.
  const took = await inEditor(visit, "header .stop").evaluate((button) => new Promise((resolve) => {
    const pressed = performance.now();
    new MutationObserver(() => button.matches(".stop") || resolve(performance.now() - pressed)).observe(button, {attributes: true});
    button.click();
  }));
  assert.ok(took < 1000, `Stop took ${took} ms`);
  await until("the worker's end", () => visit.tab.workers().length === 0);
  await visit.shows("so far 42");
  await visit.shows("out of bounds");
  await visit.placeOf("title.coverage");

  // Several files, data, arguments and input
  await visit.drop({"main.cu": kDoubler, "twice.h": "inline int twice(int x) { return 2 * x; }", "in.txt": "100"});
  await hasText(inEditor(visit, "nav"), "twice.h");
  await hasText(inEditor(visit, ".files"), "in.txt");
  await inEditor(visit, "header .run").click();
  await visit.shows("The program returned 3");
  await visit.click("program-arguments");
  await visit.type("in.txt");
  await visit.click("program.input");
  await visit.type("21");
  await visit.click("dialog.accept");
  await visit.shows("The program ran to its end");
  const written = await visit.downloadOf(() => inEditor(visit, ".written").click());
  assert.deepEqual([written.name, String(written.bytes)], ["sum.txt", "142"]);

  // No main
  await visit.tab.evaluate(() => (location.hash = "example=blur"));
  await visit.shows("blur.cu");
  await visit.click("edit-program");
  await hasText(inEditor(visit, ".cm-content"), "void blur");
  await typeOver(visit, "x >= width ||", "x >= width - 1 ||");
  const {widgets} = await run(visit, "20 elements of out are never written");
  assert.ok("width.track" in widgets);
  assert.equal(await inEditor(visit, "option").count(), 3);
}, kLaptop);

visitTest("a link shows its code, waits for Run and replaces nothing", async (visit) => {
  await visit.context.grantPermissions(["clipboard-read"]);
  await visit.open();
  await visit.click("edit-program");
  await writeAll(visit, "// 我的 <b>own</b>");
  await choose(visit, "copyLink");
  await visit.shows("The link is on the clipboard");
  const copied = new URL(await visit.tab.evaluate(() => navigator.clipboard.readText())).hash;
  const packed = Buffer.from(copied.replace("#code=", ""), "base64url");
  assert.deepEqual(JSON.parse(zlib.inflateSync(packed)).files, [{name: "threshold.cu", text: "// 我的 <b>own</b>"}]);

  const link = linkTo([{name: "theirs.cu", text: "int main() {}"}]);
  await visit.open(link);
  await hasText(inEditor(visit, ".cm-content"), "int main() {}");
  await visit.shows("The code has not been run");
  await writeAll(visit, "int main() { return 1; }");
  await visit.reload();
  await hasText(inEditor(visit, ".cm-content"), "return 1");
  await inEditor(visit, "select").selectOption({index: 1});
  await hasText(inEditor(visit, ".cm-content"), "// 我的 <b>own</b>");
  assert.equal(String((await visit.downloadOf(() => choose(visit, "download"))).bytes), "// 我的 <b>own</b>");

  const answer = async (item, name) => {
    await choose(visit, item);
    if (name) await visit.tab.keyboard.type(name);
    await visit.tab.keyboard.press("Enter");
  };
  await answer("newFile", "../up.h");
  await hasText(inEditor(visit, ".note"), "without a folder");
  await answer("newFile", "a.h");
  await hasText(inEditor(visit, "nav .open"), "a.h");
  await visit.tab.keyboard.type("// header");
  await answer("renameFile", "b.h");
  await hasText(inEditor(visit, "nav .open"), "b.h");
  await hasText(inEditor(visit, ".cm-content"), "// header");
  await answer("removeFile");
  await hasText(inEditor(visit, ".cm-content"), "own");

  await inEditor(visit, ".cm-content").evaluate((code) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "x".repeat(500_001));
    code.dispatchEvent(Object.assign(new Event("paste", {bubbles: true, cancelable: true}), {clipboardData}));
  });
  await hasText(inEditor(visit, ".note"), "500,000 characters");
  await hasText(inEditor(visit, ".cm-content"), "own");
  await visit.open(link.slice(0, -9));
  await hasText(inEditor(visit, ".note"), "damaged or cut short");

  visit.host.files.set("notes.html", `<iframe src="index.html${link}&embed=1" width="960" height="560"></iframe>`);
  visit.tab = await visit.context.newPage();
  await visit.tab.goto(visit.host.address + "notes.html");
  visit.frame = visit.tab.frames()[1];
  await visit.started();
  await hasText(inEditor(visit, ".cm-content"), "int main() {}");
  assert.ok(!visit.host.served.has("clang.bin"));

  visit.host.files.set("clang.bin", 503);
  await visit.click("run-code");
  await visit.shows("The compiler could not be loaded");
});

visitTest("a second tab shows the same text, which outlives a crash", async (visit) => {
  await visit.open();
  await visit.click("edit-program");
  await writeAll(visit, "// first");
  const second = await visit.context.newPage();
  await second.goto(visit.host.address);
  await hasText(second.locator(".cm-content"), "// first");
  await second.locator(".cm-content").click();
  await second.keyboard.type(" second");
  await hasText(inEditor(visit, ".cm-content"), "// first second");
  await second.close();

  await inEditor(visit, ".cm-content").click();
  await visit.tab.keyboard.type(" third");
  if (kIsFirefox) {
    await visit.tab.close();
  } else {
    const devtools = await visit.context.newCDPSession(visit.tab);
    await Promise.all([visit.tab.waitForEvent("crash"), void devtools.send("Page.crash").catch(() => {})]);
  }
  visit.tab = visit.frame = await visit.context.newPage();
  await visit.open();
  await hasText(inEditor(visit, ".cm-content"), "// first second third");
});

visitTest("lines typed at once, as by dictation, join no lines above the screen", async (visit) => {
  const text = Array.from({length: 200}, (_, line) => `// ${line}`).join("\n");
  await visit.open(linkTo([{name: "a.cu", text}]));
  await inEditor(visit, ".cm-content").focus();
  await visit.tab.keyboard.press("Control+End");
  await hasText(inEditor(visit, ".cm-content"), "// 199");
  await visit.tab.keyboard.insertText("\n// one\n// two");
  await hasText(inEditor(visit, ".cm-content"), "// two");
  assert.equal(await inEditor(visit, ".cm-lineNumbers .cm-activeLineGutter").textContent(), "202");
}, kLaptop);
