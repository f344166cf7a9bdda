// Gives each game an identity that lasts through edits, downloads and links, and merges two versions of one game.
//
// The identity is the tag GameKey. A game without that tag is identified by a hash of its UPGN, and the store writes this
// hash into the tag when the game first changes. So a file that is only opened and downloaded stays as it was.
import { removeReview, variationParent } from "./main-line.js";
import { nonReviewComments, storedAccuracies } from "./move-comments.js";
import { formatUpgn } from "./upgn-writer.js";

// The tag GameID would not do, because files from other programs use it for numbers that are unique only in one file.
export const IDENTITY_TAG = "GameKey";
const FNV_OFFSET_BASIS = 0xcbf29ce484222325n;
const FNV_PRIME = 0x100000001b3n;

// Returns the 64-bit FNV-1a hash of a text. Stored games contain its results, so it must never change.
export function hashText(text) {
  let hash = FNV_OFFSET_BASIS;
  for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * FNV_PRIME);
  return hash.toString(16).padStart(16, "0");
}

export function randomIdentity() {
  return hashText(crypto.getRandomValues(new Uint32Array(4)).join());
}

export function identityOf(game) {
  return game.tags.get(IDENTITY_TAG) ?? hashText(formatUpgn(game));
}

// Two games in one file are two games, even if they look the same. This gives each repetition an identity of its own.
export function distinguishRepetitions(games) {
  const counts = new Map();
  for (const game of games.filter(({ tags }) => !tags.has(IDENTITY_TAG))) {
    const identity = identityOf(game);
    const count = (counts.get(identity) ?? 0) + 1;
    counts.set(identity, count);
    if (count > 1) game.tags.set(IDENTITY_TAG, `${identity}-${count}`);
  }
}

// Returns whether `other` has all of `game`'s main line, and adds moves, a result or a review to it.
function isContinuedBy(game, other) {
  const otherMoves = other.mainMoves;
  if (!game.mainMoves.every((move, index) => move.square === otherMoves[index]?.square)) return false;
  if (!game.result && (other.result || other.end.ply > game.end.ply)) return true;
  const endsAlike = other.end.ply === game.end.ply && other.result === game.result;
  return endsAlike && !storedAccuracies(game) && Boolean(storedAccuracies(other));
}

// Copies into `game`, at `node`, the annotations and the later moves that only `source` has.
function copyMissingMoves(game, node, source) {
  const missingComments = nonReviewComments(source).filter((comment) => !node.comments.includes(comment));
  node.comments.unshift(...missingComments);
  if (!node.glyphs.length) node.glyphs = source.glyphs;
  for (const sourceChild of source.children) {
    // The two versions may have different rules.
    if (!node.position.isLegal(sourceChild.square)) continue;
    const parent = variationParent(game, node);
    const child = parent.findChild(sourceChild.square) ?? parent.addChild(sourceChild.square);
    copyMissingMoves(game, child, sourceChild);
  }
}

// Returns one game with the moves of both versions, and may change both. Where they disagree, `stored` decides the tags
// and the main line, and the other's moves become a variation.
export function mergeVersions(stored, incoming) {
  const [merged, source] = isContinuedBy(stored, incoming) ? [incoming, stored] : [stored, incoming];
  removeReview(source);
  // Termination explains a result, so it must come from the same version.
  source.tags.delete("Termination");
  merged.tags = new Map([...stored.tags, ...incoming.tags, ...stored.tags]);
  copyMissingMoves(merged, merged.root, source.root);
  return merged;
}
