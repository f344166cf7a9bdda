// The entry point of the Web Worker in which the engine runs. engine-client.js sends it three kinds of message:
//   { wasm, weights, constants }     comes first, and starts the engine
//   { id, name, position, options }  starts one of JOBS, and abandons any earlier job
//   { id }                           only abandons the running job
// The worker answers { id, done, value } for each value that a job yields or returns, or { id, done, failure }.
import { Engine } from "./engine.js";
import { chooseMove, evaluatePosition, measureLoss, rankMoves } from "./engine-jobs.js";
import { reviewGame } from "./game-review.js";
import { startKernel } from "./kernel.js";
import { Position } from "./position.js";

// Each job is a generator function that takes the engine, a position and its options.
const JOBS = { rankMoves, evaluatePosition, chooseMove, measureLoss, reviewGame };

let enginePromise = null;
let latestId = null;

async function startEngine({ wasm, weights, constants }) {
  await startKernel(wasm, constants);
  return new Engine(weights);
}

// Lets the worker receive any messages that are waiting. A timer would do too, but a hidden tab slows timers down.
async function yieldToEventLoop() {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
}

async function runJob({ id, name, position, options }) {
  const engine = await enginePromise;
  const steps = JOBS[name](engine, Position.fromMessage(position), options);
  while (id === latestId) {
    const { done, value } = steps.next();
    if (done || value !== undefined) postMessage({ id, done, value });
    if (done) return;
    await yieldToEventLoop();
  }
  // This lets an abandoned job free its memory.
  steps.return();
}

self.onmessage = ({ data: message }) => {
  enginePromise ??= startEngine(message);
  latestId = message.id;
  if (!message.name) return;
  runJob(message).catch((error) => postMessage({ id: message.id, done: true, failure: error.message }));
};
