// Shows the text around the board: the players and the score, and either the move shown or the card of an activity.
import { setText } from "./dom.js";
import { describeComments, errorSeverity, startsBetterLine } from "./move-comments.js";
import { DRAW, formatRules, SIDES } from "./rules.js";
import { capitalise, describeTurn, glyphMeaning, SCORE_TEXTS, shortenText } from "./text-format.js";

// A phone has room for a comment of this many characters in its usual type.
const MAX_SHORT_COMMENT = 220;

// Returns a sentence such as "Move 17 (X): c7 (blunder)." It has words and not symbols, which are easily misread.
function describeMove(game, move) {
  const meanings = move.glyphs.length ? ` (${move.glyphs.map(glyphMeaning).join(", ")})` : "";
  return `${capitalise(move.label)}: ${game.squareName(move.square)}${meanings}.`;
}

// Describes an ending that the board does not show, such as a resignation.
function describeStatedResult({ tags, statedResult, playerLabels }) {
  const termination = tags.has("Termination") ? ` (${shortenText(tags.get("Termination"), 40)})` : "";
  const outcome = statedResult === DRAW ? "it is a draw" : `${playerLabels[statedResult - 1]} won`;
  return `The game ended here${termination}: ${outcome}.`;
}

function statusText({ job, game, move, isEngineToMove }) {
  const sentences = [];
  if (!move.isInMainLine) sentences.push("In a variation.");
  if (move.parent) sentences.push(describeMove(game, move));
  if (move.keepsTurn) sentences.push(`${SIDES[1 - move.side]} loses the turn.`);
  if (isEngineToMove) return [...sentences, "The engine is thinking…"].join(" ");
  // The explanation of an error needs the room.
  if (job === "review" && move.alternatives.some(startsBetterLine)) return sentences.join(" ");
  const isAtStatedEnd = game.statedResult && move === game.end;
  sentences.push(isAtStatedEnd ? describeStatedResult(game) : describeTurn(move.position, game.playerLabels));
  return sentences.join(" ");
}

// Names whatever is unusual about the rules and the start, or returns "".
function describeRules({ game, activity }) {
  const { rules, starter } = activity?.draft ?? game;
  const phrases = [];
  if (rules) phrases.push(`Rules: ${formatRules(rules)}.`);
  if (game.ufen && !activity) phrases.push(`${SIDES[starter]} starts from a set position.`);
  else if (starter) phrases.push("O starts.");
  return phrases.join(" ");
}

function showPlayers(controller) {
  const { game, move, activity } = controller;
  const { turn, result } = activity?.diagram().position ?? move.position;
  for (const [side, sideName] of SIDES.entries()) {
    const button = controller.part(`player-${sideName}`);
    const nameElement = button.lastElementChild;
    setText(nameElement, shortenText(game.tags.get(sideName) ?? (controller.job === "record" ? "add a name" : ""), 40));
    nameElement.classList.toggle("unnamed", !game.tags.has(sideName));
    button.classList.toggle("to-play", turn === side && !result);
  }
  setText(controller.part("score"), activity ? "" : SCORE_TEXTS[game.result]);
}

export function setUpStatusDisplay(controller) {
  const commentElement = controller.part("move-comment");
  controller.onChange(() => {
    const { move, activity, root } = controller;
    showPlayers(controller);
    setText(controller.part("unusual-rules"), describeRules(controller));
    setText(controller.part("status"), statusText(controller));
    setText(commentElement, describeComments(move.comments));
    commentElement.className = `move-comment ${errorSeverity(move) ?? ""}`;
    root.classList.toggle("has-long-comment", commentElement.textContent.length > MAX_SHORT_COMMENT);
    root.classList.toggle("is-thinking", controller.isEngineToMove);
    root.classList.toggle("in-variation", !move.isInMainLine && !activity);
  });
}

// While there is an activity, its card is shown instead of the buttons and the panels.
export function setUpActivityCard(controller) {
  const { root } = controller;
  const card = controller.part("activity-card");
  let shownActivity = null;
  controller.onChange(() => {
    const { activity } = controller;
    root.classList.toggle("has-activity", Boolean(activity));
    if (activity === shownActivity) return;
    shownActivity = activity;
    // The element with the focus is about to be hidden or removed, so the focus has to move somewhere else.
    const losesFocus = (activity ? root : card).contains(document.activeElement);
    card.replaceChildren();
    activity?.fillCard(card);
    if (losesFocus) (activity ? card : root).focus({ preventScroll: true });
    if (activity && controller.isStandalone) controller.scrollToBoard();
  });
}
