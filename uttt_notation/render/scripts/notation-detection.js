// Finds the notation of games that do not name theirs. The kernel scores and chooses, as it does for the library.
//
// A "record" here has the `movetext`, `syntax`, `ufen` and `rules` of a game, and whether it `hasTags`.
import { bytesAt, callKernel, kernel } from "./kernel.js";
import { defaultNotation, notationsFor } from "./rules.js";

const NO_NOTATION = -1;
// The size of the kernel's struct NotationScore, and the offsets of two of its fields, in bytes.
const SCORE_SIZE = 32;
const WORDS_OFFSET = 12;
const UNKNOWN_WORDS_OFFSET = 16;
// These are the same as in referee/notation_detection.py and referee/notation_assignment.py.
const SAMPLE_GAMES = 50;
const MIN_WORDS_TO_DIFFER = 4;

// Returns the kernel's NotationScores of some records, with a row for each and a column for each notation.
function scoreRecords(records) {
  const count = notationsFor(0).length;
  const scores = new Uint8Array(records.length * count * SCORE_SIZE);
  for (const [row, { movetext, ufen, syntax, rules }] of records.entries()) {
    const address = callKernel(kernel.scoreNotations, movetext, ufen, syntax, rules, count);
    scores.set(bytesAt(address, count * SCORE_SIZE), row * count * SCORE_SIZE);
  }
  return scores;
}

// Returns whether most words of a record are moves in a notation, and there are at least `minWords`.
function isMostlyMoves(record, notation, minWords = 0) {
  const score = new DataView(scoreRecords([record]).buffer, notation.number * SCORE_SIZE);
  const words = score.getInt32(WORDS_OFFSET, true);
  return words >= minWords && 2 * score.getInt32(UNKNOWN_WORDS_OFFSET, true) < words;
}

// Returns the notations that fit best. There are several only if they fit equally well and give different games.
function findBestNotations(records, expected, preferred) {
  const notations = notationsFor(0);
  const text = records.map(({ movetext }) => movetext).join("\n");
  const allNotations = 2 ** notations.length - 1;
  const hints = [expected?.number ?? NO_NOTATION, preferred?.number ?? NO_NOTATION, records[0].hasTags];
  const best = callKernel(kernel.chooseNotation, scoreRecords(records), notations.length, text, allNotations, ...hints);
  return notations.filter(({ number }) => best & (1 << number));
}

// Returns the notation of a whole text, in a list. `openNotation` is that of the game on the board. Unless it is just the
// default, it is preferred as a folder's notation is. In UPGN, grid notation still wins if it fits better at all.
// The list has several only if they fit equally well, and that of the open game is not one of them.
export function detectNotations(records, isUpgn, openNotation) {
  const grid = defaultNotation(0);
  const sample = records.slice(0, SAMPLE_GAMES);
  const preferred = openNotation === grid ? null : openNotation;
  if (!sample.length) return [openNotation];
  const best = findBestNotations(sample, isUpgn ? grid : null, preferred);
  return !best.length || best.includes(openNotation) ? [openNotation] : best;
}

// Returns the notation of one record, which may differ from that of its text, since people join texts end to end.
export function notationOfRecord(record, textNotation) {
  if (isMostlyMoves(record, textNotation)) return textNotation;
  const best = findBestNotations([record], null, null);
  return best.length === 1 && isMostlyMoves(record, best[0], MIN_WORDS_TO_DIFFER) ? best[0] : textNotation;
}
