// Reads and edits a move's comments, which mix what a person wrote with commands for programs, such as [%eval 0.25].
// The commands of a review are those that kernel/src/review_comments.c writes.
//
// An "evaluation" is { result, value }: the proved result or else 0, and the value for X from -1 to 1.
import { CONSTANTS } from "./kernel.js";
import { NO_RESULT, RESULT_VALUES, RESULTS } from "./rules.js";
import { collapseWhitespace } from "./text-format.js";

// A review puts this comment before the first move of each better line that it suggests.
export const BETTER_LINE_COMMENT = "better";

const COMMAND = /\[%(\w+)\s*([^\]]*)\]/g;
const LAST_EVAL_COMMAND = /.*\[%eval ([^\],]+)/;
// The three kinds of comment that a review writes.
const REVIEW_EVAL = /^\[%eval \S+\] (proved|estimated)$/;
const REVIEW_ERROR = /^\[%error (?:inaccuracy|mistake|blunder),[a-z-]+(?<turning>,turning|)\] /;
const REVIEW_SUMMARY = /^\[%accuracy (\d{1,3}|-),(\d{1,3}|-)\] /;

export function isReviewComment(comment) {
  return REVIEW_EVAL.test(comment) || REVIEW_ERROR.test(comment) || REVIEW_SUMMARY.test(comment);
}

// Returns whether a move starts a variation that a review suggested.
export function startsBetterLine(move) {
  const isMarked = move.startingComments.join() === BETTER_LINE_COMMENT;
  return isMarked && move.comments.some((comment) => REVIEW_EVAL.test(comment));
}

// Returns the evaluation that a move's comments give for the position after it, or null.
export function storedEvaluation(move) {
  const text = move.comments.join(" ").match(LAST_EVAL_COMMAND)?.[1];
  const result = Math.max(RESULTS.indexOf(text), NO_RESULT);
  const value = result ? RESULT_VALUES[result] : Math.max(-1, Math.min(1, Number(text)));
  return Number.isNaN(value) ? null : { result, value };
}

// Returns "inaccuracy", "mistake" or "blunder" if a review or a person has marked the move so, and else undefined.
export function errorSeverity(move) {
  const { errorGlyphs } = CONSTANTS;
  return Object.keys(errorGlyphs).find((severity) => move.glyphs.includes(errorGlyphs[severity]));
}

export function isTurningPoint(move) {
  return move.comments.some((comment) => comment.match(REVIEW_ERROR)?.groups.turning);
}

// Returns X's and O's accuracy as text, with "-" for a side that has none. Returns undefined if there is no review.
export function storedAccuracies(game) {
  const summary = game.root.comments.map((comment) => comment.match(REVIEW_SUMMARY)).find(Boolean);
  return summary?.slice(1);
}

function describeCommand(_match, name, value) {
  const timeWithoutZeroHours = value.replace(/^0+:0?/, "");
  if (name === "eval") return "";
  if (name === "clk") return `${timeWithoutZeroHours} on the clock.`;
  if (name === "emt") return `Took ${timeWithoutZeroHours}.`;
  return `${name}: ${value}.`;
}

// Returns comments as one text for people. Each command is put into words, or left out if the page shows it elsewhere.
export function describeComments(comments) {
  const texts = comments
    .filter((comment) => !REVIEW_EVAL.test(comment))
    .map((comment) => comment.replace(REVIEW_ERROR, "").replace(REVIEW_SUMMARY, "").replace(COMMAND, describeCommand));
  return texts.join(" ").trim();
}

// Returns the comments of a move that no review wrote.
export function nonReviewComments(move) {
  return move.comments.filter((comment) => !isReviewComment(comment));
}

// Returns what a person wrote about a move, without any commands.
export function userComment(move) {
  return nonReviewComments(move).join(" ").replace(COMMAND, "").trim();
}

// Replaces what a person wrote about a move. Commands, such as clock times, and the review's comments are kept.
export function setUserComment(move, text) {
  const commands = nonReviewComments(move).join(" ").match(COMMAND) ?? [];
  const comment = collapseWhitespace([...commands, text].join(" "));
  move.comments = [comment, ...move.comments.filter(isReviewComment)].filter(Boolean);
}
