/** The browser's local storage, which may be full or switched off without breaking the app. */

const PREFIX = "wavejudge:";

export function stored(key: string): string | null {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Null removes the key. Returns whether the browser kept the change. */
export function store(key: string, value: string | null): boolean {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}

/** From now on, calls `listener` when another tab changes a key that starts so. */
export function watchStored(keyStart: string, listener: () => void): void {
  addEventListener("storage", ({ key }) => {
    if (key === null || key.startsWith(PREFIX + keyStart)) listener();
  });
}

export function storedKeys(start: string): string[] {
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX + start))
      .map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
