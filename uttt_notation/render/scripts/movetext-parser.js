// Builds a game's tree from its movetext: the moves with their comments, glyphs and variations.
// The kernel's referee reads the text and gives the verdict, as it does for the library.
import { callForText, callKernel, kernel, structAt } from "./kernel.js";
import { decodeText, UPGN_SYNTAX } from "./lexemes.js";
import { InputError, SIDES } from "./rules.js";
import { collapseWhitespace, shortenText } from "./text-format.js";

// The kernel's token codes. A smaller code is the square of a move.
const PASS = 729;
const UNKNOWN_WORD = 730;
const COMMENT = 731;
const GLYPH = 732;
const VARIATION_START = 733;
const VARIATION_END = 734;
// The size of the kernel's struct Token, in bytes.
const TOKEN_SIZE = 12;
// The first fields of the kernel's struct RefereedGame, each of four bytes. From `game` on, they are its Violation.
const VERDICT_FIELDS = [
  ...["tokens", "count", "textResult", "errorOffset"],
  ...["game", "status", "offset", "size", "square", "previousSquare", "inVariation"],
  ...["ply", "turns", "side", "target", "boardResult"],
];
const RESULT_MISMATCH = 7;
const MAX_QUOTED_LENGTH = 20;

// `offset` is the byte of the movetext at which the error starts.
export class MovetextError extends InputError {
  constructor(message, offset) {
    super(message);
    this.offset = offset;
  }
}

// A syntax error, or a word that is no move. Unlike an illegal move, it may mean that the text is in another format.
export class UnreadableTextError extends MovetextError {}

// Returns the VERDICT_FIELDS, with the `tokens` as an array. A token has a `code`, and the `offset` and `size` of its
// text in bytes. For a glyph, `size` is the glyph's number.
function referee({ ufen, rules, starter, notation }, bytes, syntax, statedResults) {
  const resultBits = statedResults.reduce((bits, result) => bits | (1 << result), 0);
  const address = callKernel(kernel.refereeGame, bytes, ufen, syntax, rules, starter, notation.number, resultBits);
  const struct = structAt(address);
  const verdict = Object.fromEntries(VERDICT_FIELDS.map((name, index) => [name, struct.getInt32(4 * index, true)]));
  const structs = structAt(verdict.tokens);
  const tokens = Array.from({ length: verdict.count }, (_, index) => ({
    code: structs.getUint16(TOKEN_SIZE * index, true),
    offset: structs.getInt32(TOKEN_SIZE * index + 4, true),
    size: structs.getInt32(TOKEN_SIZE * index + 8, true),
  }));
  return { ...verdict, tokens };
}

function tokenText(bytes, { offset, size }) {
  return decodeText(bytes, offset, offset + size);
}

// Returns why the tokeniser stopped, given the text from that point on.
function explainSyntaxError(remainingText) {
  if (remainingText[0] === "{") return "this comment is never closed with }";
  if (remainingText[0] === "(") return "this variation must follow a move, and be closed with )";
  if (remainingText[0] === ")") return "this ) closes no variation";
  const [word] = remainingText.split(/\s/);
  return `“${shortenText(word, MAX_QUOTED_LENGTH)}” is not allowed here`;
}

function requireReadable({ tokens, errorOffset }, bytes, notation) {
  if (errorOffset >= 0) throw new UnreadableTextError(explainSyntaxError(decodeText(bytes, errorOffset)), errorOffset);
  const unknownWord = tokens.find(({ code }) => code === UNKNOWN_WORD);
  if (!unknownWord) return;
  const word = shortenText(tokenText(bytes, unknownWord), MAX_QUOTED_LENGTH);
  throw new UnreadableTextError(`“${word}” is not a move in ${notation.name} notation`, unknownWord.offset);
}

// `results` are all the results that the record states.
function requireLegal(verdict, { rules, notation }, results) {
  const { status, square, previousSquare, side, target, boardResult } = verdict;
  if (status === RESULT_MISMATCH) {
    const other = results.find((result) => result !== results[0]) ?? results[0];
    throw new InputError(callForText(kernel.explainResultMismatch, results[0], other, boardResult));
  }
  if (!status) return;
  const move = [status, square, previousSquare, side, target, boardResult];
  const cause = callForText(kernel.explainIllegalMove, ...move, rules, notation.number);
  throw new MovetextError(`move ${Math.floor(verdict.turns / 2) + 1} (${SIDES[side]}): ${cause}`, verdict.offset);
}

// Adds the tokens of a valid game to its tree, one at a time.
class TreeBuilder {
  // The lines that the open variations have interrupted, outermost first.
  outerLines = [];

  constructor(game) {
    // The state of the line that is being read:
    //   lastNode         the next move follows this node
    //   branchNode       a variation that opened here would follow this node
    //   pendingComments  the comments so far in a variation that has no move yet, and else null
    this.line = { lastNode: game.root, branchNode: game.root, pendingComments: null };
  }

  addMove(square) {
    const { lastNode, pendingComments } = this.line;
    const move = lastNode.addChild(square);
    const startsVariation = pendingComments !== null;
    if (startsVariation) move.startingComments = pendingComments;
    // A variation on a lost turn may have added a child before the line's own next move.
    else move.makeFirstChild();
    this.line = { lastNode: move, branchNode: lastNode, pendingComments: null };
  }

  addComment(text) {
    const comments = this.line.pendingComments ?? this.line.lastNode.comments;
    if (text) comments.push(text);
  }

  startVariation() {
    const { branchNode } = this.line;
    this.outerLines.push(this.line);
    this.line = { lastNode: branchNode, branchNode, pendingComments: [] };
  }

  // If the variation had only comments, they go to the move before it.
  endVariation() {
    const leftoverComments = this.line.pendingComments ?? [];
    this.line = this.outerLines.pop();
    this.line.lastNode.comments.push(...leftoverComments);
  }

  // A lost turn has no node in the tree.
  addToken(token, bytes) {
    const { code, size } = token;
    if (code < PASS) this.addMove(code);
    else if (code === PASS) this.line.branchNode = this.line.lastNode;
    else if (code === COMMENT) this.addComment(collapseWhitespace(tokenText(bytes, token)));
    else if (code === GLYPH) this.line.lastNode.glyphs.push(size);
    else if (code === VARIATION_START) this.startVariation();
    else if (code === VARIATION_END) this.endVariation();
  }
}

// Adds the moves and the result in `text` to a game that has no moves yet. They must be in the game's notation.
// `tagResults` are the results that its tags state. Throws an InputError if the game is not valid.
export function parseMovetext(game, text, syntax = UPGN_SYNTAX, tagResults = []) {
  const bytes = new TextEncoder().encode(text);
  const verdict = referee(game, bytes, syntax, tagResults);
  const results = [...tagResults, verdict.textResult].filter(Boolean);
  requireReadable(verdict, bytes, game.notation);
  requireLegal(verdict, game, results);
  const builder = new TreeBuilder(game);
  for (const token of verdict.tokens) builder.addToken(token, bytes);
  if (results.length && !game.end.position.result) game.statedResult = results[0];
}
