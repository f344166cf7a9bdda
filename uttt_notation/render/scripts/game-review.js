// Assesses every move of a game, and finds each side's accuracy and the turning point.
// This is a port of engine/review.py, which explains the method. A test checks that both give the same review.
import { roundToHundredths } from "./engine.js";
import { explainError } from "./error-reasons.js";
import { evaluateGame } from "./game-values.js";
import { CONSTANTS } from "./kernel.js";
import { DRAW, valueForSide, X_WINS } from "./rules.js";

// Returns "inaccuracy", "mistake" or "blunder", or null if the move is no error. Both values are for the mover.
function classifyError(valueLost, valueAfter) {
  const { inaccuracy, mistake, lostPosition } = CONSTANTS.thresholds;
  if (valueLost < inaccuracy) return null;
  if (valueLost < mistake) return "inaccuracy";
  return valueAfter <= lostPosition ? "blunder" : "mistake";
}

// Returns the assessment of one move, given the search results `before` and `after` it.
// The assessment of an error also has a `kind` and an `explanation`.
function assessMove(position, square, before, after, names) {
  const side = position.turn;
  const valueLost = Math.max(roundToHundredths(valueForSide(side, before.value - after.value)), 0);
  // A forced move, or a move in a position that is proved to be lost, says nothing about the player.
  const countsForAccuracy = position.legalMoves.length > 1 && valueForSide(side, before.value) > -1;
  const severity = classifyError(valueLost, valueForSide(side, after.value));
  const assessment = { side, before, after, valueLost, countsForAccuracy, severity };
  if (!severity) return assessment;
  const error = { before: position, played: square, better: before.line[0], bestNextMove: after.line[0], names };
  return { ...assessment, ...explainError(error) };
}

// Returns a percentage, which is 100 if the side lost no value at all. Returns null if none of its moves count.
function accuracy(assessments, side) {
  const counted = assessments.filter((move) => move.side === side && move.countsForAccuracy);
  if (!counted.length) return null;
  const meanLoss = counted.reduce((sum, move) => sum + move.valueLost, 0) / counted.length;
  return Math.round(100 * 0.5 ** (meanLoss / CONSTANTS.thresholds.accuracyHalvingLoss));
}

// Returns the ply of the loser's worst error since they last had a tenable position, or null if there is none.
function findTurningPly(assessments, values, result) {
  if (!result || result === DRAW) return null;
  const loser = result === X_WINS ? 1 : 0;
  const isTenable = ({ value }) => valueForSide(loser, value) >= CONSTANTS.thresholds.tenablePosition;
  const lastTenableIndex = values.findLastIndex(isTenable);
  let turningPly = null;
  let worstLoss = 0;
  for (const [index, move] of assessments.entries()) {
    if (index >= lastTenableIndex && move.side === loser && move.severity && move.valueLost >= worstLoss) {
      turningPly = index + 1;
      worstLoss = move.valueLost;
    }
  }
  return turningPly;
}

// Returns the line to suggest in a position, given its search result. A proof has only one move, so it is extended.
function findBetterLine(engine, position, { line, result }) {
  const maxPlies = CONSTANTS.thresholds.betterLinePlies;
  if (result && line.length === 1) return [...line, ...engine.provedLine(position.play(line[0]), maxPlies - 1)];
  return line.slice(0, maxPlies);
}

// Reviews the game that plays `squares` from the position `start`. `names` are what the sentences call X and O.
// Yields its progress from 0 to 1, and returns { assessments, accuracies, turningPly }.
export function* reviewGame(engine, start, { squares, result, names }) {
  const positions = [start];
  for (const square of squares) positions.push(positions.at(-1).play(square));
  engine.reset();
  const values = yield* evaluateGame(engine, positions, squares);

  const assessments = squares.map((square, ply) =>
    assessMove(positions[ply], square, values[ply], values[ply + 1], names),
  );
  for (const [ply, assessment] of assessments.entries()) {
    if (assessment.severity) assessment.betterLine = findBetterLine(engine, positions[ply], assessment.before);
  }
  return {
    assessments,
    accuracies: [accuracy(assessments, 0), accuracy(assessments, 1)],
    turningPly: findTurningPly(assessments, values, result),
  };
}
