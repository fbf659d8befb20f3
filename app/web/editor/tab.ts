// Which program this tab was editing, so that a reload finds it.

const kKey = "gridlens-editing";

export const codeIn = (link: string) => /[#&](?:amp;)?code=([^&]*)/.exec(link)?.[1] ?? "";

// A browser that forbids storage throws as soon as it is named.
function orNothing<Value>(use: () => Value) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export class Tab {
  #isFrame: () => boolean;

  constructor(isFrame: () => boolean) {
    this.#isFrame = isFrame;
  }

  // The frames in someone's notes share the tab's storage, so each goes by the code in its link.
  program(code = "") {
    return orNothing(() => sessionStorage.getItem(kKey + code)) ?? undefined;
  }

  // A new tab goes on where the last one was, unless a link says what to show.
  wasEditing(link: string) {
    if (this.#isFrame()) return false;
    return Boolean(this.program() ?? (!link && orNothing(() => localStorage.getItem(kKey))));
  }

  lastProgram() {
    return this.program() || orNothing(() => localStorage.getItem(kKey)) || undefined;
  }

  // An empty `id` means that the editor is closed.
  remember(id: string) {
    orNothing(() => {
      const code = codeIn(location.hash);
      if (code && id) sessionStorage.setItem(kKey + code, id);
      if (this.#isFrame()) return;
      sessionStorage.setItem(kKey, id);
      localStorage.setItem(kKey, id);
    });
  }
}
