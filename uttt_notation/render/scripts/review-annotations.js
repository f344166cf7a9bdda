// Puts a review into a game as comments, glyphs and variations.
import { callKernel, kernel } from "./kernel.js";
import { removeReview } from "./main-line.js";
import { BETTER_LINE_COMMENT } from "./move-comments.js";
import { SIDES } from "./rules.js";

// Returns the two players' names if they differ and both are plain, and else ["X", "O"].
export function namesForSentences(game) {
  const names = SIDES.map((side) => game.tags.get(side) ?? "");
  return callKernel(kernel.canUseNames, ...names) ? names : SIDES;
}

// Returns what `reviewGame` needs to know about a game.
export function reviewOptions(game) {
  return {
    squares: game.mainMoves.map((move) => move.square),
    result: game.result,
    opening: game.tags.get("Opening") ?? "",
    names: namesForSentences(game),
    notation: game.notation,
  };
}

function addBetterLine(move, { betterLine, betterComment }) {
  move.parent.addLine(betterLine);
  const firstMove = move.parent.children.at(-1);
  firstMove.startingComments = [BETTER_LINE_COMMENT];
  firstMove.comments = [betterComment];
}

// `review` is what `reviewGame` returned for this game. It replaces any earlier review, and keeps what people wrote.
export function annotateGame(game, review) {
  removeReview(game);
  if (review.summary) game.root.comments.push(review.summary);
  for (const move of game.mainMoves) {
    const annotations = review.moves[move.ply - 1];
    move.comments.push(...annotations.comments);
    if (!annotations.glyph) continue;
    move.glyphs.unshift(annotations.glyph);
    addBetterLine(move, annotations);
  }
}
