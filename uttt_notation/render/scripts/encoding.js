// Converts between bytes and base64 text, for links and for the compressed data that is embedded in the page.

// Accepts both the standard alphabet and the one for URLs.
export function decodeBase64(text) {
  const characters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

// Writes the alphabet for URLs, with no padding.
export function encodeBase64Url(bytes) {
  const characters = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(characters).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

// Returns the <script> element with the page's "kernel", "constants", "network" or "worker".
export function packedElement(name) {
  return document.getElementById(`packed-${name}`);
}

// Returns the bytes that `pack_bytes` in render/page_data.py stored in an element, with gzip and base64.
export async function unpackBytes(element) {
  const compressed = new Blob([decodeBase64(element.textContent)]);
  const stream = compressed.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function unpackJson(element) {
  return JSON.parse(new TextDecoder().decode(await unpackBytes(element)));
}
