// Estimates what each move in the explorer would score between two equal players.
//
// The model is a logistic regression: the log-odds of the mover's score are the mover's lead in strength plus an effect
// of the move. Unlike stats/adjusted_scores.py, this takes the players' strengths as known. See docs/board.md.
import { CONSTANTS } from "./kernel.js";

// The standard deviations of two normal priors, in log-odds. The first is for a move's effect around the mean of all
// moves, and is the same as in the library. The second is for that mean, and is so wide that it hardly matters.
const MOVE_PRIOR_DEVIATION = 1.5;
const MEAN_PRIOR_DEVIATION = 20;
const NEWTON_STEPS = 8;
const MIN_DISPERSION = 0.05;
const Z_95 = 1.96;

const logistic = (logOdds) => 1 / (1 + Math.exp(-logOdds));

// Returns one tally { lead, games, points, draws } for each lead in strength that the mover had in these visits.
// Games with no result, or with a player of unknown strength, are left out.
function tallyByLead(visits, strengths) {
  const tallies = new Map();
  for (const { moverName, opponentName, points } of visits) {
    const lead = moverName === opponentName ? 0 : strengths.get(moverName) - strengths.get(opponentName);
    if (points === null || !moverName || moverName === "?" || Number.isNaN(lead)) continue;
    if (!tallies.has(lead)) tallies.set(lead, { lead, games: 0, points: 0, draws: 0 });
    const tally = tallies.get(lead);
    tally.games += 1;
    tally.points += points;
    if (points === 0.5) tally.draws += 1;
  }
  return [...tallies.values()];
}

// Finds by Newton's method the `effect` that, added to every lead, best explains the points.
// Also returns the Fisher `information`, which is the inverse of that estimate's variance.
function fitEffect(tallies, priorMean, priorDeviation) {
  let effect = priorMean;
  let information = 0;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let gradient = (priorMean - effect) / priorDeviation ** 2;
    information = 1 / priorDeviation ** 2;
    for (const { lead, games, points } of tallies) {
      const expectedScore = logistic(lead + effect);
      gradient += points - games * expectedScore;
      information += games * expectedScore * (1 - expectedScore);
    }
    // A longer step could overshoot.
    effect += Math.max(-1, Math.min(1, gradient / information));
  }
  return { effect, information };
}

function sumField(tallies, field) {
  return tallies.reduce((sum, tally) => sum + tally[field], 0);
}

// Returns a map from each move with enough results between named players to { score, margin }. The margin is half the
// width of a 95% interval. `visitsByMove` is as in explorer-panel.js, and `strengths` maps names to log-odds.
export function adjustedScores(visitsByMove, strengths) {
  const talliesByMove = new Map([...visitsByMove].map(([square, visits]) => [square, tallyByLead(visits, strengths)]));
  const allTallies = [...talliesByMove.values()].flat();
  const overall = fitEffect(allTallies, 0, MEAN_PRIOR_DEVIATION);
  // Draws make results vary less than wins and losses alone would, which narrows the intervals.
  const dispersion = Math.max(1 - sumField(allTallies, "draws") / (4 * overall.information + 1), MIN_DISPERSION);

  const scores = new Map();
  for (const [square, tallies] of talliesByMove) {
    if (sumField(tallies, "games") < CONSTANTS.minGamesForScore) continue;
    const { effect, information } = fitEffect(tallies, overall.effect, MOVE_PRIOR_DEVIATION);
    const halfWidth = Z_95 * Math.sqrt(dispersion / information);
    const margin = (logistic(effect + halfWidth) - logistic(effect - halfWidth)) / 2;
    scores.set(square, { score: logistic(effect), margin });
  }
  return scores;
}
