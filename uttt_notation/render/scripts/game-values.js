// Finds the value of every position of a game, for a review. This is a port of engine/game_values.py, and a test checks
// that both give the same results, so even the order of the searches and of the arithmetic matters.
//
// A position is worth the better of two things: the position after the move that was played, and the best alternative
// move. So each search asks only about the alternatives. Every array here is indexed by ply.
import { expectedProofNodes, roundForDisplay } from "./engine.js";
import { CONSTANTS } from "./kernel.js";
import { NO_RESULT, valueForSide, winFor } from "./rules.js";

// Solves the positions from the last one backwards until the budget runs out, and returns a sparse array of proofs.
function* proveFromTheEnd(engine, positions) {
  const proofs = [];
  let nodesLeft = CONSTANTS.reviewBudget.nodes;
  for (let ply = positions.length - 1; ply >= 0; ply--) {
    // If the move played leads to a proved win for its player, the position before it needs no search.
    const playedMoveWins = proofs[ply + 1]?.result === winFor(positions[ply].turn);
    if (!playedMoveWins && nodesLeft <= 0) break;
    const proof = playedMoveWins ? { ...proofs[ply + 1], nodes: 0 } : engine.prove(positions[ply], nodesLeft);
    if (!proof.result) break;
    nodesLeft -= proof.nodes;
    proofs[ply] = proof;
    yield;
  }
  return proofs;
}

// Returns the better of two search results for `side`. It counts as proved only if it wins, or if both are proved.
function betterResult(side, played, alternative) {
  if (!alternative) return played;
  const best = valueForSide(side, alternative.value - played.value) > 0 ? alternative : played;
  const isProved = best.result === winFor(side) || (played.result && alternative.result);
  return isProved ? best : { ...best, result: NO_RESULT };
}

// Shares a budget of evaluations among the positions that have no proof.
class ValueEstimator {
  // The search result of the best move other than the one played. In the last position, it covers every move.
  alternatives = [];

  constructor(engine, positions, playedSquares, proofs) {
    this.engine = engine;
    this.positions = positions;
    this.playedSquares = playedSquares;
    this.proofs = proofs;
    this.lastPly = playedSquares.length;
  }

  // Searches every position briefly. Then it repeatedly gives a longer search to the position that needs one most.
  // Yields the share of the budget that has been used, and returns the search result of every position.
  *estimateAll(budget) {
    const { firstPassShare, growth } = CONSTANTS.reviewSearch;
    const hasAlternatives = (ply) => ply === this.lastPly || this.positions[ply].legalMoves.length > 1;
    const plies = [...this.positions.keys()].filter((ply) => !this.proofs[ply] && hasAlternatives(ply));
    const firstSearchSize = Math.floor((firstPassShare * budget) / Math.max(plies.length, 1)) + 1;
    const searchSizes = this.positions.map(() => firstSearchSize);
    let budgetLeft = budget;

    for (const ply of plies) {
      budgetLeft -= this.searchAlternatives(ply, searchSizes[ply]);
      yield 1 - budgetLeft / budget;
    }

    for (;;) {
      const values = this.currentValues();
      const isAffordable = (ply) => growth * searchSizes[ply] <= budgetLeft;
      const isUnproved = (ply) => !this.alternatives[ply].result && !values[ply].result;
      const candidates = plies.filter((ply) => isAffordable(ply) && isUnproved(ply));
      if (!candidates.length) return values;
      const urgency = (ply) => this.priority(ply, values) / searchSizes[ply];
      const ply = candidates.reduce((best, other) => (urgency(other) > urgency(best) ? other : best));
      searchSizes[ply] *= growth;
      budgetLeft -= this.proveForwards(ply, searchSizes[ply]);
      if (!this.proofs[ply]) budgetLeft -= this.searchAlternatives(ply, searchSizes[ply]);
      yield 1 - budgetLeft / budget;
    }
  }

  // Solves the positions from `firstPly` on, for as long as that succeeds. Returns the number of nodes used.
  proveForwards(firstPly, maxNodes) {
    const hopefulNodes = CONSTANTS.reviewSearch.proofOptimism * maxNodes;
    const isWorthTrying = (ply) => !this.proofs[ply] && hopefulNodes >= expectedProofNodes(this.positions[ply]);
    let nodesUsed = 0;
    for (let ply = firstPly; ply <= this.lastPly && isWorthTrying(ply); ply++) {
      const proof = this.engine.prove(this.positions[ply], maxNodes);
      nodesUsed += proof.nodes;
      if (!proof.result) break;
      this.proofs[ply] = proof;
    }
    return nodesUsed;
  }

  // Searches every move except the one played, and returns the number of evaluations used.
  searchAlternatives(ply, evaluations) {
    const searchResult = this.engine.estimate(this.positions[ply], evaluations, this.playedSquares[ply]);
    this.alternatives[ply] = roundForDisplay(searchResult);
    return searchResult.nodes;
  }

  // Returns how much a position deserves a longer search. That is most if the alternative looks better than the move
  // played, and if the game is still even.
  priority(ply, values) {
    // These are pairs of a minimum lead of the alternative and a weight, with the largest first.
    const { priorities } = CONSTANTS.reviewSearch;
    if (ply === this.lastPly) return priorities[0][1];
    const alternativeValue = this.alternatives[ply].value;
    const playedValue = values[ply + 1].value;
    const lead = valueForSide(this.positions[ply].turn, alternativeValue - playedValue);
    const [, weight] = priorities.find(([minLead]) => lead >= minLead);
    const valueSum = alternativeValue + playedValue;
    const evenness = 1.1 - (valueSum * valueSum) / 4;
    return evenness * weight;
  }

  // Returns the search result of every position, worked out backwards from what is known so far.
  currentValues() {
    const values = [this.proofs[this.lastPly] ?? this.alternatives[this.lastPly]];
    for (let ply = this.lastPly - 1; ply >= 0; ply--) {
      const [valueAfter] = values;
      const proof = this.proofs[ply];
      const line = [this.playedSquares[ply]];
      if (proof) {
        // If the move played keeps the proved result, it is a best move.
        values.unshift(valueAfter.result === proof.result ? { ...proof, line } : proof);
      } else {
        values.unshift(betterResult(this.positions[ply].turn, { ...valueAfter, line }, this.alternatives[ply]));
      }
    }
    return values;
  }
}

// Returns a search result for each of `positions`, between which `playedSquares` lead. Yields progress from 0 to 1.
export function* evaluateGame(engine, positions, playedSquares) {
  const proofs = yield* proveFromTheEnd(engine, positions);
  const budget = CONSTANTS.engine.evaluationsPerSimulation * CONSTANTS.reviewBudget.simulations * positions.length;
  return yield* new ValueEstimator(engine, positions, playedSquares, proofs).estimateAll(budget);
}
