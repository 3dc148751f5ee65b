// The queues of Node's event loop, on a clock that jumps ahead to each timer. eventloop.go runs them.
const timers = [];
const ticks = [];
const timersById = new Map();
let now = 0;
let lastId = 0;
let referencedCount = 0;
// An immediate takes a little time, so that a loop of them lets timers fire.
const immediateDelay = 2 ** -10;

function checkCallback(callback) {
  if (typeof callback === "function") return callback;
  throw Object.assign(host.newBuiltinError("TypeError", 'The "callback" argument must be of type function'), { code: "ERR_INVALID_ARG_TYPE" });
}

class Timeout {
  #callback; #delay; #repeats; #id = ++lastId;
  // #entry is the timer's element of the queue while it is pending. Other elements are stale.
  #entry; #isReferenced = true; #isCleared = false;
  constructor(callback, delay, args, repeats) {
    checkCallback(callback);
    [this.#callback, this.#delay, this.#repeats] = [() => callback.apply(this, args), delay, repeats];
    this.refresh();
  }
  #update(entry, isReferenced) {
    referencedCount += Boolean(entry && isReferenced) - Boolean(this.#entry && this.#isReferenced);
    [this.#entry, this.#isReferenced] = [entry, isReferenced];
    return this;
  }
  refresh() {
    if (this.#isCleared) return this;
    const entry = { timer: this, due: now + this.#delay, fire: () => this.#entry === entry && this.#fire() };
    let [low, high] = [0, timers.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (timers[middle].due <= entry.due) low = middle + 1;
      else high = middle;
    }
    if (low === timers.length) timers.push(entry);
    else timers.splice(low, 0, entry);
    return this.#update(entry, this.#isReferenced);
  }
  #fire() {
    host.setSkippedTime((now = this.#entry.due));
    this.#update(undefined, this.#isReferenced).#callback();
    if (this.#repeats) this.refresh();
  }
  ref() { return this.#update(this.#entry, true); }
  unref() { return this.#update(this.#entry, false); }
  hasRef() { return this.#isReferenced; }
  close() {
    this.#isCleared = true;
    return this.#update(undefined, this.#isReferenced);
  }
  // Node numbers a timer among all of its asynchronous resources.
  [Symbol.toPrimitive]() {
    if (!host.isCalledByPackage()) host.inexact("the number of a timer");
    timersById.set(this.#id, this);
    return this.#id;
  }
  toJSON() { host.inexact("a timer as a value"); }
}

const clear = (timer) => void (timer instanceof Timeout ? timer : timersById.get(+timer))?.close();
const toMilliseconds = (delay) => (delay >= 1 && delay < 2 ** 31 ? Math.trunc(delay) : 1);

// runNextCallback runs the next timer unless process.nextTick has callbacks, and then all of those.
function runNextCallback() {
  if (ticks.length === 0) timers.shift().fire();
  while (ticks.length > 0) ticks.shift()();
}

// listState returns the keys and primitives that root leads to, through getters and `toJSON` too.
function listState(root) {
  const state = [root];
  const visited = new Set();
  for (let i = 0; i < state.length; i++) {
    const value = state[i];
    if (Object(value) !== value) continue;
    state[i] = typeof value; // a getter may return a new object each time
    if (typeof value === "function" || visited.has(value) || host.load("support").isStub(value)) continue;
    visited.add(value);
    for (const key of Reflect.ownKeys(value)) {
      const descriptor = Reflect.getOwnPropertyDescriptor(value, key);
      state.push(key, descriptor.enumerable ? value[key] : descriptor.value);
    }
    if (value instanceof Map || value instanceof Set) value.forEach((item, key) => state.push(key, item));
    if (typeof value.toJSON === "function" && !(value instanceof Timeout)) state.push(value.toJSON());
  }
  return state;
}

// takeSnapshot returns a function that reports whether the exports still lead to the same values.
function takeSnapshot(exports) {
  const before = listState(exports);
  return () => {
    const after = listState(exports);
    return after.length === before.length && after.every((value, i) => Object.is(value, before[i]));
  };
}

return {
  setTimeout: (callback, delay, ...args) => new Timeout(callback, toMilliseconds(delay), args, false),
  setInterval: (callback, delay, ...args) => new Timeout(callback, toMilliseconds(delay), args, true),
  setImmediate: (callback, ...args) => new Timeout(callback, immediateDelay, args, false),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
  nextTick: (callback, ...args) => void (checkCallback(callback) && ticks.push(() => callback(...args))),
  ticks,
  get referencedCount() { return referencedCount; },
  runNextCallback,
  discardCallbacks: () => void timers.splice((ticks.length = 0)).forEach(({ timer }) => timer.close()),
  takeSnapshot,
};
