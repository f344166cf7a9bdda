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
// user, `showAnswer()`, and the async `checkMove(square)`, which responds to a legal move.
class Exercise {
  isChecking = false;
  // Whether the exercise has been solved, or its answer has been shown.
  isOver = false;

  // `engine` is an EngineClient. The user plays the side that is to move at `startNode`.
  // `series` is the Series from practice-panel.js that the exercise belongs to.
  constructor(controller, engine, startNode, series) {
    this.series = series;
    this.controller = controller;
    this.engine = engine;
    this.node = startNode;
    this.side = startNode.position.turn;
  }

  get acceptsMoves() {
    return !this.isChecking && !this.isOver;
  }

  diagram() {
    const { position, square } = this.node;
    return { position, highlighted: this.acceptsMoves ? position.legalMoves : [], lastSquare: square };
  }

  fillCard(card) {
    this.progressElement = addElement(card, "p", { class: "hint" }, this.series.progress);
    addElement(card, "p", { class: "task" }, this.task);
    this.feedbackElement = addElement(card, "p", { "aria-live": "polite" });
    this.buttonRow = addButtonRow(card);
    this.nextButton = addButton(this.buttonRow, this.series.nextLabel, () => this.series.startNext());
    this.answerButton = addButton(this.buttonRow, "Answer", () => this.showAnswer());
  }

  // Ends the exercise at `node`, and makes the way on the main button.
  finish(node, feedback) {
    this.isOver = true;
    setText(this.progressElement, this.series.progress);
    setText(this.nextButton, this.series.nextLabel);
    this.nextButton.classList.add("primary");
    if (document.activeElement === this.answerButton) this.nextButton.focus();
    this.answerButton.hidden = true;
    this.showNode(node, feedback);
  }

  finishAsSolved(node, feedback) {
    this.series.markSolved();
    this.finish(node, feedback);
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

  // Returns the engine's search result for the position shown, or null if the exercise has ended meanwhile.
  async evaluateNode() {
    const evaluation = await this.engine.runWithMinDelay("evaluatePosition", this.node.position, {}, MIN_ANSWER_MS);
    return this.controller.activity === this && !this.isOver ? evaluation : null;
  }
}

export class BetterMoveExercise extends Exercise {
  // `errorMove` is a move for which a review has suggested a better line.
  constructor(controller, engine, errorMove, series) {
    super(controller, engine, errorMove.parent, series);
    const { game } = controller;
    this.errorMove = errorMove;
    this.betterMove = errorMove.alternatives.find(startsBetterLine);
    const whatHappened = `${game.playerLabels[this.side]} played ${game.squareName(errorMove.square)}`;
    this.task = `${whatHappened}, which is ${ERROR_NAMES[errorSeverity(errorMove)] ?? "an error"}. Find a better move.`;
  }

  fillCard(card) {
    super.fillCard(card);
    addButton(this.buttonRow, "To the game", () => {
      this.controller.switchJob("review");
      this.controller.showMove(this.errorMove);
    });
  }

  showAnswer() {
    this.finish(this.betterMove, `${this.controller.game.squareName(this.betterMove.square)} is better.`);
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
    const isGood = valueLost < CONSTANTS.thresholds.inaccuracy / 2;
    if (isGood) this.finishAsSolved(this.node, `Yes, ${name} is a good move. ${description}`);
    else this.showNode(this.errorMove.parent, `${name} is not good enough. ${description} Try again.`);
  }
}

// Recognises a game as `uttt analyse --puzzles` writes it: a start position, a task, and the solution as its moves.
export function isPuzzle({ ufen, root }) {
  return Boolean(ufen) && root.children.length > 0 && /^[XO] to play and win/.test(describeComments(root.comments));
}

export class PuzzleExercise extends Exercise {
  constructor(controller, engine, puzzle, series) {
    super(controller, engine, puzzle.root, series);
    this.movesToWin = Number(puzzle.tags.get("WinIn"));
    const limit = this.movesToWin ? ` in ${formatCount(this.movesToWin, "move")}` : "";
    this.task = `${SIDES[this.side]} to play and win${limit}.`;
  }

  showAnswer() {
    const { game } = this.controller;
    const solution = game.mainMoves.map(({ square }) => game.squareName(square)).join(" ");
    this.finish(game.mainMoves[0], `The solution is ${solution}.`);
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
    const isSolved = Boolean(position.result) || (followsSolution && !children.length);
    // The first comment on a solution's first move is about choosing that move, so it is not repeated here.
    const explanation = describeComments(ply > 1 ? comments : comments.slice(1));
    if (isSolved && !this.isOver) this.finishAsSolved(this.node, `Solved! ${explanation}`);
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
