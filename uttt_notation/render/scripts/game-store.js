// Keeps all the games of one board: those embedded in the page, and those that the user has made or changed.
// The user's work is saved as UPGN in the browser's localStorage, whose keys and values must stay readable for ever.
//
// Each game has an id, which is a string. For an embedded game it is the index, such as "7". For a game that the user
// made it is "own-" and the time in milliseconds, so those ids sort by age.
import { readGames } from "./upgn-reader.js";
import { formatUpgn } from "./upgn-writer.js";

const USER_GAME_PREFIX = "own-";

// Calls `action` with localStorage, and returns whether that worked. A sandboxed frame or a full store makes it fail.
function tryStorage(action) {
  try {
    action(localStorage);
    return true;
  } catch {
    return false;
  }
}

export function isUserGame(id) {
  return id.startsWith(USER_GAME_PREFIX);
}

export class GameStore {
  // The games that have been built, by id.
  #games = new Map();
  // The UPGN of each game that the user has made or changed, by id.
  #savedTexts = new Map();
  #keyPrefix;
  // Whether the browser refused to store the last game that was saved.
  hasSaveFailed = false;

  constructor(embedded) {
    this.embedded = embedded;
    this.#keyPrefix = `uttt-board/${embedded.settings.storageId}/`;
    tryStorage((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.#gameKey("")));
      for (const key of keys.sort()) this.#savedTexts.set(key.split("/").at(-1), storage.getItem(key));
    });
  }

  // Each game has its own key, so that two browser tabs do not overwrite each other's games.
  #gameKey(id) {
    return `${this.#keyPrefix}game/${id}`;
  }

  // The ids of the games that the user has made, oldest first.
  get userGameIds() {
    return [...this.#savedTexts.keys()].filter(isUserGame).sort();
  }

  get userGames() {
    return this.userGameIds.map((id) => this.game(id));
  }

  // The ids of the embedded games that have been opened or changed.
  get openedEmbeddedIds() {
    const ids = new Set([...this.#games.keys(), ...this.#savedTexts.keys()]);
    return [...ids].filter((id) => !isUserGame(id));
  }

  has(id) {
    return this.#savedTexts.has(id) || Number(id) < this.embedded.count;
  }

  // Returns the UPGN of a game that the user has made or changed, and undefined for any other.
  savedText(id) {
    return this.#savedTexts.get(id);
  }

  // Returns the game with this id. It is the same object each time, until the game is replaced or discarded.
  game(id) {
    if (!this.#games.has(id)) {
      const text = this.savedText(id);
      this.#games.set(id, text === undefined ? this.embedded.buildGame(Number(id)) : readGames(text)[0]);
    }
    return this.#games.get(id);
  }

  // Saves a new game of the user's, and returns its id.
  add(game) {
    const newestTime = Number(this.userGameIds.at(-1)?.slice(USER_GAME_PREFIX.length) ?? 0);
    const id = `${USER_GAME_PREFIX}${Math.max(Date.now(), newestTime + 1)}`;
    this.save(id, game);
    return id;
  }

  // A blank game is kept only in memory, so it is gone after a reload.
  save(id, game) {
    const text = formatUpgn(game);
    const key = this.#gameKey(id);
    this.#games.set(id, game);
    this.#savedTexts.set(id, text);
    const isStored = tryStorage((storage) => (game.isBlank ? storage.removeItem(key) : storage.setItem(key, text)));
    this.hasSaveFailed = !isStored;
  }

  // Deletes a game of the user's, or returns an embedded game to its original state.
  discard(id) {
    this.#games.delete(id);
    this.#savedTexts.delete(id);
    tryStorage((storage) => storage.removeItem(this.#gameKey(id)));
  }

  // Returns what `saveSetting` stored under this name, or undefined.
  loadSetting(name) {
    let value;
    tryStorage((storage) => {
      value = JSON.parse(storage.getItem(this.#keyPrefix + name) ?? "{}").value;
    });
    return value;
  }

  saveSetting(name, value) {
    tryStorage((storage) => storage.setItem(this.#keyPrefix + name, JSON.stringify({ value })));
  }
}
