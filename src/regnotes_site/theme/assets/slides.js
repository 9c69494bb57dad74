// Fits each slide to 16:9, then hands the deck to reveal.js.
// Not a module, so that a saved copy also opens from a disk, there with static figures.
const TEXT = { least: 24, most: 34, last: 10 }; // pixels; `last` is only for a slide that is too full
const SCALE = { least: 1.3, most: 2.5, last: 0.5 }; // pixels to a figure's point
const TALL = 650; // the height that a figure may take beside the heading
const charts = new URL("chart.js", document.currentScript.src);
const saved = document.body.classList.toggle("saved", location.protocol === "file:");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const between = (from, to, share) => from + (to - from) * share;

// The largest share of the way from 0 to 1 at which `works` holds. It is left set at that share.
function largest(works) {
  if (works(1)) return 1;
  let [low, high] = [0, 1];
  while (high - low > 0.04) {
    const middle = (low + high) / 2;
    if (works(middle)) low = middle;
    else high = middle;
  }
  works(low);
  return low;
}

function layouts(slide) {
  const exhibits = all(".exhibits > *", slide);
  const names = ["under"];
  if (exhibits.length > 1) names.push("under-column");
  if (slide.querySelector(".exhibits .highlight + *")) names.push("across");
  if (exhibits.length && slide.querySelector(".words")) names.unshift("beside");
  const [width, height] = ["--width", "--height"].map((name) => exhibits[0]?.style.getPropertyValue(name));
  if (exhibits.length === 1 && height / width > 0.8) {
    slide.style.setProperty("--figure-width", width);
    slide.style.setProperty("--controls", slide.querySelector(".controls-of-chart")?.style.getPropertyValue("--rows") ?? 0);
    names.push("tall");
  }
  return names;
}

const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;
const lineCount = (heading) => Math.round(heading.offsetHeight / parseFloat(getComputedStyle(heading).lineHeight));

function fitHeading(slide, sizes, lines) {
  const heading = slide.querySelector("h1, h2");
  return sizes.some((size) => {
    slide.style.setProperty("--heading", `${size}px`);
    return lineCount(heading) <= lines && !tooWide(heading);
  });
}

function fit(slide) {
  const body = slide.querySelector(".body");
  if (!body) return fitHeading(slide, [78, 66, 56, 48], 3);
  const boxes = [body, ...all(".lines, .box, .equation", body)];
  const twoWays = all(".equation:has(.formula + .formula)", body);
  const picture = body.querySelector(".picture");
  const figureAlone = picture && !body.querySelector(".words, table, pre");

  const arrange = (layout) => {
    slide.dataset.layout = layout;
    return (text, scale) => {
      slide.style.setProperty("--text", `${text}px`);
      slide.style.setProperty("--scale", scale);
      const headed = fitHeading(slide, [40, 37, 34], layout === "tall" ? 4 : 2);
      slide.classList.toggle("long-heading", !headed);
      twoWays.forEach((equation) => equation.classList.remove("broken"));
      twoWays.filter(tooWide).forEach((equation) => equation.classList.add("broken"));
      if (layout === "tall" && (picture.offsetHeight > TALL || body.offsetWidth < 480)) return false;
      return body.scrollHeight <= body.clientHeight + 1 && !boxes.some(tooWide);
    };
  };

  // Type and figure grow together, and then each takes the room that the other has left.
  const candidates = layouts(slide).map((layout) => {
    const fits = arrange(layout);
    const sizes = (from, to, share) => [between(TEXT[from], TEXT[to], share), between(SCALE[from], SCALE[to], share)];
    if (!fits(TEXT.least, SCALE.least)) {
      const share = largest((share) => fits(...sizes("last", "least", share)));
      return { layout, sizes: sizes("last", "least", share), score: share - 1 };
    }
    let [text, scale] = sizes("least", "most", largest((share) => fits(...sizes("least", "most", share))));
    if (picture) {
      text = Math.min(text, 28);
      scale = between(scale, SCALE.most, largest((share) => fits(text, between(scale, SCALE.most, share))));
      text = between(text, 31, largest((share) => fits(between(text, 31, share), scale)));
    }
    const score = (figureAlone ? 1 : Math.min(text, 32) / 32) * (picture ? scale : 1);
    // A table or a cell looks better over its lines than beside them, if that costs little.
    return { layout, sizes: [text, scale], score: score * (layout === "under" ? 1.04 : 1) };
  });
  const best = candidates.reduce((one, other) => (other.score > one.score ? other : one));
  arrange(best.layout)(...best.sizes);
}

function startCharts() {
  const { failed } = Reveal.getRevealElement().dataset;
  const here = Reveal.getCurrentSlide();
  for (const figure of [here, here.nextElementSibling].flatMap((slide) => (slide ? all("[data-chart]", slide) : []))) {
    figure.started ??= import(charts)
      .then(({ animate }) => animate(figure))
      .catch(() => {
        figure.started = undefined;
        figure.querySelector("button").textContent = failed;
      });
  }
}

async function start() {
  document.body.offsetHeight; // laying out asks for the fonts
  all(".equation:has(.formula + .formula)").forEach((equation) => equation.classList.add("broken"));
  document.body.offsetHeight;
  await Promise.all([document.fonts.ready, ...all(".lines img").map((image) => image.decode().catch(() => {}))]);
  all(".slide").forEach(fit);

  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    minScale: 0.1,
    maxScale: 10,
    center: false,
    hash: true,
    hashOneBasedIndex: true,
    transition: "none",
    controlsTutorial: false,
    scrollActivationWidth: null,
  });
  const language = document.querySelector(".language");
  const arrived = () => {
    language.hash = `/${Reveal.getIndices().h + 1}`;
    if (!saved) startCharts();
  };
  Reveal.on("slidechanged", arrived);
  arrived();
  all(".controls-of-chart button").forEach((button) => button.addEventListener("click", startCharts));
  document.querySelector(".print").addEventListener("click", () => print());
  document.querySelector(".tools .overview").addEventListener("click", () => Reveal.toggleOverview());
  document.querySelector(".enter-fullscreen").addEventListener("click", () => document.documentElement.requestFullscreen?.());

  // A control that kept the focus would take the keys of the lecturer's clicker.
  const release = () => document.activeElement.matches("input, select, button") && document.activeElement.blur();
  addEventListener("pointerup", ({ target }) => target.matches("input, button") && setTimeout(release));
  addEventListener("keydown", ({ key }) => key.startsWith("Page") && release(), true);
}

start();
