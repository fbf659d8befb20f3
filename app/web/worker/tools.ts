// Fetches what the worker needs, and keeps its precompiled headers, which take seconds to make.

import type {Site} from "../editor/page.ts";
import type {Tools} from "./messages.ts";

const kHeaders = "gridlens-headers";
const kMostCachedBytes = 128 << 20;

export class ToolShed {
  readonly cached = new Map<string, Blob>();
  #site: Site;
  #version = "";  // the headers are good for this compiler alone

  constructor(site: Site) {
    this.#site = site;
  }

  // `report` is told the share that has come, which stays below 1.
  async load(report: (share: number) => void): Promise<Tools> {
    const {fetchLater} = this.#site;
    const packed = Promise.all(["runner.bin", "clang.bin", "sysroot.bin"].map(fetchLater));
    const [responses] = await Promise.all([packed, ...["worker.js", "runner.js"].map(async (script) => (await fetchLater(script)).blob())]);
    const total = responses.reduce((sum, response) => sum + Number(response.headers.get("Content-Length")), 0);
    let received = 0;
    const counter = () => new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
      transform(chunk, stream) {
        received += chunk.length;
        if (total > 0) report(Math.min(received / total, 0.99));
        stream.enqueue(chunk);
      },
    });
    const [runner, clang, sysroot] = await Promise.all(responses.map((response) =>
      new Response(response.body!.pipeThrough(counter()).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer()));
    const compiled = Promise.all([WebAssembly.compile(runner), WebAssembly.compile(clang)]);
    const [modules] = await Promise.all([compiled, this.#bringBackHeaders(runner, sysroot, clang.byteLength).catch(() => {})]);
    return {runner: modules[0], clang: modules[1], sysroot: new Blob([sysroot])};
  }

  // The oldest make room. Without HTTPS or storage, they last until the page is left.
  async keep(name: string, blob: Blob) {
    this.cached.set(name, blob);
    const dropped = [];
    while ([...this.cached.values()].reduce((sum, each) => sum + each.size, 0) > kMostCachedBytes) {
      const [oldest] = this.cached.keys();
      this.cached.delete(oldest);
      dropped.push(oldest);
    }
    try {
      const cache = await caches.open(kHeaders);
      await cache.put(this.#addressOf(name), new Response(blob));
      for (const oldest of dropped) await cache.delete(this.#addressOf(oldest));
    } catch {
      // They are made again at the next visit.
    }
  }

  #addressOf(name: string) {
    return `headers?${new URLSearchParams({version: this.#version, name})}`;
  }

  async #bringBackHeaders(runner: ArrayBuffer, sysroot: ArrayBuffer, clangBytes: number) {
    const digests = await Promise.all([runner, sysroot].map((bytes) => crypto.subtle.digest("SHA-256", bytes)));
    this.#version = [...digests.map((digest) => new BigUint64Array(digest)[0]), clangBytes].join("-");
    const cache = await caches.open(kHeaders);
    for (const request of await cache.keys()) {
      const asked = new URL(request.url).searchParams;
      if (asked.get("version") !== this.#version) await cache.delete(request);
      else this.cached.set(asked.get("name")!, await (await cache.match(request))!.blob());
    }
  }
}
