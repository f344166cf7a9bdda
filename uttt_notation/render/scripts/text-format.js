// Puts numbers, positions and the engine's evaluations into words for the user.
import { CONSTANTS } from "./kernel.js";
import { DRAW, SIDES, valueForSide, winFor } from "./rules.js";

// This is indexed by result.
export const SCORE_TEXTS = ["", "1–0", "0–1", "½–½"];

// A position's `target` is one of these plus the number of the board or tiny board.
const FIRST_BOARD_TARGET = 1;
const FIRST_TINY_BOARD_TARGET = 10;

// The annotation symbols, by their numbers in PGN.
const GLYPHS = new Map([
  [1, { symbol: "!", meaning: "good move" }],
  [2, { symbol: "?", meaning: "mistake" }],
  [3, { symbol: "!!", meaning: "brilliant move" }],
  [4, { symbol: "??", meaning: "blunder" }],
  [5, { symbol: "!?", meaning: "interesting move" }],
  [6, { symbol: "?!", meaning: "inaccuracy" }],
  [7, { symbol: " (forced)", meaning: "forced move" }],
  [10, { symbol: " =", meaning: "even position" }],
  [13, { symbol: " ∞", meaning: "unclear position" }],
  [14, { symbol: " +=", meaning: "X is slightly better" }],
  [15, { symbol: " =+", meaning: "O is slightly better" }],
  [16, { symbol: " ±", meaning: "X is better" }],
  [17, { symbol: " ∓", meaning: "O is better" }],
  [18, { symbol: " +−", meaning: "X is winning" }],
  [19, { symbol: " −+", meaning: "O is winning" }],
]);

export function glyphSymbol(glyph) {
  return GLYPHS.get(glyph)?.symbol ?? " †";
}

export function glyphMeaning(glyph) {
  return GLYPHS.get(glyph)?.meaning ?? `annotation number ${glyph}`;
}

// For example, formatCount(1200, "game") is "1,200 games".
export function formatCount(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatPercent(share) {
  return `${Math.round(100 * share)}%`;
}

export function capitalise(text) {
  return text[0].toUpperCase() + text.slice(1);
}

export function shortenText(text, maxLength) {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}

// Replaces each run of whitespace and control characters with one space, so that the text fits on one line.
export function collapseWhitespace(text) {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

// Returns a title such as "Ada – Ben 1–0". `getTag` returns the value of one of the game's tags, given its name.
export function gameTitle(getTag, result) {
  const names = SIDES.map((side) => shortenText(getTag(side) ?? side, 24));
  return `${names.join(" – ")} ${SCORE_TEXTS[result]}`.trim();
}

// For example, describeBoard(0) is "the top-left board".
export function describeBoard(board) {
  return `the ${CONSTANTS.boardNames[board]} board`;
}

function describeTarget(target) {
  if (target < FIRST_TINY_BOARD_TARGET) return describeBoard(target - FIRST_BOARD_TARGET);
  const tinyBoard = target - FIRST_TINY_BOARD_TARGET;
  return `the ${CONSTANTS.boardNames[tinyBoard % 9]} tiny board of ${describeBoard(Math.floor(tinyBoard / 9))}`;
}

// Returns a sentence that says who must play and where, or how the game ended on the board.
export function describeTurn(position, playerLabels) {
  if (position.result === DRAW) return "The game is over: it is a draw.";
  if (position.result) return `The game is over: ${playerLabels[position.result - 1]} won.`;
  const player = playerLabels[position.turn];
  if (position.target) return `${player} to play in ${describeTarget(position.target)}.`;
  const isOpeningRestricted = !position.markCount && position.legalMoves.length < position.squareOwners.length;
  return `${player} to play ${isOpeningRestricted ? "on a square that the start rule allows" : "in any open board"}.`;
}

// Returns an evaluation as a sentence. `result` is the proved result or else 0, and `value` is for X, from -1 to 1.
export function describeEvaluation({ result, value }, playerLabels) {
  if (result === DRAW) return "Proved: a draw with best play.";
  if (result) return `Proved: ${playerLabels[result - 1]} can win.`;
  const favourite = playerLabels[value < 0 ? 1 : 0];
  return `Estimated: ${favourite} can expect ${formatPercent((1 + Math.abs(value)) / 2)} of the points.`;
}

// Returns an evaluation for one side in a form that fits on a square: "win", "draw", "loss" or a percentage.
export function shortEvaluation(side, { result, value }) {
  if (result === DRAW) return "draw";
  if (result) return result === winFor(side) ? "win" : "loss";
  // An estimate is kept from 0% and 100%, which would look like a proof.
  const share = (1 + valueForSide(side, value)) / 2;
  return formatPercent(Math.min(share, 0.99) || 0.01);
}
