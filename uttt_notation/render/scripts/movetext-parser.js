// Builds a game's tree from its movetext: the moves with their comments, glyphs and variations.
// The kernel splits the text into tokens, and decides whether each move is legal.
import { kernel, structAt, withKernelCopies } from "./kernel.js";
import { hasVariant, InputError, SIDES } from "./rules.js";
import { collapseWhitespace, explainIllegalMove, shortenText } from "./text-format.js";

// Two values of the kernel's enum Syntax. Plain text is looser: a semicolon may separate moves there, for example.
export const UPGN_SYNTAX = 0;
export const PLAIN_TEXT_SYNTAX = 2;

// The kernel's token codes. A smaller code is the square of a move.
const PASS = 729;
const UNKNOWN_WORD = 730;
const COMMENT = 731;
const GLYPH = 732;
const VARIATION_START = 733;
const VARIATION_END = 734;

// The size of the kernel's struct Token, in bytes.
const TOKEN_SIZE = 12;
const MAX_QUOTED_LENGTH = 20;

// `textBefore` is all the movetext before the error, and `tokensRead` is how many tokens were accepted.
export class MovetextError extends InputError {
  constructor(message, textBefore, tokensRead) {
    super(message);
    this.textBefore = textBefore;
    this.tokensRead = tokensRead;
  }
}

// Returns the `tokens`, the `result` that the text ends with, and the `errorOffset` at which it stopped, or else -1.
// A token has a `code`, and the `offset` and `size` of its text in bytes. For a glyph, `size` is the glyph's number.
function tokenise(bytes, syntax, notation) {
  return withKernelCopies([bytes], (text) => {
    const tokenList = structAt(kernel.tokenise(...text, syntax, notation.number));
    const [tokensAddress, count, result, errorOffset] = [0, 4, 8, 12].map((offset) => tokenList.getInt32(offset, true));
    const structs = structAt(tokensAddress);
    const tokens = Array.from({ length: count }, (_, index) => ({
      code: structs.getUint16(TOKEN_SIZE * index, true),
      offset: structs.getInt32(TOKEN_SIZE * index + 4, true),
      size: structs.getInt32(TOKEN_SIZE * index + 8, true),
    }));
    return { tokens, result, errorOffset };
  });
}

// Returns why the tokeniser stopped, given the text from that point on.
function explainSyntaxError(remainingText) {
  if (remainingText[0] === "{") return "this comment is never closed with }";
  if (remainingText[0] === "(") return "this variation must follow a move, and be closed with )";
  if (remainingText[0] === ")") return "this ) closes no variation";
  const [word] = remainingText.split(/\s/);
  return `“${shortenText(word, MAX_QUOTED_LENGTH)}” is not allowed here`;
}

// Adds tokens to a game's tree, one at a time. Its methods throw an InputError for a token that is not allowed.
class TreeBuilder {
  // The lines that the open variations have interrupted, outermost first.
  outerLines = [];

  constructor(game) {
    this.game = game;
    // The state of the line that is being read:
    //   lastNode         the next move follows this node
    //   branchNode       a variation that opened here would follow this node
    //   pendingComments  the comments so far in a variation that has no move yet, and else null
    //   hasPassed        whether the turn lost after `lastNode` has been written as --
    this.line = { lastNode: game.root, branchNode: game.root, pendingComments: null, hasPassed: false };
  }

  addMove(square) {
    const { lastNode, pendingComments } = this.line;
    if (lastNode.position.violation(square)) {
      const cause = explainIllegalMove(lastNode.position, square, lastNode.square, this.game.notation);
      throw new InputError(`${lastNode.nextMoveLabel}: ${cause}`);
    }
    const move = lastNode.addChild(square);
    const startsVariation = pendingComments !== null;
    if (startsVariation) move.startingComments = pendingComments;
    // A variation on a lost turn may have added a child before the line's own next move.
    else move.makeFirstChild();
    this.line = { lastNode: move, branchNode: lastNode, pendingComments: null, hasPassed: false };
  }

  // A lost turn has no node in the tree, so this only checks that the turn really was lost.
  addPass() {
    const { lastNode, hasPassed } = this.line;
    if (!hasVariant(this.game.rules, "lose-turn")) {
      throw new InputError("-- is a lost turn, but turns are lost only under the lose-turn variant");
    }
    if (!lastNode.keepsTurn || hasPassed) {
      throw new InputError(`-- is a lost turn, but ${SIDES[lastNode.position.turn]} has a move to make`);
    }
    this.line.branchNode = lastNode;
    this.line.hasPassed = true;
  }

  addComment(text) {
    const comments = this.line.pendingComments ?? this.line.lastNode.comments;
    if (text) comments.push(text);
  }

  startVariation() {
    const { branchNode } = this.line;
    this.outerLines.push(this.line);
    this.line = { lastNode: branchNode, branchNode, pendingComments: [], hasPassed: false };
  }

  // If the variation had only comments, they go to the move before it.
  endVariation() {
    const leftoverComments = this.line.pendingComments ?? [];
    this.line = this.outerLines.pop();
    this.line.lastNode.comments.push(...leftoverComments);
  }

  // `getText` returns the token's text, which is decoded only if it is needed.
  addToken({ code, size }, getText) {
    if (code === UNKNOWN_WORD) {
      const word = shortenText(getText(), MAX_QUOTED_LENGTH);
      throw new InputError(`“${word}” is not a move in ${this.game.notation.name} notation`);
    }
    if (code < PASS) this.addMove(code);
    else if (code === PASS) this.addPass();
    else if (code === COMMENT) this.addComment(collapseWhitespace(getText()));
    else if (code === GLYPH) this.line.lastNode.glyphs.push(size);
    else if (code === VARIATION_START) this.startVariation();
    else if (code === VARIATION_END) this.endVariation();
  }
}

// Adds the moves in `text` to a game that has none yet. They must be written in the game's notation.
// Returns the result that the text ends with, or else 0. Throws a MovetextError for bad syntax or an illegal move.
export function parseMovetext(game, text, syntax = UPGN_SYNTAX) {
  const bytes = new TextEncoder().encode(`${text}\n`);
  const decode = (start, end) => new TextDecoder().decode(bytes.subarray(start, end));
  const { tokens, result, errorOffset } = tokenise(bytes, syntax, game.notation);
  const builder = new TreeBuilder(game);
  for (const [index, token] of tokens.entries()) {
    try {
      builder.addToken(token, () => decode(token.offset, token.offset + token.size));
    } catch (error) {
      throw error instanceof InputError ? new MovetextError(error.message, decode(0, token.offset), index) : error;
    }
  }
  if (errorOffset >= 0) {
    throw new MovetextError(explainSyntaxError(decode(errorOffset)), decode(0, errorOffset), tokens.length);
  }
  return result;
}
