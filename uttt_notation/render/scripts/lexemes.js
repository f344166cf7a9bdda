// Splits text into lexemes, such as tags, move numbers, words and comments. kernel/src/lexer.h explains them.
import { kernel, structAt, withKernelCopies } from "./kernel.js";

// Two of the kernel's syntaxes. Plain text is looser: it may have emoji, and a semicolon separates moves there.
export const UPGN_SYNTAX = 0;
export const PLAIN_TEXT_SYNTAX = 2;

// The kinds of lexeme, in the kernel's order.
const KINDS = "end bad tag number word pass result verdict comment remark glyph suffix open close".split(" ");

export function decodeText(bytes, start, end = bytes.length) {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(start, end));
}

// Returns the lexemes of a text in UTF-8. If one is "bad", it is the last. Each has these fields:
//   kind, text   such as "number" and "12."
//   start, end   where it stands, in bytes
//   value        the number of a move number
//   lineBreaks   how many stand between it and the lexeme before
export function findLexemes(bytes, syntax) {
  return withKernelCopies([bytes], ([address, size]) => {
    const lexemes = [];
    for (let offset = 0; lexemes.at(-1)?.kind !== "bad"; offset = lexemes.at(-1).end) {
      const struct = structAt(kernel.nextLexeme(address, size, offset, syntax));
      const [textAddress, textSize, kind, value, lineBreaks] = [0, 4, 8, 12, 16].map((at) => struct.getInt32(at, true));
      if (KINDS[kind] === "end") break;
      const start = textAddress - address;
      const end = start + textSize;
      lexemes.push({ kind: KINDS[kind], text: decodeText(bytes, start, end), start, end, value, lineBreaks });
    }
    return lexemes;
  });
}
