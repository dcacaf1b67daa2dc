// Asks the server, whose answers are streams of frames; Reply.java describes their bytes.

const page = Math.random().toString(36).slice(2);
let turn = 0;

/** One question and its frames so far. A later one in the same lane cancels it on the server too. */
export class Question {
  #abort = new AbortController();

  /** The best frame so far, with its `arrays`. */
  frame = undefined;
  progress = 0;
  onNews = () => {};

  constructor(query, request, lane) {
    this.key = Question.keyOf(query, request);
    /** Resolves with the last frame, which may hold an `error`; with nothing if the question was cancelled. */
    this.done = this.#ask(query, { ...request, lane: `${page} ${lane}`, turn: ++turn });
  }

  static keyOf(query, request) {
    return JSON.stringify([query, request]);
  }

  cancel() {
    this.onNews = () => {};
    this.#abort.abort();
  }

  async #ask(query, request) {
    try {
      const body = JSON.stringify(request);
      const response = await fetch(`api/${query}`, { method: "POST", body, signal: this.#abort.signal });
      if (!response.ok) {
        return this.#take({ error: await response.text(), done: true });
      }
      const bytes = new Bytes(response.body.getReader());
      while (!this.frame?.done) {
        this.#take(await readFrame(bytes));
      }
      return this.frame;
    } catch {
      return this.#abort.signal.aborted
        ? undefined
        : this.#take({ error: "The viewer does not answer. Is openpmd view still running?", lost: true, done: true });
    }
  }

  #take(frame) {
    if (frame.progress === undefined) {
      this.frame = frame;
    } else {
      this.progress = frame.progress;
    }
    this.onNews(frame);
    return frame;
  }
}

async function readFrame(bytes) {
  const length = new DataView(await bytes.take(4)).getUint32(0, true);
  const frame = JSON.parse(new TextDecoder().decode(await bytes.take(length)));
  frame.arrays = [];
  for (const count of frame.lengths) {
    frame.arrays.push(new Float64Array(await bytes.take(8 * count)));
  }
  return frame;
}

/** Cuts a stream into buffers of given sizes. */
class Bytes {
  #reader;
  #rest = new Uint8Array();

  constructor(reader) {
    this.#reader = reader;
  }

  async take(count) {
    const taken = new Uint8Array(count);
    for (let filled = 0; filled < count; ) {
      if (this.#rest.length === 0) {
        const { value, done } = await this.#reader.read();
        if (done) {
          throw new Error("the answer ends early");
        }
        this.#rest = value;
      }
      const part = this.#rest.subarray(0, count - filled);
      taken.set(part, filled);
      filled += part.length;
      this.#rest = this.#rest.subarray(part.length);
    }
    return taken.buffer;
  }
}
