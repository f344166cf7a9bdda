// Defines how sides, results, rule sets and notations are represented, and converts them to and from their names.
//
// A side is 0 for X and 1 for O. A rule set is a number with one bit for each variant, so 0 is the standard rules.
// A square is 9 * board + cell, where boards and cells both count from 0 in reading order.
import { CONSTANTS, callKernel, kernel, textInBuffer } from "./kernel.js";

export const SIDES = ["X", "O"];

// A result is an index into RESULTS. The same numbers say who owns a board or a square.
export const RESULTS = ["*", "1-0", "0-1", "1/2-1/2"];
export const NO_RESULT = 0;
export const X_WINS = 1;
export const O_WINS = 2;
export const DRAW = 3;
// The value of each result for X. The value of a position lies between -1 (O wins) and 1 (X wins).
export const RESULT_VALUES = [0, 1, -1, 0];

// What the user typed, pasted or tapped cannot be used. The message says why, and is shown to them.
export class InputError extends Error {}

// Like `callKernel`, for a function that fails by returning a negative number and writing why into its last argument.
// A failure is thrown as an InputError.
export function parseWithKernel(kernelFunction, ...values) {
  const error = kernel.emptyBuffer();
  const number = callKernel(kernelFunction, ...values, error);
  if (number < 0) throw new InputError(textInBuffer(error).normalize());
  return number;
}

// Returns the result of a game that this side has won.
export function winFor(side) {
  return side + 1;
}

// Converts a value for X to a value for this side, or back.
export function valueForSide(side, value) {
  return side ? -value : value;
}

export function boardOfSquare(square) {
  return Math.floor(square / 9);
}

function variantBit(variant) {
  return 1 << Object.keys(CONSTANTS.variants).indexOf(variant);
}

export function hasVariant(rules, variant) {
  return Boolean(rules & variantBit(variant));
}

// Returns the name of a rule set, such as "standard" or "centre-start most-boards".
export function formatRules(rules) {
  const variants = Object.keys(CONSTANTS.variants).filter((variant) => hasVariant(rules, variant));
  return variants.sort().join(" ") || "standard";
}

// The inverse of `formatRules`. Throws an InputError for an unknown variant, or for two that cannot be combined.
export function parseRules(text) {
  return parseWithKernel(kernel.parseRules, text);
}

// Returns how deeply the boards are nested: 2 for the ordinary game of 81 squares, and 3 for the recursive one of 729.
export function levelCount(rules) {
  return hasVariant(rules, "recursive") ? 3 : 2;
}

// Returns the notations in which a game under these rules can be written.
export function notationsFor(rules) {
  return CONSTANTS.notations.filter((notation) => notation.levels === levelCount(rules));
}

export function defaultNotation(rules) {
  return notationsFor(rules)[0];
}

export function squareName(notation, square) {
  return notation.forms[square][0];
}
