// Defines the two exercises: finding a better move than an error, and solving a puzzle. Neither changes the game.
import { addButton, addButtonRow, addElement, setText } from "./dom.js";
import { MoveNode } from "./game-tree.js";
import { CONSTANTS } from "./kernel.js";
import { describeComments, errorSeverity, startsBetterLine, storedEvaluation } from "./move-comments.js";
import { SIDES, valueForSide, winFor } from "./rules.js";
import { describeEvaluation, formatCount } from "./text-format.js";

// An answer takes at least this long, so that the user sees their own move before the next one is drawn.
const MIN_ANSWER_MS = 450;
const ERROR_NAMES = { inaccuracy: "an inaccuracy", mistake: "a mistake", blunder: "a blunder" };

// An exercise is an activity, as controller.js describes. A subclass provides `task`, which is the instruction to the
// user, `addButtons(row)`, and the async `checkMove(square)`, which responds to a legal move.
class Exercise {
  isChecking = false;
  isSolved = false;

  // `engine` is an EngineClient. The user plays the side that is to move at `startNode`.
  constructor(controller, engine, startNode) {
    this.controller = controller;
    this.engine = engine;
    this.node = startNode;
    this.side = startNode.position.turn;
  }

  get acceptsMoves() {
    return !this.isChecking && !this.isSolved;
  }

  diagram() {
    const { position, square } = this.node;
    return { position, highlighted: this.acceptsMoves ? position.legalMoves : [], lastSquare: square };
  }

  fillCard(card) {
    addElement(card, "p", { class: "task" }, this.task);
    this.feedbackElement = addElement(card, "p", { "aria-live": "polite" });
    this.addButtons(addButtonRow(card));
  }

  tap(square) {
    if (!this.acceptsMoves) return;
    this.controller.requireLegal(square, this.node);
    this.isChecking = true;
    this.checkMove(square).then(() => {
      this.isChecking = false;
      this.controller.refresh();
    });
  }

  showNode(node, feedback = "") {
    this.node = node;
    setText(this.feedbackElement, feedback);
    this.controller.clearMessageAndRefresh();
  }

  // Returns the game's own node for this move if it has one, and else a new node that is not added to the game.
  nodeAfter(square) {
    return this.node.findChild(square) ?? new MoveNode(this.node.position.play(square), this.node, square);
  }

  // Returns the engine's search result for the position shown, or null if the user has left the exercise meanwhile.
  async evaluateNode() {
    const evaluation = await this.engine.runWithMinDelay("evaluatePosition", this.node.position, {}, MIN_ANSWER_MS);
    return this.controller.activity === this ? evaluation : null;
  }
}

export class BetterMoveExercise extends Exercise {
  // `errorMove` is a move for which a review has suggested a better line.
  constructor(controller, engine, errorMove) {
    super(controller, engine, errorMove.parent);
    const { game } = controller;
    this.errorMove = errorMove;
    this.betterMove = errorMove.alternatives.find(startsBetterLine);
    const whatHappened = `${game.playerLabels[this.side]} played ${game.squareName(errorMove.square)}`;
    this.task = `${whatHappened}, which is ${ERROR_NAMES[errorSeverity(errorMove)] ?? "an error"}. Find a better move.`;
  }

  addButtons(row) {
    addButton(row, "Show the answer", () => this.controller.showMove(this.betterMove));
    addButton(row, "Back to the game", () => this.controller.showMove(this.errorMove));
  }

  // Accepts any move that is within half an inaccuracy of the move that the review suggested.
  async checkMove(square) {
    const { game } = this.controller;
    const name = game.squareName(square);
    if (square === this.errorMove.square) {
      this.showNode(this.node, `${name} is the move that was played. Try another.`);
      return;
    }
    this.showNode(this.nodeAfter(square), "Checking…");
    const bestEvaluation = storedEvaluation(this.betterMove);
    const evaluation = square === this.betterMove.square ? bestEvaluation : await this.evaluateNode();
    if (!evaluation) return;

    const valueLost = valueForSide(this.side, bestEvaluation.value - evaluation.value);
    const description = describeEvaluation(evaluation, game.playerLabels);
    this.isSolved = valueLost < CONSTANTS.thresholds.inaccuracy / 2;
    if (this.isSolved) this.showNode(this.node, `Yes, ${name} is a good move. ${description}`);
    else this.showNode(this.errorMove.parent, `${name} is not good enough. ${description} Try again.`);
  }
}

// Recognises a game as `uttt analyse --puzzles` writes it: a start position, a task, and the solution as its moves.
export function isPuzzle({ ufen, root }) {
  return Boolean(ufen) && root.children.length > 0 && /^[XO] to play and win/.test(describeComments(root.comments));
}

export class PuzzleExercise extends Exercise {
  // The puzzle is the open game. `startNext` is a function that starts the next puzzle, or null if this is the last.
  constructor(controller, engine, startNext) {
    super(controller, engine, controller.game.root);
    this.startNext = startNext;
    this.movesToWin = Number(controller.game.tags.get("WinIn"));
    const limit = this.movesToWin ? ` in ${formatCount(this.movesToWin, "move")}` : "";
    this.task = `${SIDES[this.side]} to play and win${limit}.`;
  }

  addButtons(row) {
    if (this.startNext) addButton(row, "Next puzzle", this.startNext, { class: "primary" });
    addButton(row, "Show the answer", () => this.controller.showMove(this.controller.game.root.children[0]));
  }

  // Accepts the move of the written solution, or any other that is proved to win, and then plays the defence.
  async checkMove(square) {
    const name = this.controller.game.squareName(square);
    const nodeBefore = this.node;
    const followsSolution = nodeBefore.children[0]?.square === square;
    this.showNode(this.nodeAfter(square));
    const evaluation = await this.evaluateNode();
    if (!evaluation) return;
    if (!followsSolution && evaluation.result !== winFor(this.side)) {
      this.showNode(nodeBefore, `${name} does not force a win. Try again.`);
      return;
    }
    if (this.movesToWin === 1 && !this.node.position.result) {
      this.showNode(nodeBefore, `${name} does not win at once. Try again.`);
      return;
    }

    await this.playDefence(evaluation);
    const { position, children, comments, ply } = this.node;
    this.isSolved = Boolean(position.result) || (followsSolution && !children.length);
    // The first comment on a solution's first move is about choosing that move, so it is not repeated here.
    const explanation = describeComments(ply > 1 ? comments : comments.slice(1));
    if (this.isSolved) this.showNode(this.node, `Solved! ${explanation}`);
  }

  // Plays the opponent's reply from the solution, or else the engine's. Under lose-turn, there may be several in a row.
  async playDefence(firstEvaluation) {
    let evaluation = firstEvaluation;
    while (evaluation && !this.node.position.result && this.node.position.turn !== this.side) {
      const reply = this.node.children[0]?.square ?? evaluation.line[0];
      this.showNode(this.nodeAfter(reply), `Good. Your opponent replies ${this.controller.game.squareName(reply)}.`);
      if (this.node.keepsTurn) evaluation = await this.evaluateNode();
    }
  }
}
