// Defines the state of one interactive board on a page, and the actions that change it.
// Each panel registers a listener with `onChange`, and redraws itself from the state whenever that is called.
import { addButton, setText } from "./dom.js";
import { isUserGame } from "./game-store.js";
import { createGame, isPracticeGame } from "./new-game.js";
import { InputError } from "./rules.js";
import { capitalise } from "./text-format.js";
import { readGames } from "./upgn-reader.js";
import { formatUpgn } from "./upgn-writer.js";

// These jobs change the open game, so they always work on the stored one.
const EDITING_JOBS = ["record", "review"];

export class Controller {
  #listeners = [];
  // The open game, its id in the store, and the node of its tree that is shown.
  game = null;
  gameId = null;
  // The node of the game's tree that is shown. Before the first move, it is the root.
  move = null;
  // What the user has come to do: "record", "play", "review", "practise" or "explore".
  job = "record";
  // Whether `game` is one that the user is only exploring. Then `gameId` is the stored game that was open before.
  isUnsaved = false;
  // An exercise or the position editor, while one has taken over the board. An activity has three methods:
  //   diagram()       returns what to draw, as `drawBoard` takes it
  //   tap(square)     handles a tap on a square
  //   fillCard(card)  adds its instructions and buttons to the element that stands in for the panels
  activity = null;
  // Whether it is the engine's turn in a game against it.
  isEngineToMove = false;
  // The engine's latest ranking of the moves in the position shown, or null.
  ranking = null;
  // The move that the engine has suggested in a game against it, or null.
  hintSquare = null;

  // `root` is the element that templates/board_component.html makes, and `store` is a GameStore.
  constructor(root, store) {
    this.root = root;
    this.store = store;
    // A report has one board for each rule set, and links name a board by this index.
    this.boardIndex = Number(root.dataset.boardIndex);
    // Whether the board is the whole page, and not part of a report.
    this.isStandalone = "standalone" in root.dataset;
  }

  // Returns the element of this board whose `data-part` attribute is `name`, or null if the page has none.
  part(name) {
    return this.root.querySelector(`[data-part=${name}]`);
  }

  // Where to listen for keys and pasted text. A board in a report gets those only while it has the focus.
  get keyboardTarget() {
    return this.isStandalone ? document : this.root;
  }

  // Takes the focus from any button, so that the arrow keys step through the game.
  focus() {
    this.root.focus({ preventScroll: true });
  }

  scrollToBoard() {
    this.part("board").scrollIntoView({ block: "nearest" });
  }

  // Calls `handler` for each event of this type on a part, or says why the part is disabled. An InputError is shown.
  on(partName, eventType, handler) {
    const element = this.part(partName);
    element.addEventListener(eventType, (event) => {
      this.runUserAction(() => {
        if (element.getAttribute("aria-disabled") === "true")
          this.showMessage(element.getAttribute("aria-description"));
        else handler(event);
      });
    });
  }

  // Calls `action`. If that throws an InputError, the controls are reset to the state and the message is shown.
  runUserAction(action) {
    // A tab that was asleep has missed what the others stored, and must not act on an old version of a game.
    this.synchronise();
    try {
      action();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.refresh();
      this.showMessage(error.message);
    }
  }

  // Shows what other tabs have stored meanwhile.
  synchronise() {
    if (!this.store.synchronise()) return;
    if (!this.store.has(this.gameId)) {
      this.openNewGame();
      this.showMessage("The game was deleted in another tab.");
    } else if (!this.isUnsaved && this.store.game(this.gameId) !== this.game) {
      this.#showStoredVersion();
    } else {
      this.refresh();
    }
  }

  // Replaces the open game with the store's newer version of it. Whoever was at the last move stays at the last move.
  #showStoredVersion() {
    const stored = this.store.game(this.gameId);
    this.openGame(this.gameId, this.move === this.game.end ? stored.end : stored.findSameNode(this.move));
    this.showMessage("This game was changed in another tab.");
  }

  openNewGame() {
    this.openGame(this.store.add(createGame(this)));
  }

  // Opens the game that the user recorded last, at its end, or else a new game.
  openGameToRecord() {
    const id = this.store.lastRecordedId;
    if (id) this.openGame(id, this.store.game(id).end);
    else this.openNewGame();
  }

  onChange(listener) {
    this.#listeners.push(listener);
  }

  // Calls every listener, in the order in which they were registered.
  refresh() {
    for (const listener of this.#listeners) listener();
  }

  // Shows a message until the next move is shown. Given the function `action`, the message has a button that calls it.
  showMessage(text, action = null, label = "Undo") {
    const message = this.root.querySelector("dialog[open] .message") ?? this.part("message");
    setText(message, text);
    if (action) addButton(message, label, () => this.runUserAction(action));
  }

  switchJob(job) {
    this.job = job;
    if (job === "record" && isPracticeGame(this.store.game(this.gameId))) {
      this.openGameToRecord();
    } else if (this.isUnsaved && EDITING_JOBS.includes(job)) {
      this.openGame(this.gameId, this.store.game(this.gameId).findSameNode(this.move));
    } else {
      this.showMove(this.move);
    }
  }

  // Switches to the job Review, and has the engine review the open game.
  startReview() {
    this.switchJob("review");
    this.focus();
    this.part("review").click();
  }

  clearMessageAndRefresh() {
    this.showMessage("");
    this.refresh();
  }

  // Shows a game at `move`, or else at its start. If the user leaves a blank game of their own, it is deleted.
  openGame(id, move = this.store.game(id).root, activity = null) {
    const leavesOwnGame = this.gameId && this.gameId !== id && isUserGame(this.gameId) && this.store.has(this.gameId);
    if (leavesOwnGame && this.store.game(this.gameId).isBlank) this.store.discard(this.gameId);
    this.gameId = id;
    this.game = this.store.game(id);
    this.isUnsaved = false;
    this.showMove(move, activity);
  }

  // Shows a game that is not in the store, and that nothing will save.
  showUnsavedGame(game, move) {
    this.game = game;
    this.isUnsaved = true;
    this.showMove(move);
  }

  // Shows a node of the open game. That ends the current activity, and may start another.
  showMove(move, activity = null) {
    if (move.position !== this.move?.position) this.ranking = null;
    this.hintSquare = null;
    this.move = move;
    this.setActivity(activity);
  }

  setActivity(activity) {
    this.activity = activity;
    this.clearMessageAndRefresh();
  }

  // Saves the open game after an edit, and shows `move`.
  saveGame(move = this.move) {
    this.store.save(this.gameId, this.game);
    if (this.store.game(this.gameId) === this.game) this.showMove(move);
    else this.#showStoredVersion();
  }

  // Calls `edit`, which deletes something, and then shows `message` with a button that restores the game.
  editWithUndo(message, edit) {
    const id = this.gameId;
    const textBefore = formatUpgn(this.game);
    const nodeIndex = this.game.allNodes.indexOf(this.move);
    edit();
    this.showMessage(`${message} `, () => {
      this.store.save(id, readGames(textBefore)[0]);
      this.openGame(id, this.store.game(id).allNodes[nodeIndex]);
    });
  }

  // Throws an InputError that says why, if `square` cannot be played after `node`.
  requireLegal(square, node = this.move) {
    const cause = node.position.explainIllegalMove(square, node.square, this.game.notation);
    if (!cause) return;
    // A cause that starts with the name of a square, such as "e5", keeps its small letter.
    throw new InputError(`${cause.startsWith("the ") ? capitalise(cause) : cause}.`);
  }
}
