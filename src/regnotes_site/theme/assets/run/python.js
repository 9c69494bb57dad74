// Python with NumPy. A job is { code, inputs }, the latter JSON text of numbers and lists by name.
import { createSession } from "./session.js";

export const session = createSession((tell) => {
  const worker = new Worker(new URL("python-worker.js", import.meta.url), { type: "module" });
  let finish;
  worker.onerror = () => tell("failed");
  worker.onmessage = ({ data: [event, value] }) => (event === "finished" ? finish({ error: value }) : tell(event, value));
  return {
    end: () => worker.terminate(),
    run(job) {
      worker.postMessage(job);
      return new Promise((resolve) => (finish = resolve));
    },
  };
});
