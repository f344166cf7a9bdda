// Defines an immutable position. The kernel decides which moves are legal in it, and what each move does.
import { bytesAt, callForText, kernel, withKernelCopies } from "./kernel.js";
import { levelCount } from "./rules.js";

// The kernel's PositionView has room for a recursive game, which has 9 boards, 81 tiny boards and 729 squares.
const MAX_BOARDS = 90;
const MAX_SQUARES = 729;

// A position has these fields:
//   rules, turn, result  the rule set, the side to move, and the result on the board
//   target               where the next mark must go: 0 for anywhere, 1 + board, or 10 + tiny board in a recursive game
//   winningLine          1 + the index in CONSTANTS.lines of the line of boards that won the game, or else 0
//   boardOwners          who owns each board, and then each tiny board, as a result
//   squareOwners         who has marked each square, as a result
//   bytes                the kernel's own GameState
export class Position {
  #moveStatuses;

  // Returns the empty board with `starter` to move or, given `ufen`, the position that this text describes.
  // Returns null if the text is not canonical UFEN, or if the position cannot arise under the rules.
  static start(rules, starter = 0, ufen = "") {
    return withKernelCopies([new Uint8Array(kernel.stateSize()), ufen], ([state], text) =>
      kernel.setUp(state, ...text, rules, starter) ? new Position(rules, state) : null,
    );
  }

  // Rebuilds a position that another thread has sent.
  static fromMessage({ rules, bytes }) {
    return withKernelCopies([bytes], ([state]) => new Position(rules, state));
  }

  // `state` is the address of a GameState in the kernel's memory, which is copied.
  constructor(rules, state) {
    this.rules = rules;
    this.bytes = bytesAt(state, kernel.stateSize()).slice();

    const levels = levelCount(rules);
    const squareCount = 9 ** levels;
    let address = kernel.viewPosition(state);
    function readField(size, usedSize = size) {
      const field = bytesAt(address, usedSize).slice();
      address += size;
      return field;
    }
    [this.turn, this.result, this.target, this.winningLine] = readField(4);
    this.boardOwners = readField(MAX_BOARDS, levels === 2 ? 9 : MAX_BOARDS);
    this.squareOwners = readField(MAX_SQUARES, squareCount);
    this.#moveStatuses = readField(MAX_SQUARES, squareCount);
  }

  get legalMoves() {
    return [...this.#moveStatuses.keys()].filter((square) => this.isLegal(square));
  }

  get markCount() {
    return this.squareOwners.filter(Boolean).length;
  }

  // Returns why a move is illegal, or "" if it is legal. `previousSquare` is null at the start of a game.
  explainIllegalMove(square, previousSquare, notation) {
    const status = this.#moveStatuses[square];
    if (!status) return "";
    const position = [this.turn, this.target, this.result, this.rules];
    return callForText(kernel.explainIllegalMove, status, square, previousSquare ?? -1, ...position, notation.number);
  }

  isLegal(square) {
    return !this.#moveStatuses[square];
  }

  // Returns the position after a move, which must be legal.
  play(square) {
    return withKernelCopies([this.bytes], ([state]) => {
      kernel.play(state, square);
      return new Position(this.rules, state);
    });
  }
}
