// Gives access to the games that the page was made with, which `packed_games` in render/page_data.py stores as columns.
import { Game } from "./game-tree.js";
import { bytesAt, kernel, withKernelCopies } from "./kernel.js";
import { parseMovetext } from "./movetext-parser.js";
import { Position } from "./position.js";
import { notationsFor } from "./rules.js";

// See `_encode_moves` in render/page_data.py for how each move is stored as one character.
const FIRST_MOVE_CHARACTER = 35;
// The kernel's Continuation has three bytes: whether the game reaches the position, who moves there, and where.
const CONTINUATION_SIZE = 3;
const NO_NEXT_MOVE = 81;

// A game is identified by its index here.
export class EmbeddedGames {
  // The main lines of all the games, end to end. Game i is from #offsets[i] up to #offsets[i + 1].
  #squares;
  #offsets;

  // `settings` comes from `BoardGames.settings` in render/board_page.py.
  constructor(columns, settings) {
    this.columns = columns;
    this.settings = settings;
    this.count = columns.rules.length;
    this.tagColumns = new Map(columns.tags);

    const squares = new Uint8Array(columns.moves.length);
    const offsets = new Int32Array(this.count + 1);
    for (let index = 0; index < this.count; index++) {
      offsets[index + 1] = offsets[index] + columns.plies[index];
      let previousCell = 0;
      for (let ply = offsets[index]; ply < offsets[index + 1]; ply++) {
        const code = columns.moves.charCodeAt(ply) - FIRST_MOVE_CHARACTER;
        const board = (previousCell + Math.floor(code / 9)) % 9;
        const cell = code % 9;
        squares[ply] = 9 * board + cell;
        previousCell = cell;
      }
    }
    this.#squares = squares;
    this.#offsets = offsets;
  }

  // Returns the value of one game's tag, or undefined.
  tag(name, index) {
    return this.tagColumns.get(name)?.[index] ?? undefined;
  }

  // Builds a new Game from the columns.
  buildGame(index) {
    const { rules, first, start, result, notation, texts } = this.columns;
    const tags = [...this.tagColumns]
      .map(([name, values]) => [name, values[index]])
      .filter(([, value]) => value !== null);
    const game = new Game({ rules: rules[index], starter: first[index], ufen: start[index] ?? "", tags });
    if (texts[index]) parseMovetext(game, texts[index]);
    else game.root.addLine(this.#squares.subarray(this.#offsets[index], this.#offsets[index + 1]));
    if (!game.result) game.statedResult = result[index];
    game.notation = notationsFor(game.rules).find(({ number }) => number === notation[index]) ?? game.notation;
    return game;
  }

  // Returns the explorer's games under one rule set, as ranges { begin, end } of neighbours that start alike.
  // The kernel searches a whole range in one call.
  #rangesWithSameStart(wantedRules) {
    const { rules, first, start } = this.columns;
    const ranges = [];
    for (let index = this.settings.firstExplorerIndex; index < this.count; index++) {
      if (rules[index] !== wantedRules) continue;
      const lastRange = ranges.at(-1);
      const startsLikePrevious = first[index] === first[index - 1] && start[index] === start[index - 1];
      if (lastRange?.end === index && startsLikePrevious) lastRange.end++;
      else ranges.push({ begin: index, end: index + 1 });
    }
    return ranges;
  }

  // Finds the games that reach `position` or one of its mirror images, by any order of moves.
  // Returns { index, mover, square } for each. `mover` is the side to move in that game. `square` is the move that it
  // made next, mirrored to fit `position`, or null if the game stops there.
  findContinuations(position) {
    const { first, start } = this.columns;
    const continuations = [];
    const inputs = [position.bytes, this.#squares, this.#offsets, new Uint8Array(CONTINUATION_SIZE * this.count)];
    withKernelCopies(inputs, ([goal], [squares], [offsets], [output]) => {
      for (const { begin, end } of this.#rangesWithSameStart(position.rules)) {
        const startPosition = Position.start(position.rules, first[begin], start[begin] ?? "");
        const rangeOffsets = offsets + Int32Array.BYTES_PER_ELEMENT * begin;
        withKernelCopies([startPosition.bytes], ([startState]) =>
          kernel.findContinuations(goal, startState, squares, rangeOffsets, end - begin, output),
        );
        const bytes = bytesAt(output, CONTINUATION_SIZE * (end - begin));
        for (let index = begin; index < end; index++) {
          const offset = CONTINUATION_SIZE * (index - begin);
          const reachesPosition = bytes[offset];
          if (!reachesPosition) continue;
          const mover = bytes[offset + 1];
          const square = bytes[offset + 2];
          continuations.push({ index, mover, square: square === NO_NEXT_MOVE ? null : square });
        }
      }
    });
    return continuations;
  }
}
