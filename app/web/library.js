// The functions that the C++ declares with the prefix "browser". Most pass on to Module.browser (app/web/site/page.js).
// Those with the prefix "runner" are the worker's (app/web/worker/worker.ts).

addToLibrary({
  browserDecodeText: (start, size, utf8) => {
    const bytes = HEAPU8.subarray(start, start + size);
    const encoding = {"255,254": "utf-16le", "254,255": "utf-16be"}[bytes.subarray(0, 2)] ?? "utf-8";
    let text;
    try {
      text = new TextDecoder(encoding, {fatal: encoding === "utf-8"}).decode(bytes);
    } catch {
      text = new TextDecoder("gb18030").decode(bytes);
    }
    return new TextEncoder().encodeInto(text, HEAPU8.subarray(utf8, utf8 + 3 * size)).written;
  },

  // app/web/toolchain/toolchain.ts has these. Addresses arrive as signed numbers.
  browserToolchainVersion: () => Module.toolchain.version,
  browserRunTool: (words, bytes, output) => Module.toolchain.runTool(words, bytes, UTF8ToString(output)),
  browserRunHost: (wasm, wasmBytes, words, wordBytes, staging, room) => Module.toolchain.runHost(wasm, wasmBytes, words, wordBytes, staging, room),
  browserReadHost: (ours, address, bytes) => Module.toolchain.host.read(ours, address >>> 0, bytes >>> 0),
  browserWriteHost: (ours, address, bytes) => Module.toolchain.host.write(ours, address >>> 0, bytes >>> 0),
  browserGrowHost: (end) => Module.toolchain.host.grow(end >>> 0),

  $foundImage: undefined,
  browserFindImage__deps: ["$foundImage"],
  browserFindImage: (start, size, width, height) => {
    foundImage = Module.browser?.imageOf(HEAPU8.subarray(start, start + size));
    if (!foundImage) return false;
    HEAP32[width >> 2] = foundImage.width;
    HEAP32[height >> 2] = foundImage.height;
    return true;
  },
  browserReadImageRow__deps: ["$foundImage"],
  browserReadImageRow: (y, rgba) => {
    const bytes = 4 * foundImage.width;
    HEAPU8.set(foundImage.data.subarray(y * bytes, (y + 1) * bytes), rgba);
  },

  browserStartGraphics__deps: ["$GL"],
  browserStartGraphics: () => GL.makeContextCurrent(GL.registerContext(Module.browser.graphics, {majorVersion: 2})),
  browserFitCanvas: (width, height, pixelRatio) => {
    [HEAP32[width >> 2], HEAP32[height >> 2], HEAPF64[pixelRatio >> 3]] = Module.browser.fitCanvas();
  },
  browserSetCursor: (name) => Module.browser.setCursor(UTF8ToString(name)),
  browserSetTyping: (typing, x, y, height) => Module.browser.setTyping(Boolean(typing), x, y, height),
  browserCopy: (text) => Module.browser.copy(UTF8ToString(text)),
  browserCopyPicture: (start, size) => Module.browser.copyPicture(HEAPU8.slice(start, start + size)),
  browserSetFullScreen: (wanted) => Module.browser.setFullScreen(wanted),
  browserChooseFile: (extensions) => Module.browser.chooseFile(UTF8ToString(extensions)),
  browserDownload: (name, start, size) => Module.browser.download(UTF8ToString(name), HEAPU8.slice(start, start + size)),
  // After the frame: Firefox runs other events while it opens a tab, and a frame must not start within another.
  browserOpenTab: (address) => void Promise.resolve(UTF8ToString(address)).then((opened) => window.open(opened, "_blank", "noopener")),
  browserTellEditor: (command, argument) => Module.browser.tellEditor(UTF8ToString(command), UTF8ToString(argument)),
  browserStartJob: (start, size, folder) => Module.browser.startJob(HEAPU8.slice(start, start + size), UTF8ToString(folder)),
  browserEndJob: () => Module.browser.endJob(),

  runnerAttach: (start, size) => Module.runner.attach(HEAPU8.slice(start, start + size)),
  runnerReply: (start, size) => Module.runner.reply(HEAPU8.slice(start, start + size)),
});
