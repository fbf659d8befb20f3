// Keeps the address and the scene in step, in both directions.

import {fetchKept} from "./network.js";

// A bare # is the link to the default scene. Without one, the last scene comes back.
const linkInAddress = () => /#.*/.exec(location.href)?.[0] ?? "";

export class Address {
  #page;
  #shown;  // the scene's link, as it was when the address was last written or read
  #seen;   // the address at that time

  constructor(page) {
    this.#page = page;
  }

  // Gives the link, once its published file is there. A file that does not come is reported when the link opens.
  async fetchLinkedFile() {
    const link = linkInAddress();
    const file = this.#page.ask("pageFileOfLink", link);
    const path = file.split("/").map(encodeURIComponent).join("/");
    const bytes = file && (await fetchKept("./" + path).then((response) => response.arrayBuffer()).catch(() => null));
    if (bytes) this.#page.files.write("/site/" + file, bytes);
    return link === linkInAddress() ? link : this.fetchLinkedFile();
  }

  // A link stays as it was typed until the scene changes, so that a bad one can be mended.
  follow(link) {
    this.#note(link ? this.#page.ask("pageLink") : undefined);
    addEventListener("hashchange", async () => {
      this.#page.send("pageOpenLink", await this.fetchLinkedFile());
      this.#note(this.#page.ask("pageLink"));
    });
  }

  // Gives the scene's link, which is empty if none can hold it.
  update() {
    const link = this.#page.ask("pageLink");
    const isOpeningAnother = location.href !== this.#seen;
    if (link === this.#shown || isOpeningAnother) return link;
    history.replaceState(null, "", location.href.split("#")[0] + (link === "#" ? "" : link));
    this.#note(link);
    return link;
  }

  #note(link) {
    this.#shown = link;
    this.#seen = location.href;
  }
}
