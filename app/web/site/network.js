// Fetches the site's files, and keeps a copy of each for offline.js to serve.

const kShell = ["./", "index.html", "page.css", "gridlens.svg", "start.js", "page.js", "address.js", "files.js",
                "input.js", "kept_files.js", "network.js", "editing.js", "gridlens.js"];

async function withCache(use) {
  try {
    await use(await caches.open("gridlens"));
  } catch {
    // Without HTTPS, or where the user forbids storage, the page works all the same but not offline.
  }
}

export async function fetchKept(address) {
  const response = await fetch(address, {cache: "no-cache"});
  const {ok, status, statusText} = response;
  if (!ok) throw Object.assign(new Error(`${address}: ${status} ${statusText}`), {status});
  const copy = response.clone();
  withCache((cache) => cache.put(address, copy));
  return response;
}

// The large files are stored gzipped, since many servers would not compress them.
export async function fetchPacked(address) {
  const response = await fetchKept(address);
  const bar = document.querySelector("progress");
  const size = Number(response.headers.get("Content-Length"));
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      received += chunk.length;
      if (size > 0) bar.value = received / size;
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

export function keepForOffline() {
  return withCache(async (cache) => {
    await Promise.allSettled(kShell.map(async (file) => (await cache.match(file)) ?? cache.add(file)));
    await navigator.serviceWorker.register("offline.js");
  });
}
