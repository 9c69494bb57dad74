// Python in the browser: Pyodide and NumPy, both served by this site.
import "./limits.js";

const indexURL = new URL("../pyodide/", import.meta.url).href;
const MODULES = ["cell.py", "int64.py"]; // from theme/python
const tell = (event) => (value) => postMessage([event, value]);
const fail = () => postMessage(["failed"]);

let print;

async function start() {
  const plainFetch = fetch;
  self.fetch = countingFetch(`${indexURL}size.json`, tell("downloaded"), fail);
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const [pyodide, numpy, ...modules] = await Promise.all([
    loadPyodide({ indexURL }),
    ...["numpy.whl", ...MODULES].map(async (name) => (await fetch(indexURL + name)).arrayBuffer()),
  ]);
  self.fetch = plainFetch;
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(numpy, "wheel", { extractDir });
  pyodide.FS.mkdir(`${extractDir}/reader`);
  MODULES.forEach((name, i) => pyodide.FS.writeFile(`${extractDir}/reader/${name}`, new Uint8Array(modules[i])));
  const decoder = new TextDecoder();
  const write = (bytes) => {
    print(decoder.decode(bytes, { stream: true }));
    return bytes.length;
  };
  pyodide.setStdout({ write, isatty: false });
  pyodide.setStderr({ write, isatty: false });
  pyodide.setStdin({ stdin: () => null });
  pyodide.runPython("import sys; sys.stdout.reconfigure(line_buffering=True)");
  return pyodide.runPython("from reader import cell, int64; int64.install(); cell.run");
}

let python;

onmessage = async ({ data: { code, inputs } }) => {
  const runCell = await (python ??= start().catch(fail));
  if (!runCell) return;
  print = limitedOutput(tell("printed"), tell("cut"));
  postMessage(["started"]);
  try {
    postMessage(["finished", runCell(code, inputs)]);
  } catch {
    postMessage(["crashed"]);
  }
};
