// Turns or mirrors a game that the explorer found, so that it reaches exactly the position on the board.
import { IDENTITY_TAG } from "./game-identity.js";
import { CONSTANTS } from "./kernel.js";
import { DRAW, SIDES } from "./rules.js";

// Converts a result, or the owner of a square, for a game in which X and O have changed places.
function swapSides(result) {
  return result && result !== DRAW ? DRAW - result : result;
}

// Returns whether `symmetry`, which maps each square to another, turns the position `source` into `goal`.
function mapsOnto(symmetry, source, goal) {
  const convert = source.turn === goal.turn ? (owner) => owner : swapSides;
  const hasSameMarks = source.squareOwners.every((owner, at) => goal.squareOwners[symmetry[at]] === convert(owner));
  return hasSameMarks && source.legalMoves.every((square) => goal.isLegal(symmetry[square]));
}

// Returns a copy of the main line in which `node` has the position `goal`. Returns null if the game needs no turning,
// or cannot be turned because it has a start position.
export function turnToMatch(game, node, goal) {
  const symmetry = CONSTANTS.theory.symmetries.find((candidate) => mapsOnto(candidate, node.position, goal));
  const swapsSides = node.position.turn !== goal.turn;
  if (!symmetry || game.ufen) return null;
  if (!swapsSides && symmetry.every((image, square) => image === square)) return null;

  const swapName = (name) => (swapsSides && SIDES.includes(name) ? SIDES[1 - SIDES.indexOf(name)] : name);
  const turned = game.emptyCopy({
    starter: swapsSides ? 1 - game.starter : game.starter,
    statedResult: swapsSides ? swapSides(game.statedResult) : game.statedResult,
    tags: [...game.tags].filter(([name]) => name !== IDENTITY_TAG).map(([name, value]) => [swapName(name), value]),
  });
  turned.root.addLine(game.mainMoves.map(({ square }) => symmetry[square]));
  return turned;
}
