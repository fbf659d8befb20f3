// Fetches the site's files, and keeps a copy of each for offline.js to serve. The address of each of our own holds the site's
// version, so no cache can pair an old one with a new one.

const kStamp = new URL(import.meta.url).search;
const kShell = ["./", "index.html", "version.txt", "page.css", "gridlens.svg", "loader.js",
                ...["page.css", "page.js", "window.js"].map((name) => name + kStamp)];

export const ownAddress = (name) => `./${name}${kStamp}`;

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
  if (!ok) throw Object.assign(new Error(`${address.split("?")[0]}: ${status} ${statusText}`), {status});
  const copy = response.clone();
  withCache((cache) => cache.put(address, copy));
  return response;
}

// For a file that is needed only later, when the server may have a newer site. All the user's work outlasts a reload.
export async function fetchLater(name) {
  const version = await fetchKept("version.txt").then((response) => response.text(), () => "");
  if (!version || version.trim() === new URLSearchParams(kStamp).get("v")) return fetchKept(ownAddress(name));
  location.reload();
  return new Promise(() => {});
}

// The large files are stored gzipped, since many servers would not compress them.
export function unpack(response) {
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
    for (const request of await cache.keys()) {
      const {search, pathname} = new URL(request.url);
      // Another site on this host has a version of its own.
      const isOurs = new URL(".", request.url).href === new URL(".", location.href).href;
      const isOld = search ? search !== kStamp : /\.(bin|js)$/.test(pathname) && !pathname.endsWith("/loader.js");
      if (isOurs && isOld) await cache.delete(request);
    }
    await Promise.allSettled(kShell.map(async (file) => (await cache.match(file)) ?? cache.add(file)));
    await navigator.serviceWorker.register("offline.js");
  });
}
