// Converts between bytes and text, for links and for the compressed data that is embedded in the page.

const FIRST_BASE_85_DIGIT = "(".charCodeAt(0);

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

// The inverse of `_encode_base_85` in render/page_data.py. A short last group is filled up with the highest digit.
function decodeBase85(text) {
  const digits = `${text.replaceAll("~", "<")}||||`;
  const groups = new DataView(new ArrayBuffer(4 * Math.ceil(text.length / 5)));
  for (let index = 0; 5 * index < text.length; index++) {
    let group = 0;
    for (let place = 0; place < 5; place++) {
      group = 85 * group + digits.charCodeAt(5 * index + place) - FIRST_BASE_85_DIGIT;
    }
    groups.setUint32(4 * index, group);
  }
  return new Uint8Array(groups.buffer, 0, Math.floor((4 * text.length) / 5));
}

function decompress(bytes) {
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

// Returns the bytes of the page's "kernel", "constants", "network" or "worker".
export async function unpackBytes(name) {
  const { textContent } = document.getElementById(`packed-${name}`);
  return new Uint8Array(await decompress(decodeBase85(textContent)).arrayBuffer());
}

export async function unpackConstants() {
  return JSON.parse(new TextDecoder().decode(await unpackBytes("constants")));
}

// Returns the columns that `packed_games` in render/page_data.py stored in an element.
export function unpackGames(element) {
  return decompress(decodeBase64(element.textContent)).json();
}
