// The service worker. The network comes first, so a new version of the site needs no step of its own. But a file whose
// address holds a version never changes, and the server may have a newer one under that name.

async function serve(request) {
  const cache = await caches.open("gridlens");
  const address = request.url.split(request.mode === "navigate" ? /[?#]/ : "#")[0];
  const kept = await cache.match(address);
  if (!kept) return fetch(request);
  if (address.includes("?v=")) return kept;
  const fresh = await fetch(request, {cache: "no-cache"}).catch(() => null);
  // A browser refuses a redirected answer to a navigation, and some hosts redirect index.html to its folder.
  if (!fresh || fresh.status >= 500) return new Response(kept.body, kept);
  if (fresh.ok) cache.put(address, fresh.clone()).catch(() => {});
  return fresh;
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));  // a first visit may start a worker later
addEventListener("fetch", (event) => event.request.method === "GET" && event.respondWith(serve(event.request)));
