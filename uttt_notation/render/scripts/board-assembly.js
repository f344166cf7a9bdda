// Brings one board to life, by connecting the controller and every panel to templates/board_component.html.
import { Controller } from "./controller.js";
import { setUpDetailsPanel } from "./details-panel.js";
import { EmbeddedGames } from "./embedded-games.js";
import { unpackGames } from "./encoding.js";
import { EngineClient } from "./engine-client.js";
import { isPuzzle } from "./exercises.js";
import { setUpExplorerPanel } from "./explorer-panel.js";
import { GameStore } from "./game-store.js";
import { setUpJobs } from "./jobs.js";
import { findMove, setUpLinks } from "./links.js";
import { setUpLiveAnalysis } from "./live-analysis.js";
import { setUpMovesPanel } from "./moves-panel.js";
import { setUpNavigation } from "./navigation.js";
import { setUpPlayPanel } from "./play-panel.js";
import { setUpPositionEditor } from "./position-editor.js";
import { setUpPracticePanel } from "./practice-panel.js";
import { setUpReviewPanel } from "./review-panel.js";
import { setUpSquareButtons } from "./square-buttons.js";
import { setUpActivityCard, setUpStatusDisplay } from "./status-display.js";
import { loadTabState } from "./tab-state.js";
import { setUpToolbar } from "./toolbar.js";

// A page without games is for recording, a page with many for exploring, and any other for reviewing.
function initialJob({ embedded }) {
  if (!embedded.count) return "record";
  return embedded.settings.openingIndex === null ? "explore" : "review";
}

// Opens the game and move at which the user left off, unless the page was made to open at a particular move.
function openInitialGame(controller) {
  const { store } = controller;
  const { openingIndex, openingPly } = store.embedded.settings;
  const [lastId, lastMoveId] = store.loadSetting("shown") ?? [];
  if (!store.embedded.count) {
    controller.openGameToRecord();
  } else if (lastId && store.has(lastId) && !openingPly) {
    controller.openGame(lastId, findMove(store.game(lastId), lastMoveId));
  } else if (openingIndex === null) {
    controller.openNewGame();
  } else {
    const id = String(openingIndex);
    const game = store.game(id);
    // In a report, the board is also the game's picture, so it shows the last position. A puzzle must hide that.
    const showsEnd = !controller.isStandalone && !isPuzzle(game);
    controller.openGame(id, showsEnd ? game.end : findMove(game, `ply-${openingPly}`));
  }
}

// Sets up the board whose outermost element is `root`, and returns its controller.
export async function assembleBoard(root) {
  const settings = JSON.parse(root.dataset.settings);
  const columns = await unpackGames(root.querySelector("[data-part=packed-games]"));
  const controller = new Controller(root, new GameStore(new EmbeddedGames(columns, settings)));
  const hasEngine = Boolean(controller.part("engine-switch"));
  const engine = hasEngine ? new EngineClient((message) => controller.showMessage(message)) : null;

  controller.job = loadTabState(controller, "address")?.job ?? initialJob(controller.store);
  setUpJobs(controller);
  // Listeners run in this order. The next two set `isEngineToMove` and `ranking`, which the squares then show.
  if (engine) setUpPlayPanel(controller, engine);
  setUpLiveAnalysis(controller, engine);
  setUpSquareButtons(controller);
  setUpNavigation(controller);
  setUpStatusDisplay(controller);
  setUpActivityCard(controller);
  setUpMovesPanel(controller);
  setUpReviewPanel(controller, engine);
  if (engine) setUpPracticePanel(controller, engine);
  setUpExplorerPanel(controller);
  setUpToolbar(controller);
  setUpDetailsPanel(controller);

  openInitialGame(controller);
  setUpLinks(controller);
  setUpPositionEditor(controller);
  window.addEventListener("storage", () => controller.synchronise());
  controller.refresh();
  root.classList.add("is-ready");
  return controller;
}
