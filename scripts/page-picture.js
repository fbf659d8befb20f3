// For scripts/make-pictures: the tutorial's program in the page, with its mistake.

const fs = require("node:fs");
const zlib = require("node:zlib");

const {visitTest} = require("../tests/web/browser.js");

const [, text] = /```cuda\n([^`]*)```/.exec(fs.readFileSync("docs/tutorial.md", "utf8"));
const code = zlib.deflateSync(JSON.stringify({files: [{name: "square.cu", text}]})).toString("base64url");

visitTest("the pictures of the page", async (visit) => {
  await visit.open(`#code=${code}`);
  await visit.frame.locator("#editor .run").click();
  await visit.shows("28 threads reach outside a buffer");
  await visit.tab.screenshot({path: "docs/images/page.png"});
  await visit.frame.locator("canvas").focus();
  await visit.press("l");
  await visit.shows("覆盖图");
  await visit.tab.screenshot({path: "docs/images/page-zh.png"});
}, {viewport: {width: 1500, height: 720}});
