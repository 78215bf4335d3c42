/** Files as people save them, in and out of the browser. */

function strictly(encoding: string, bytes: Uint8Array): string | null {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

/** UTF-16 shows by its mark or, in text that is mostly ASCII, by a zero in every other byte. */
function utf16Order(bytes: Uint8Array): string | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const zeros = (side: number) => bytes.filter((byte, at) => at % 2 === side && byte === 0).length;
  if (zeros(1) > bytes.length / 4) return "utf-16le";
  return zeros(0) > bytes.length / 4 ? "utf-16be" : null;
}

/** The text of a file in UTF-8, UTF-16, GBK or Windows-1252, with "\n" line ends. Null if binary. */
export async function readText(file: Blob): Promise<string | null> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const order = utf16Order(bytes);
  const text = order
    ? strictly(order, bytes)
    : (strictly("utf-8", bytes) ?? strictly("gb18030", bytes) ?? strictly("windows-1252", bytes));
  return text === null || text.includes("\0") ? null : text.replace(/\r\n?/g, "\n");
}

/** A file's exact bytes, for a server that works out the encoding itself. */
export async function readBase64(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function saveFile(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
