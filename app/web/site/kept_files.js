// Keeps the user's files in IndexedDB. When there is no more room, those that came first go first.

export const kMostMegabytes = 64;

// Keys sort by age and tell the size, so making room reads no file.
export const newKey = (size) => `${Date.now()}/${size}/${Math.random()}`;
const sizeOf = (key) => Number(key.split("/")[1]);
const totalSize = (keys) => keys.reduce((sum, key) => sum + sizeOf(key), 0);

export const fitTogether = (keys) => totalSize(keys) <= kMostMegabytes << 20;

const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function withStore(mode, use) {
  const opening = indexedDB.open("gridlens");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await resultOf(opening);
  try {
    const transaction = database.transaction("files", mode);
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return (await Promise.all([use(transaction.objectStore("files")), ended]))[0];
  } finally {
    database.close();
  }
}

// `bytesOf` is asked only for a file that is not there yet. Rejects if the browser refuses.
export function keepFiles(keys, bytesOf) {
  return withStore("readwrite", async (store) => {
    const present = await resultOf(store.getAllKeys());
    const others = present.filter((key) => !keys.includes(key));
    while (others.length > 0 && !fitTogether([...keys, ...others])) store.delete(others.shift());
    for (const key of keys) {
      if (!present.includes(key)) store.put(bytesOf(key), key);
    }
  });
}

// Nothing if it is gone.
export const keptFile = (key) => withStore("readonly", (store) => resultOf(store.get(key))).catch(() => undefined);
