// Draws the graph of a reviewed game, which has one bar for the value after each move of the main line.
import { addElement } from "./dom.js";
import { errorSeverity, storedEvaluation } from "./move-comments.js";
import { DRAW, O_WINS, X_WINS } from "./rules.js";

const HEIGHT = 100;
// The longest bar leaves room for the dot that marks an error.
const MAX_BAR_LENGTH = 0.44 * HEIGHT;
// A value of 0 is drawn this far to either side of the axis, or a proved draw could not be seen.
const ZERO_BAR_VALUE = 0.05;

const valueToY = (value) => HEIGHT / 2 - MAX_BAR_LENGTH * value;

function barClass({ value, result }) {
  const leader = value > 0 ? X_WINS : O_WINS;
  return `owner-${value === 0 ? DRAW : leader} ${result ? "proved" : "estimated"}`;
}

// Replaces the content of `container` with the graph of the open game. A click on a bar shows that move.
export function drawValueGraph(container, controller) {
  const moves = controller.game.mainMoves;
  const evaluatedMoves = moves.filter(storedEvaluation);
  const plyToX = (ply) => `${(100 * ply) / moves.length}%`;
  container.replaceChildren();
  const svg = addElement(container, "svg", { height: HEIGHT, role: "img", "aria-label": "The value after each move" });

  for (const move of evaluatedMoves) {
    const evaluation = storedEvaluation(move);
    const { value } = evaluation;
    const top = valueToY(value === 0 ? ZERO_BAR_VALUE : Math.max(value, 0));
    const bottom = valueToY(value === 0 ? -ZERO_BAR_VALUE : Math.min(value, 0));
    const shape = { x: plyToX(move.ply - 0.95), width: plyToX(0.9), y: top, height: bottom - top };
    addElement(svg, "rect", { class: barClass(evaluation), ...shape });
  }
  addElement(svg, "line", { x2: "100%", y1: valueToY(0), y2: valueToY(0), "stroke-width": 0.5 });

  // The cursor stands at the move shown or, in a variation, where that variation leaves the main line.
  const cursorMove = controller.move.path.find((move) => move.startsVariation) ?? controller.move;
  const cursorX = plyToX(cursorMove.ply - 0.5);
  addElement(svg, "line", { x1: cursorX, x2: cursorX, y2: HEIGHT, "stroke-width": 2 });

  for (const move of evaluatedMoves.filter(errorSeverity)) {
    const centre = { cx: plyToX(move.ply - 0.5), cy: valueToY(storedEvaluation(move).value) };
    addElement(svg, "circle", { class: errorSeverity(move), ...centre, r: 4 });
  }

  svg.addEventListener("click", (event) => {
    const { left, width } = svg.getBoundingClientRect();
    const index = Math.floor(((event.clientX - left) / width) * moves.length);
    controller.showMove(moves[index] ?? moves.at(-1));
  });
}
