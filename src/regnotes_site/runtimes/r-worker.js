// Starts webR's own worker, with a count of its downloads and a limit on its output.
importScripts("../run/limits.js");

{ // R's own script declares globals by the hundred
  const post = postMessage.bind(self);
  const tell = (type) => (data) => post({ type, data });
  const plainFetch = fetch;
  const counted = countingFetch("size.json", tell("downloaded"), () => post({ type: "failed" }));

  async function unpacked(url) {
    const { body } = await counted(`${url}.gzip`);
    const headers = { "Content-Type": "application/wasm" };
    return new Response(body.pipeThrough(new DecompressionStream("gzip")), { headers });
  }

  // R asks for LAPACK as it starts, by a request that cannot wait for a promise: fetch it first.
  const lapack = unpacked("libRlapack.so").then((response) => response.blob()).then((blob) => {
    const { open } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.open = function (method, url, ...rest) {
      open.call(this, method, url.endsWith("/libRlapack.so") ? URL.createObjectURL(blob) : url, ...rest);
    };
  });
  self.fetch = (url, ...options) => (/\.(wasm|so)$/.test(url) ? lapack.then(() => unpacked(url)) : plainFetch(url, ...options));

  // Plots that nobody is to see, and a remark on the channel that comes at every start.
  const unwanted = ({ type, data }) => type === "canvas" || data?.type === "console.warn";
  let print;
  self.postMessage = (message, transfer) => {
    if (message.type === "stdout" || message.type === "stderr") {
      print ??= limitedOutput(tell("printed"), tell("cut"));
      print(`${message.data}\n`);
    } else if (!unwanted(message)) {
      if (message.type === "response") print = undefined; // a run has ended
      post(message, transfer);
    }
  };
  addEventListener("unhandledrejection", () => post({ type: "crashed" }));
}

importScripts("worker.js");
