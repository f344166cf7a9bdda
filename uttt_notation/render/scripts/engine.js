// Wraps the kernel's solver and searches, as engine/engine.py does. This runs in the engine's own thread.
//
// Each of them returns a "search result" with these fields:
//   result  the result with best play if that was proved, and else 0
//   value   the value of the position for X, from -1 to 1
//   line    the squares of the best line, which may have only its first move
//   nodes   how many nodes or evaluations the search used
import { allocateZeroed, bytesAt, CONSTANTS, kernel, structAt, withKernelCopies } from "./kernel.js";

const MAX_TREE_NODES = 2_500_000;
// The solver's transposition table has the size that the library uses for a review, so both find the same proofs.
const TABLE_ENTRIES = 1 << 19;
const TABLE_BYTES = 8 * TABLE_ENTRIES;
const NODES_PER_PROVED_MOVE = 50_000;
export const NO_MOVE = -1;
// Given a null pointer for its searcher, the kernel searches by random playouts.
const NO_SEARCHER = 0;
const MAX_ESTIMATE = 0.99;

// Reads the kernel's struct SearchResult.
export function readSearchResult(address) {
  const struct = structAt(address);
  const lineLength = struct.getInt32(20, true);
  return {
    value: struct.getFloat64(0, true),
    nodes: struct.getUint32(8, true),
    result: struct.getInt32(16, true),
    line: [...bytesAt(address + 24, lineLength)],
  };
}

function roundToHundredths(number) {
  // Adding 0 turns -0 into 0.
  return Math.round(100 * number) / 100 + 0;
}

// Rounds an estimated value, and keeps it from 1 and -1, which would look like a proved win.
export function roundForDisplay(searchResult) {
  if (searchResult.result) return searchResult;
  const value = Math.max(-MAX_ESTIMATE, Math.min(MAX_ESTIMATE, roundToHundredths(searchResult.value)));
  return { ...searchResult, value };
}

// Returns roughly how many nodes the solver needs for a typical position like this one.
export function expectedProofNodes(position) {
  return withKernelCopies([position.bytes], ([state]) => kernel.expectedProofNodes(state));
}

// Returns the bytes of the kernel's 16-bit weights. `levels` has one signed byte per weight, and `runs` has the length
// of each array of weights and the step by which its levels are multiplied.
function expandWeights(levels, runs) {
  const weights = new Int16Array(new Int8Array(levels.buffer, levels.byteOffset, levels.length));
  let index = 0;
  for (const [length, step] of runs) {
    for (const end = index + length; index < end; index++) weights[index] *= step;
  }
  return new Uint8Array(weights.buffer);
}

export class Engine {
  // `weightLevels` has the neural networks, as `shipped_weight_levels` in kernel/network.py gives them.
  constructor(weightLevels) {
    const weights = expandWeights(weightLevels, CONSTANTS.engine.weightRuns);
    const weightsAddress = allocateZeroed(weights.length);
    bytesAt(weightsAddress, weights.length).set(weights);
    this.table = allocateZeroed(TABLE_BYTES);
    const searcherMemory = allocateZeroed(kernel.searcherSize(MAX_TREE_NODES));
    this.searcher = kernel.makeSearcher(searcherMemory, MAX_TREE_NODES, weightsAddress, weights.length);
  }

  // Empties the table and the search tree, so that later results do not depend on earlier searches.
  reset() {
    bytesAt(this.table, TABLE_BYTES).fill(0);
    kernel.forgetTree(this.searcher);
  }

  // Tries to solve a position. If `maxNodes` are not enough, the `result` is 0.
  prove(position, maxNodes) {
    const solve = ([state]) => kernel.solve(state, this.searcher, this.table, TABLE_ENTRIES, Math.max(maxNodes, 1));
    return readSearchResult(withKernelCopies([position.bytes], solve));
  }

  // Returns up to `maxPlies` moves of best play from a position that `prove` has solved.
  provedLine(position, maxPlies) {
    if (!maxPlies) return [];
    const [bestMove] = this.prove(position, NODES_PER_PROVED_MOVE).line;
    return bestMove === undefined ? [] : [bestMove, ...this.provedLine(position.play(bestMove), maxPlies - 1)];
  }

  #search(position, searcher, excludedMove, seed, maxNodes) {
    const search = ([state]) => kernel.search(state, searcher, excludedMove, seed, Math.max(maxNodes, 1));
    return readSearchResult(withKernelCopies([position.bytes], search));
  }

  // Runs a Monte Carlo tree search with random playouts.
  searchByPlayouts(position, simulations, seed) {
    return this.#search(position, NO_SEARCHER, NO_MOVE, seed, simulations);
  }

  // Searches with the network, among the moves other than `excludedMove`, of which there must be at least one.
  estimate(position, evaluations, excludedMove = NO_MOVE) {
    const { sharpening } = CONSTANTS.engine;
    const searchResult = this.#search(position, this.searcher, excludedMove, 0, evaluations);
    // As in the library, this moves a value away from 0, and leaves -1, 0 and 1 where they are.
    const { value } = searchResult;
    return { ...searchResult, value: (value * (1 + sharpening)) / (1 + sharpening * value * value) };
  }
}
