// Classifies an error in a reviewed game, and explains it in a sentence.
// This is a port of engine/error_reasons.py. A test checks that both give the same sentences, byte for byte.
import { CONSTANTS } from "./kernel.js";
import { boardOfSquare, hasVariant, winFor } from "./rules.js";
import { describeBoard } from "./text-format.js";

function describeBoardAt(square) {
  return describeBoard(boardOfSquare(square));
}

// Returns whether the side to move would win a board with this move.
function winsBoard(position, square) {
  return position.wouldWinBoard(position.turn, square);
}

// Returns a move that wins the game at once, or undefined.
function findWinningMove(position) {
  return position.legalMoves.find((square) => position.play(square).result === winFor(position.turn));
}

// Returns whether a move lets the opponent choose among several boards.
function givesFreeChoice(position, square) {
  const after = position.play(square);
  return after.turn !== position.turn && !after.target && new Set(after.legalMoves.map(boardOfSquare)).size > 1;
}

function keepsTurn(position, square) {
  const after = position.play(square);
  return after.turn === position.turn && !after.result;
}

// Returns whether a move gives the opponent a free choice, or the chance to win a board at once.
function givesSomethingAway(position, square) {
  const after = position.play(square);
  if (after.turn === position.turn) return false;
  return givesFreeChoice(position, square) || after.legalMoves.some((reply) => winsBoard(after, reply));
}

// Returns a verb phrase for how the game was won, given its final position.
function describeWin(finalPosition) {
  const { rules, winningLine } = finalPosition;
  if (hasVariant(rules, "first-board")) return "take the first board";
  return winningLine ? `complete the ${CONSTANTS.lineNames[winningLine - 1]} of boards` : "finish with more boards";
}

// Returns a sentence that says where the error sent the opponent, who could then do `action` by playing `square`.
// `location` is added only after a free choice, where the sentence would otherwise name no board.
function describeWhatWasAllowed({ after, opponent }, square, action, location = "") {
  if (after.target) return `This sent ${opponent} to ${describeBoardAt(square)}, where ${opponent} could ${action}.`;
  return `This sent ${opponent} to a finished board, so ${opponent} could go anywhere and ${action}${location}.`;
}

// There is one function for each kind of error, in the order in which they are tried. Each returns a sentence if the
// error is of its kind, and else null. Its argument has these fields:
//   before, after     the positions before and after the error
//   played, better    the squares of the error and of the better move
//   reply             the opponent's best reply, or undefined if the game is over or the opponent lost the turn
//   player, opponent  what to call the two players
const EXPLAINERS = {
  "missed-win"({ before, player }) {
    const square = findWinningMove(before);
    if (square === undefined) return null;
    return `${player} missed a chance to ${describeWin(before.play(square))} and win the game at once.`;
  },

  "allowed-win"(error) {
    const { before, after, reply, opponent } = error;
    if (after.result === winFor(1 - before.turn)) {
      return `This ended the game, and let ${opponent} ${describeWin(after)}.`;
    }
    const square = reply === undefined ? undefined : findWinningMove(after);
    if (square === undefined) return null;
    return describeWhatWasAllowed(error, square, describeWin(after.play(square)));
  },

  "missed-extra-move"({ before, played, better, player, opponent }) {
    if (!keepsTurn(before, better) || keepsTurn(before, played)) return null;
    return `${player} could have sent ${opponent} to a finished board, and so played again.`;
  },

  "wrong-board"({ before, played, better, player }) {
    const bothWinBoards = winsBoard(before, played) && winsBoard(before, better);
    if (!bothWinBoards || boardOfSquare(played) === boardOfSquare(better)) return null;
    return `${player} took ${describeBoardAt(played)}, but could have taken ${describeBoardAt(better)}.`;
  },

  "free-choice"(error) {
    const { before, after, played, better, reply, opponent } = error;
    if (!givesFreeChoice(before, played) || givesFreeChoice(before, better)) return null;
    if (reply !== undefined && winsBoard(after, reply)) {
      return describeWhatWasAllowed(error, reply, `take ${describeBoardAt(reply)}`);
    }
    return `This sent ${opponent} to a finished board, so ${opponent} could go anywhere.`;
  },

  "gave-board"(error) {
    const { before, after, better, reply } = error;
    if (reply === undefined || !winsBoard(after, reply)) return null;
    const afterBetter = before.play(better);
    const betterAllowsItToo =
      afterBetter.turn === after.turn && !afterBetter.violation(reply) && winsBoard(afterBetter, reply);
    if (betterAllowsItToo) return null;
    return describeWhatWasAllowed(error, reply, `take ${after.target ? "that board" : describeBoardAt(reply)}`);
  },

  "missed-board"({ before, played, better, player }) {
    if (!winsBoard(before, better) || winsBoard(before, played)) return null;
    return `${player} could have taken ${describeBoardAt(better)}.`;
  },

  "hasty-board"({ before, after, played, better, reply, player, opponent }) {
    if (reply === undefined || !winsBoard(before, played) || winsBoard(before, better)) return null;
    const destination = after.target ? describeBoardAt(reply) : "a finished board";
    return `${player} did not have to take ${describeBoardAt(played)}, and doing so sent ${opponent} to ${destination}.`;
  },

  trapped(error) {
    const { before, after, reply, player } = error;
    if (reply === undefined) return null;
    const afterReply = after.play(reply);
    if (afterReply.result || afterReply.turn !== before.turn) return null;
    if (!afterReply.legalMoves.every((square) => givesSomethingAway(afterReply, square))) return null;
    return describeWhatWasAllowed(error, reply, `leave ${player} only moves that give away a board or a free choice`);
  },

  "missed-block"({ before, after, better, player, opponent }) {
    if (!after.wouldWinBoard(1 - before.turn, better)) return null;
    return `${player} could have blocked ${opponent}'s two in a row in ${describeBoardAt(better)}.`;
  },

  "allowed-block"(error) {
    const { before, after, reply, player } = error;
    if (reply === undefined || !after.wouldWinBoard(before.turn, reply)) return null;
    return describeWhatWasAllowed(error, reply, `block ${player}'s two in a row`, ` in ${describeBoardAt(reply)}`);
  },

  "allowed-threat"(error) {
    const { after, reply } = error;
    if (reply === undefined) return null;
    const afterReply = after.play(reply);
    const isNewThreat = (square) => afterReply.wouldWinBoard(after.turn, square) && !winsBoard(after, square);
    if (![...afterReply.squareOwners.keys()].some(isNewThreat)) return null;
    return describeWhatWasAllowed(error, reply, "make two in a row", ` in ${describeBoardAt(reply)}`);
  },
};

// Returns { kind, explanation } for playing the square `played` instead of `better` in the position `before`.
// `bestNextMove` is the best move after the error, or undefined if the game is over. `names` are X's and O's.
export function explainError({ before, played, better, bestNextMove, names }) {
  const after = before.play(played);
  const player = names[before.turn];
  const opponent = names[1 - before.turn];
  const reply = after.turn === before.turn ? undefined : bestNextMove;
  const error = { before, after, played, better, reply, player, opponent };
  for (const [kind, explain] of Object.entries(EXPLAINERS)) {
    const explanation = explain(error);
    if (explanation) return { kind, explanation };
  }
  return { kind: "none", explanation: `${player} had a better move, for a reason that shows only later in the game.` };
}
