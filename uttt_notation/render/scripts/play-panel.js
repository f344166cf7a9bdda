// Runs the Play panel, which starts a game against the engine and leads through the puzzles among the board's games.
import { setEnabled, setOptions, setText } from "./dom.js";
import { isPuzzle, PuzzleExercise } from "./exercises.js";
import { createPracticeGame, engineLevel, isPlayingEngine } from "./new-game.js";
import { formatCount } from "./text-format.js";

// Levels count from 1. The weaker ones search by random playouts, and the stronger ones use the network and the solver.
const LEVELS = [
  { name: "beginner", simulations: 8 },
  { name: "casual", simulations: 60 },
  { name: "club", simulations: 600 },
  { name: "expert", evaluations: 3000 },
  { name: "full strength", evaluations: 500_000 },
];
const DEFAULT_LEVEL = 2;
// The engine takes at least this long to reply, so that the user sees their own move first.
const MIN_REPLY_MS = 400;
// This recognises an embedded puzzle by its text, which is quicker than building every game for `isPuzzle`.
const PUZZLE_MOVETEXT = /^\{[XO] to play and win/;

function startPracticeGame(controller) {
  const engineSide = 1 - Number(controller.part("user-side").value);
  const game = createPracticeGame(controller.game, controller.move, engineSide, controller.part("level").value);
  controller.openGame(controller.store.add(game), game.end);
  controller.scrollToBoard();
}

// Returns the entry of LEVELS with which the engine must reply to the move shown, or undefined if it need not reply.
function levelForReply({ game, move, activity }) {
  const needsReply = isPlayingEngine(game) && !move.children.length && !move.position.result && !activity;
  return needsReply ? LEVELS[engineLevel(game, move.position.turn) - 1] : undefined;
}

function setUpOpponent(controller, engine) {
  let moveBeingAnswered = null;

  async function replyTo(move, level) {
    moveBeingAnswered = move;
    const seed = Math.floor(Math.random() * 2 ** 31);
    const square = await engine.runWithMinDelay("chooseMove", move.position, { ...level, seed }, MIN_REPLY_MS);
    if (moveBeingAnswered !== move) return;
    moveBeingAnswered = null;
    const isStillWanted = controller.move === move && !controller.activity && !controller.game.result;
    if (square !== null && isStillWanted) controller.playMove(square);
  }

  const levelOptions = LEVELS.map(({ name }, index) => [index + 1, `${index + 1}: ${name}`]);
  setOptions(controller.part("level"), levelOptions);
  controller.part("level").value = DEFAULT_LEVEL;
  controller.on("play-engine", "click", () => startPracticeGame(controller));
  controller.onChange(() => {
    const { game, move } = controller;
    setEnabled(controller.part("play-engine"), !move.position.result && !game.isViewOnly);
    const level = levelForReply(controller);
    controller.isEngineToMove = Boolean(level);
    if (level && moveBeingAnswered !== move && engine.currentJob !== "reviewGame") replyTo(move, level);
  });
}

function setUpPuzzles(controller, engine) {
  const { store } = controller;
  const { start, texts } = store.embedded.columns;
  const embeddedPuzzleIds = Object.keys(texts).filter((id) => start[id] && PUZZLE_MOVETEXT.test(texts[id]));
  const puzzleIds = () => [...embeddedPuzzleIds, ...store.userGameIds.filter((id) => isPuzzle(store.game(id)))];
  let lastOpenedId = null;

  function startPuzzle(id) {
    const ids = puzzleIds();
    const nextId = ids[ids.indexOf(id) + 1];
    const startNext = nextId ? () => startPuzzle(nextId) : null;
    lastOpenedId = id;
    controller.openGame(id);
    controller.setActivity(new PuzzleExercise(controller, engine, startNext));
  }

  controller.on("solve", "click", () => startPuzzle(isPuzzle(controller.game) ? controller.gameId : puzzleIds()[0]));
  controller.onChange(() => {
    const { game, gameId, move } = controller;
    const puzzleCount = puzzleIds().length;
    controller.part("puzzles").hidden = !puzzleCount;
    setText(controller.part("puzzle-count"), formatCount(puzzleCount, "puzzle"));
    // A puzzle that is opened at its start becomes an exercise at once, or the move list would give its answer away.
    const isJustOpened = gameId !== lastOpenedId;
    if (isJustOpened && isPuzzle(game) && !move.parent) queueMicrotask(() => startPuzzle(controller.gameId));
    lastOpenedId = gameId;
  });
}

export function setUpPlayPanel(controller, engine) {
  setUpOpponent(controller, engine);
  setUpPuzzles(controller, engine);
}
