// The entry point of every page. It makes the tables sortable, starts the kernel, and sets up each board.
import { assembleBoard } from "./board-assembly.js";
import { drawBoard } from "./board-svg.js";
import { unpackBytes, unpackConstants } from "./encoding.js";
import { startKernel } from "./kernel.js";
import { makeTablesSortable } from "./sortable-tables.js";

// Draws the last position of each game in a hand-out's list of results.
function drawResultDiagrams({ boardIndex, store }) {
  for (const container of document.querySelectorAll(`.results .diagram[data-board-index="${boardIndex}"]`)) {
    const { end } = store.embedded.buildGame(Number(container.dataset.gameIndex));
    drawBoard(container, { position: end.position, lastSquare: end.square });
  }
}

async function startBoards() {
  await startKernel(await unpackBytes("kernel"), await unpackConstants());
  for (const root of document.querySelectorAll(".board-app")) drawResultDiagrams(await assembleBoard(root));
}

makeTablesSortable();
startBoards().catch((error) => {
  for (const notice of document.querySelectorAll(".loading-notice")) {
    notice.textContent = `The board could not start (${error.message}). It needs a browser from 2023 or later.`;
  }
  throw error;
});
