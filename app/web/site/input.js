// Mouse, touch, keys, input methods and the clipboard. app/ui/input_web.cpp is the other side.

const kPixelsPerNotch = 100;
const kNotchesPerDoubling = 4;  // of a plot's zoom
const kSigns = {"=": "Equal", "+": "Equal", "-": "Minus", ",": "Comma", ".": "Period", " ": "Space",
                "[": "LeftBracket", "{": "LeftBracket", "]": "RightBracket", "}": "RightBracket"};

// ImGui's name for a key. Letters and signs go by what the key types, and digits by its place.
function keyName({key, code}) {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  if (/^Arrow/.test(key)) return key.slice(5) + "Arrow";
  return /^Digit(\d)$/.exec(code)?.[1] ?? kSigns[key] ?? /^Key(.)$/.exec(code)?.[1] ?? key;
}

export class Input {
  #page;
  #canvas;
  #box = document.querySelector("textarea");
  #typing = false;
  #heldKeys = new Map();  // by code: the name that it went down as
  #fingers = new Map();
  #pinch = 0;  // the distance between two fingers, from then until all have lifted

  constructor(page, canvas) {
    this.#page = page;
    this.#canvas = canvas;
  }

  listen() {
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", (event) => this.#release(event));
    canvas.addEventListener("pointerleave", () => this.#pinch || this.#page.send("pagePointerLeft"));
    canvas.addEventListener("mousedown", (event) => event.preventDefault());  // it would take the focus from the box
    canvas.addEventListener("wheel", (event) => this.#wheel(event), {passive: false});
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", (event) => this.#keyUp(event));
    addEventListener("focus", () => this.#page.send("pageFocus", true));
    addEventListener("blur", () => this.#page.send("pageFocus", false));
    addEventListener("paste", (event) => this.#paste(event));
    this.#box.addEventListener("input", (event) => event.isComposing || this.#takeText());
    this.#box.addEventListener("compositionstart", () => this.#box.classList.add("composing"));
    this.#box.addEventListener("compositionend", () => this.#takeText());
  }

  // The box has the focus only while text is wanted, or an input method would swallow the keys of the commands.
  setTyping(typing, x, y, height) {
    const pixels = (length) => `${length / devicePixelRatio}px`;
    if (typing) Object.assign(this.#box.style, {left: pixels(x), top: pixels(y), minHeight: pixels(height)});
    if (this.#typing === typing) return;
    this.#typing = typing;
    if (document.hasFocus()) this.#focus();
  }

  // Unlike navigator.clipboard, this works without HTTPS and in a frame.
  copy(text) {
    this.#box.value = text;
    this.#box.focus({preventScroll: true});
    this.#box.select();
    document.execCommand("copy");
    this.#box.value = "";
    this.#focus();
  }

  #focus() {
    (this.#typing ? this.#box : this.#canvas).focus({preventScroll: true});
  }

  #takeText() {
    this.#box.classList.remove("composing");
    if (this.#box.value) this.#page.send("pageText", this.#box.value);
    this.#box.value = "";
  }

  #paste(event) {
    event.preventDefault();
    const {files} = event.clipboardData;
    if (this.#typing) this.#page.send("pagePaste", event.clipboardData.getData("text"));
    else this.#page.files.open([...files]);
  }

  // A Mac's Command key stands for Ctrl. AltGr arrives as Ctrl with Alt.
  #modifiers(event) {
    const modifiers = [(event.ctrlKey && !event.altKey) || event.metaKey, event.shiftKey];
    this.#page.send("pageModifiers", ...modifiers);
    return modifiers;
  }

  #keyDown(event) {
    const [ctrl, shift] = this.#modifiers(event);
    const belongsToInputMethod = event.isComposing || event.keyCode === 229;
    const isText = this.#typing && !ctrl && [...event.key].length === 1;
    const leavesFrame = event.key === "Tab" && !this.#typing && this.#page.call("pageIsEmbedded");
    if (belongsToInputMethod || isText || leavesFrame || event.altKey) return;
    const name = keyName(event);
    if (!this.#page.send("pageKeyDown", name, ctrl, shift)) return;
    event.preventDefault();
    this.#heldKeys.set(event.code, name);
    if (event.metaKey) this.#keyUp(event);  // a Mac reports no release while Command is down
    if (!event.repeat) this.#page.turn();   // Safari opens its file chooser and clipboard only within the event
  }

  #keyUp(event) {
    if (this.#heldKeys.has(event.code)) this.#page.send("pageKeyUp", this.#heldKeys.get(event.code));
    this.#heldKeys.delete(event.code);
    this.#modifiers(event);
  }

  #point({clientX, clientY, pointerType}) {
    this.#page.send("pagePointer", clientX * devicePixelRatio, clientY * devicePixelRatio, pointerType === "touch");
  }

  #spread() {
    const [a, b] = this.#fingers.values();
    return Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY));
  }

  #press(event) {
    if (event.button !== 0) return;
    this.#focus();
    this.#canvas.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") this.#fingers.set(event.pointerId, event);
    if (this.#fingers.size > 1) return this.#beginPinch();
    this.#modifiers(event);
    this.#point(event);
    this.#page.send("pageButton", true);
  }

  // The first finger lets go where it clicks nothing, and the pair then works as the wheel.
  #beginPinch() {
    const [a, b] = this.#fingers.values();
    this.#pinch = this.#spread();
    this.#page.send("pagePointerLeft");
    this.#page.send("pageButton", false);
    this.#point({clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2, pointerType: "touch"});
  }

  #move(event) {
    if (this.#fingers.has(event.pointerId)) this.#fingers.set(event.pointerId, event);
    if (!this.#pinch) return this.#point(event);
    if (this.#fingers.size < 2) return;
    this.#page.send("pageWheel", 0, kNotchesPerDoubling * Math.log2(this.#spread() / this.#pinch));
    this.#pinch = this.#spread();
  }

  #release(event) {
    this.#fingers.delete(event.pointerId);
    if (this.#fingers.size === 0) this.#pinch = 0;
    if (event.type === "pointercancel") this.#page.send("pagePointerLeft");
    this.#page.send("pageButton", false);
    this.#page.turn();
    if (this.#typing) this.#focus();  // an iPad shows its keyboard only within the event
  }

  // In lecture notes the wheel scrolls the notes, until the reader clicks into the frame.
  #wheel(event) {
    if (this.#page.call("pageIsEmbedded") && !document.hasFocus()) return;
    event.preventDefault();
    const notch = [kPixelsPerNotch, 3, 1][event.deltaMode];
    this.#modifiers(event);  // a pinch on a touchpad comes as the wheel with Ctrl
    this.#page.send("pageWheel", -event.deltaX / notch, -event.deltaY / notch);
  }
}
