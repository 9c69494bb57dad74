// What the two languages share: one run at a time, in a worker that can be thrown away.
//
// `start(tell)` makes the worker and gives { run(job), end() }. It reports by tell(event, value):
// "downloaded" { loaded, total }, "started", "printed" text, "cut", and "failed".
export function createSession(start) {
  let runtime;
  let current; // { listener, resolve }

  function settle(outcome) {
    current?.resolve(outcome);
    current = undefined;
  }

  function end(state = "stopped") {
    runtime?.end();
    runtime = undefined;
    settle({ state });
  }

  // Resolves to { state: "finished", error, earlierErrors, plots }, or to a state alone:
  // "stopped", "failed" (a download) or "crashed". `job` may be a promise.
  function run(job, listener = () => {}) {
    if (current) end();
    const mine = (runtime ??= start((event, value) => {
      if (runtime !== mine) return;
      if (event === "failed" || event === "crashed") end(event);
      else current?.listener(event, value);
    }));
    const unlessEnded = (act) => (value) => runtime === mine && act(value);
    Promise.resolve(job).then(
      unlessEnded((ready) => mine.run(ready).then(
        unlessEnded((outcome) => settle({ state: "finished", ...outcome })),
        unlessEnded(() => end("crashed")),
      )),
      unlessEnded(() => end("failed")),
    );
    return new Promise((resolve) => (current = { listener, resolve }));
  }

  return { run, end: () => end(), get started() { return Boolean(runtime); }, get busy() { return Boolean(current); } };
}
