// For both workers. R's cannot be a module, so this exports by setting globals.

// Neither runtime reports progress, so count the bytes of whatever it fetches.
self.countingFetch = (sizeURL, report, fail) => {
  const plainFetch = fetch.bind(self);
  const size = plainFetch(sizeURL).then((response) => response.json());
  size.catch(fail);
  let [loaded, reported] = [0, -1];
  return async (...request) => {
    const [response, total] = await Promise.all([plainFetch(...request).catch(Response.error), size]);
    // The runtime would only log a failure. Once the page hears of it, it ends this worker.
    if (!response.ok) return new Promise(() => fail());
    const counter = new TransformStream({
      transform(chunk, stream) {
        loaded += chunk.length;
        const percent = Math.floor((100 * loaded) / total);
        if (percent > reported) report({ loaded, total });
        reported = percent;
        stream.enqueue(chunk);
      },
    });
    response.body.pipeTo(counter.writable).catch(fail);
    return new Response(counter.readable, response);
  };
};

// An endless print must not flood the page: past the limit, text goes no further than the worker.
self.limitedOutput = (send, cut) => {
  let room = 20000;
  return (text) => {
    if (room < 0) return;
    send(text.slice(0, room));
    room -= text.length;
    if (room < 0) cut();
  };
};
