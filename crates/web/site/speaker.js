// Plays the engine's mixer. A page may share no memory with an audio thread unless its host sends special
// headers, so the sound is mixed here, a little ahead, and queued in short pieces.

/** s: how far ahead it is mixed. A frame that takes longer than this leaves a gap. */
const LEAD = 0.1;

/** ms between looks at the queue. */
const PERIOD = 15;

/** Browsers allow sound from these on. */
const GESTURES = ["pointerup", "touchend", "keydown"];

export class Speaker {
  #context = null;
  /** The frame, on the context's clock, at which the queue ends. */
  #end = 0;
  #timer;
  #listeners = new AbortController();

  /** `fill(count)` gives that many frames, left and right in turn, at `rate` frames a second. */
  constructor(rate, fill) {
    const wake = () => {
      this.#context ??= new AudioContext({ sampleRate: rate });
      if (this.#context.state !== "running") this.#context.resume().catch(() => {});
    };
    for (const gesture of GESTURES) addEventListener(gesture, wake, { capture: true, signal: this.#listeners.signal });
    if (navigator.userActivation?.hasBeenActive) wake();
    this.#timer = setInterval(() => this.#topUp(rate, fill), PERIOD);
  }

  close() {
    clearInterval(this.#timer);
    this.#listeners.abort();
    this.#context?.close();
  }

  #topUp(rate, fill) {
    const context = this.#context;
    if (context?.state !== "running" || document.hidden) return;
    const now = Math.ceil(context.currentTime * rate);
    const start = Math.max(this.#end, now);
    const count = now + Math.round(LEAD * rate) - start;
    if (count <= 0) return;

    const samples = fill(count);
    const buffer = context.createBuffer(2, count, rate);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let frame = 0; frame < count; frame++) channel[frame] = samples[2 * frame + side];
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(start / rate);
    this.#end = start + count;
  }
}
