// The value of a link's `code`: JSON, deflated, in base64url. It is a stored format: docs/sharing.md.

import {type Code, fits, isCode} from "./programs.ts";

export async function packCode({files, arguments: words, input}: Code) {
  const json = new Blob([JSON.stringify({files, arguments: words, input})]);
  const bytes = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const letters = Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("");
  return btoa(letters).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

// Nothing if it is damaged or too large.
export async function unpackCode(packed: string): Promise<Code | undefined> {
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
    const json = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
    const code = {arguments: [], input: "", ...json};
    return isCode(code) && fits(code.files) ? code : undefined;
  } catch {
    return undefined;
  }
}
