// Reviews a game in the engine's thread. The kernel decides which searches are needed, grades the moves and writes the
// comments, as it does for `uttt analyse`. See kernel/src/review.h.
import { readSearchResult } from "./engine.js";
import { fillInReason, findReason } from "./error-reasons.js";
import { CONSTANTS, callForText, callKernel, kernel, structAt, withKernelCopies } from "./kernel.js";
import { squareName } from "./rules.js";

// The tasks of the kernel's SearchRequest.
const NO_TASK = 0;
const PROVE = 1;
const ESTIMATE = 2;
// The offsets of two fields in the kernel's MoveAssessment.
const AFTER_OFFSET = 112;
const GLYPH_OFFSET = 236;

function startReview(start, { squares, opening, result }) {
  const { nodes, evaluationsPerPosition } = CONSTANTS.reviewBudget;
  const evaluations = evaluationsPerPosition * (squares.length + 1);
  return withKernelCopies([start.bytes], ([state]) =>
    callKernel(kernel.startReview, state, Uint8Array.from(squares), opening, result, nodes, evaluations),
  );
}

function nextRequest(review) {
  const struct = structAt(kernel.nextReviewSearch(review));
  const [task, ply, move] = [0, 4, 8].map((offset) => struct.getInt32(offset, true));
  return { task, ply, move, progress: struct.getFloat32(12, true), budget: struct.getFloat64(16, true) };
}

function runSearch(engine, position, { task, move, budget }) {
  if (task === PROVE) return engine.prove(position, budget);
  if (task === ESTIMATE) return engine.estimate(position, budget, move);
  return { result: 0, value: 0, nodes: 0, line: engine.provedLine(position.play(move), budget) };
}

function evalComment({ result, value }) {
  return callForText(kernel.writeEvalComment, result, value);
}

// Returns the `comments` on the move at `ply`. An error also has a `glyph`, a `betterLine` and its `betterComment`.
function describeMove(review, ply, position, { squares, names, notation }) {
  const address = kernel.moveAssessment(review, ply);
  const before = readSearchResult(address);
  const after = readSearchResult(address + AFTER_OFFSET);
  const glyph = structAt(address).getInt32(GLYPH_OFFSET, true);
  if (!glyph) return { comments: [evalComment(after)] };

  const played = squares[ply - 1];
  const { kind, template } = findReason(position, played, before, after);
  const error = { template, side: position.turn, played, before, after };
  const reason = fillInReason(error, names, (square) => squareName(notation, square));
  const comments = [evalComment(after), callForText(kernel.writeErrorComment, review, ply, kind, reason)];
  return { comments, glyph, betterLine: before.line, betterComment: evalComment(before) };
}

// Reviews the game from the position `start` that `options` describe. `reviewOptions` gives those.
// Yields its progress from 0 to 1. Returns the annotations of the `moves`, and the `summary` comment or else "".
export function* reviewGame(engine, start, options) {
  const positions = [start];
  for (const square of options.squares) positions.push(positions.at(-1).play(square));
  engine.reset();
  const review = startReview(start, options);
  try {
    for (let request = nextRequest(review); request.task !== NO_TASK; request = nextRequest(review)) {
      yield request.progress;
      const { result, value, nodes, line } = runSearch(engine, positions[request.ply], request);
      callKernel(kernel.recordReviewSearch, review, result, value, nodes, Uint8Array.from(line));
    }
    return {
      moves: options.squares.map((_, index) => describeMove(review, index + 1, positions[index], options)),
      summary: callForText(kernel.writeSummaryComment, review, ...options.names),
    };
  } finally {
    kernel.freeReview(review);
  }
}
