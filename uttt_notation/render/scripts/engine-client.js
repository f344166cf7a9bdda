// Lets the page use the engine, which runs in a Web Worker so that the page stays responsive.
// engine-worker.js is the other end, and describes the messages.
import { unpackBytes } from "./encoding.js";
import { CONSTANTS } from "./kernel.js";

async function startWorker(onMessage) {
  const unpacking = ["worker", "kernel", "network"].map(unpackBytes);
  const [script, wasm, weights] = await Promise.all(unpacking);
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  worker.onmessage = ({ data }) => onMessage(data);
  worker.postMessage({ wasm, weights, constants: CONSTANTS });
  return worker;
}

// The engine does one job at a time, and its worker starts when the first job is requested.
export class EngineClient {
  #workerPromise = null;
  #job = null;
  #latestId = 0;
  #onFailure;

  // `onFailure` is called with a message if the engine cannot run, for example because there is too little memory.
  constructor(onFailure) {
    this.#onFailure = onFailure;
  }

  // The name of the job that is running, or undefined.
  get currentJob() {
    return this.#job?.name;
  }

  // Stops any running job and starts the one called `name`. `onProgress` gets each value that the job yields.
  // Returns a promise of the job's result, or of null if the job fails, is stopped or is replaced by another.
  run(name, position, options = {}, onProgress = () => {}) {
    this.#workerPromise ??= startWorker((message) => this.#handleMessage(message));
    this.stop();
    const { rules, bytes } = position;
    this.#send({ id: this.#latestId, name, position: { rules, bytes }, options });
    return new Promise((resolve) => {
      this.#job = { name, resolve, onProgress };
    });
  }

  // Like `run`, but the result takes at least this many milliseconds to arrive.
  async runWithMinDelay(name, position, options, milliseconds) {
    const delay = new Promise((resolve) => setTimeout(resolve, milliseconds));
    const [result] = await Promise.all([this.run(name, position, options), delay]);
    return result;
  }

  stop() {
    this.#latestId++;
    this.#finishJob(null);
    this.#send({ id: this.#latestId });
  }

  #send(message) {
    this.#workerPromise?.then((worker) => worker.postMessage(message));
  }

  #finishJob(result) {
    this.#job?.resolve(result);
    this.#job = null;
  }

  #handleMessage({ id, done, value, failure }) {
    if (id !== this.#latestId) return;
    if (failure) this.#onFailure(`The engine has stopped: ${failure}`);
    if (done) this.#finishJob(value ?? null);
    else this.#job.onProgress(value);
  }
}
