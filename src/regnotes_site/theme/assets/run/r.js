// Base R, by webR. A job is { code, earlier, files, plot }, and all but `code` may be left out:
//   earlier  code to run first, unseen, as a list of cells. Nothing else survives from run to run.
//   files    what the working folder holds, as { name: text or Uint8Array }
//   plot     { width, height, pointsize } of each plot, in points
//   fetch    the path of a file that the code writes, whose bytes come back as `fetched`
// It gives { error, causes, earlierErrors, plots }: the last has an ImageBitmap for each plot.
import { createSession } from "./session.js";

const baseUrl = new URL("../webr/", import.meta.url).href;
const PLOT = { width: 380, height: 350, pointsize: 11 };
const EVENTS = ["downloaded", "failed", "crashed"]; // from runtimes/r-worker.js
const STREAMED = { captureStreams: false, captureConditions: false, withHandlers: false };

export const licence = `${baseUrl}LICENSE.txt`;

export const session = createSession((tell) => {
  let webR;
  let ended = false;
  let showing = false; // R's greeting and the earlier cells are not for the reader

  async function listen() {
    for await (const { type, data } of webR.stream()) {
      if ((showing ? [...EVENTS, "printed", "cut"] : EVENTS).includes(type)) tell(type, data);
    }
    tell("crashed"); // unless it was ended on purpose, when nobody listens any more
  }

  async function start() {
    const [{ WebR, ChannelType }, source] = await Promise.all([import(`${baseUrl}webr.js`), fetch(`${baseUrl}cell.R`).then((response) => response.text())]);
    if (ended) return;
    // This channel needs no special headers from the host. It cannot be interrupted, only ended.
    webR = new WebR({ baseUrl, repoUrl: baseUrl, channelType: ChannelType.PostMessage, interactive: false, RArgs: ["--quiet"], REnv: { LANGUAGE: "en" } });
    listen();
    await webR.init();
    return webR.evalR(source);
  }

  const ready = start().catch(() => tell("failed"));

  async function run({ code, earlier = [], files = {}, plot, fetch: path }) {
    const cell = await ready;
    const shelter = await new webR.Shelter();
    const call = async (expression, argument, captureGraphics) => {
      const env = await new shelter.REnvironment({ cell, argument: await new shelter.RCharacter(argument) });
      const { result, images } = await shelter.captureR(expression, { ...STREAMED, env, captureGraphics });
      const texts = await result.toArray(); // by now, all that R printed has been passed on
      return { texts, images };
    };
    tell("started");
    const changed = await writeFiles(files);
    const before = await call(`cell$prepare(argument, ${changed ? "TRUE" : "FALSE"})`, earlier, false);
    showing = true;
    const { texts: [error, ...causes], images } = await call("cell$run(argument)", [code], { ...PLOT, ...plot });
    showing = false;
    await shelter.purge();
    const fetched = path && !error ? await webR.FS.readFile(path) : undefined;
    return { error, causes, earlierErrors: before.texts, plots: images, fetched };
  }

  // Whether any file is new or has changed.
  const written = new Map();
  async function writeFiles(files) {
    let changed = false;
    for (const [name, content] of Object.entries(files)) {
      if (written.get(name) === content) continue;
      changed = true;
      written.set(name, content);
      await webR.FS.writeFile(`/home/web_user/${name}`, typeof content === "string" ? new TextEncoder().encode(content) : content);
    }
    return changed;
  }

  return {
    run,
    end() {
      ended = true;
      webR?.close();
    },
  };
});
