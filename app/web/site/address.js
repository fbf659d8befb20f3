// Keeps the address and the scene in step, in both directions. A scene that no link can hold is the state of its entry
// in the browser's history.

import {fetchKept} from "./network.js";

// A bare # is the link to the default scene. Without one, the last scene comes back.
const linkInAddress = () => /#.*/.exec(location.href)?.[0] ?? "";

export class Address {
  #page;
  #shown;  // the scene, as it was when the address was last written or read
  #seen;   // the address at that time
  #moves = 0;

  constructor(page) {
    this.#page = page;
  }

  // Gives what the address stands for, once its files are there.
  async fetchTarget(lastOwnWork) {
    const link = linkInAddress();
    const ownWork = link ? undefined : history.state ? history.state.ownWork : lastOwnWork;
    if (ownWork) await this.#page.files.bringBack(ownWork);
    const failure = await this.#download(this.#page.ask("pageFileOfLink", link));
    return link === linkInAddress() ? {link, ownWork, failure} : this.fetchTarget();
  }

  // `target` has had its link opened. A link stays as it was typed until the scene changes, so that a bad one can be
  // mended.
  follow(target) {
    this.#finishOpening(target);
    this.#note(target.link ? this.#scene() : undefined);
    addEventListener("hashchange", () => this.#open());
    addEventListener("popstate", () => location.href === this.#seen && this.#open());
  }

  // Gives the scene's link, or else its `ownWork`. Nothing while another scene is being opened, or while it is made
  // of the editor's code, which is kept on its own.
  update() {
    if (location.href !== this.#seen || this.#page.call("pageShowsCode")) return undefined;
    const scene = this.#scene();
    const {link, ownWork} = scene;
    if (ownWork) this.#page.files.keep(ownWork);
    if (JSON.stringify(scene) === this.#shown) return scene;
    history.replaceState({ownWork}, "", location.href.split("#")[0] + (link === "#" ? "" : link));
    this.#note(scene);
    return scene;
  }

  #scene() {
    const link = this.#page.ask("pageLink");
    const text = link ? "" : this.#page.ask("pageOwnWork");
    return {link, ownWork: text ? {text, keys: this.#page.files.keysOf(JSON.parse(text).files)} : undefined};
  }

  async #open() {
    this.#seen = undefined;
    const move = ++this.#moves;
    const target = await this.fetchTarget();
    if (move !== this.#moves) return;
    this.#page.send("pageOpenLink", target.link);
    this.#finishOpening(target);
    this.#note(this.#scene());
    this.#page.editing.followLink(target.link, false);
  }

  #finishOpening({ownWork, failure}) {
    if (ownWork) this.#page.call("pageOpenOwnWork", ownWork.text);
    if (failure) this.#page.call("pageDownloadFailed", failure.file, failure.status);
  }

  // Gives what went wrong, unless the site has no such file: opening the link says that.
  async #download(file) {
    if (!file) return undefined;
    try {
      const response = await fetchKept("./" + file.split("/").map(encodeURIComponent).join("/"));
      this.#page.files.write("/site/" + file, await response.arrayBuffer());
      return undefined;
    } catch ({status = 0}) {
      return status === 404 || status === 410 || this.#page.files.has("/site/" + file) ? undefined : {file, status};
    }
  }

  #note(scene) {
    this.#shown = JSON.stringify(scene);
    this.#seen = location.href;
  }
}
