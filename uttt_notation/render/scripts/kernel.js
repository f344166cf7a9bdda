// Loads the library's C kernel, compiled to WebAssembly, and moves data in and out of its memory.
// The functions that it exports are those marked EXPORT_AS in kernel/src/, above all in browser/page.c.

// The names and numbers that the scripts share with the Python library: see `packed_constants` in render/page_data.py.
// `startKernel` fills in this object and the next.
export const CONSTANTS = {};
// The kernel's exported functions, and its `memory`.
export const kernel = {};

const WASM_PAGE_SIZE = 65536;

// Instantiates the kernel from the bytes `wasm`, and teaches it every notation. Call this once in each thread.
export async function startKernel(wasm, constants) {
  const { instance } = await WebAssembly.instantiate(wasm);
  Object.assign(CONSTANTS, constants);
  Object.assign(kernel, instance.exports);
  kernel.start();
  for (const notation of constants.notations) defineNotation(notation);
}

function defineNotation({ number, forms, levels, joiner, isNumeric, mirrorOf }) {
  // The kernel takes one line per square, with every accepted way to write that square.
  const lines = forms.map((names) => `${names.join(" ")} \n`).join("");
  callKernel(kernel.defineNotation, number, lines, levels, joiner?.charCodeAt(0), isNumeric, mirrorOf);
}

// Returns a view of the kernel's memory. The next call of the kernel may grow the memory, which invalidates the view.
export function bytesAt(address, size) {
  return new Uint8Array(kernel.memory.buffer, address, size);
}

// Like `bytesAt`, but for reading the fields of a struct.
export function structAt(address) {
  return new DataView(kernel.memory.buffer, address);
}

// Returns the text in one of the kernel's Buffer structs, which starts with the text's address and its size.
export function textInBuffer(address) {
  const buffer = structAt(address);
  return new TextDecoder().decode(bytesAt(buffer.getUint32(0, true), buffer.getUint32(4, true)));
}

// Copies each string or typed array into the kernel's memory, and calls `callback` with [address, size] for each copy.
// Then it frees the copies, and returns what the callback returned.
export function withKernelCopies(inputs, callback) {
  const copies = inputs.map((input) => {
    const array = typeof input === "string" ? new TextEncoder().encode(input) : input;
    const address = kernel.allocate(array.byteLength);
    bytesAt(address, array.byteLength).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    return [address, array.byteLength];
  });
  const result = callback(...copies);
  for (const [address] of copies) kernel.release(address);
  return result;
}

// Calls a function of the kernel. Each string or typed array becomes two arguments: the address and size of a copy.
export function callKernel(kernelFunction, ...values) {
  const needsCopy = (value) => typeof value === "string" || ArrayBuffer.isView(value);
  return withKernelCopies(values.filter(needsCopy), (...copies) =>
    kernelFunction(...values.flatMap((value) => (needsCopy(value) ? copies.shift() : [value]))),
  );
}

// Like `callKernel`, for a function whose last argument is a Buffer. Returns the text that it wrote there.
export function callForText(kernelFunction, ...values) {
  const buffer = kernel.emptyBuffer();
  callKernel(kernelFunction, ...values, buffer);
  return textInBuffer(buffer);
}

// Returns the address of zeroed memory that is never freed. The browser commits its pages only when they are used.
export function allocateZeroed(size) {
  return WASM_PAGE_SIZE * kernel.memory.grow(Math.ceil(size / WASM_PAGE_SIZE));
}
