// Ranks the book's sections for a query: the one that teaches a topic before those that use it.
import { queryReader } from "./query.js";
import { FILLER, flattened, tokens } from "./words.js";

// What an idea earns in a section. Any number of mentions in the text earn less than 1.
const POINTS = { name: 4, title: 2.5, definition: 1.9, heading: 1.5, id: 1.3, aside: 0.5, page: 0.3, absent: 0.02 };
const LEAST_FIT = { title: 0.75, other: 0.25 }; // of a label that says much else
const WORTH = { loose: 0.5, unquoted: 0.3 }; // of such a mention
const MENTIONS = { half: 2, perWord: 0.008 }; // how many earn half a point, and how many more in a long section
const GAIN = { together: 0.9, homeAlone: 0.8, home: 0.4, named: 0.5, page: 0.5, hint: 0.9, phrase: 0.3 };
const ROLE = { term: 1, code: 1, word: 0.8, part: 0.6, hint: 0.3 };
const PRIOR = { word: 40, other: 10 }; // sections added to an idea's count: an everyday word may be rare here by chance
const STANDING = { example: 0.85, summary: 0.6, exercises: 0.35, reading: 0.35, otherPage: 0.6, otherPart: 0.25 };
const LATER = { chapter: 0.993, section: 0.985, entry: 0.998 }; // between equals, the first to teach it wins
const MEAN_POWER = 0.45;
const LEAST_SHARE = 0.35; // of the query, that a result must have
const SHOWN = { most: 20, few: 5, ofPage: 4, weakest: 0.1 };
const EXCERPT = { before: 30, length: 120 };

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const hits = (patterns, text) => patterns.flatMap((pattern) => [...text.matchAll(pattern)]).sort((a, b) => a.index - b.index);
const substance = (text) => sum(tokens(text.toLowerCase()).map((word) => word.length * (FILLER.test(word) ? 0.5 : 1)));

// Every heading, definition and paragraph is a line of one long text, which a pattern scans at once.
function layOut(pages, texts) {
  const places = [];
  const lines = [];
  let start = 0;
  for (const page of pages) {
    const opening = places.length;
    for (const [position, section] of page.sections.entries()) {
      const { id, kind, headings = [], defines = [], asides = [] } = section;
      const [text, unquoted] = texts[places.length] ?? ["", ""];
      const place = { page, section, position, text, words: text.split(" ").length };
      places.push(place);
      place.opening = places[opening];
      const heading = kind === "name" ? "name" : id ? "heading" : "title";
      const fields = { [heading]: headings, id: kind === "name" ? [] : [id], definition: defines, aside: asides, text: text.split("\n"), unquoted: [unquoted] };
      for (const [field, own] of Object.entries(fields)) {
        for (const line of own.filter(Boolean)) {
          lines.push({ place, field, text: line, start });
          start += line.length + 1;
        }
      }
    }
  }
  return { places, lines, book: flattened(lines.map(({ text }) => text).join("\n")) };
}

// For each section that has the idea, its lines that do, and what matched in each.
function locate(idea, { lines, book }) {
  const places = new Map();
  for (const [patterns, loose] of [[idea.patterns, false], [idea.loose, true]]) {
    let at = 0;
    for (const { 0: hit, index } of hits(patterns, book)) {
      while (lines[at + 1]?.start <= index) at++;
      const line = lines[at];
      const own = places.get(line.place) ?? places.set(line.place, new Map()).get(line.place);
      const match = own.get(line) ?? own.set(line, { hit, loose, count: 0 }).get(line);
      if (match.loose === loose) match.count++;
    }
  }
  return places;
}

const linesOf = (idea, place) => [...(idea.places.get(place)?.keys() ?? [])];
const inTitle = (idea, { opening }) => linesOf(idea, opening).some(({ field }) => field === "title");
const neededOf = (ideas) => ideas.filter(({ role }) => role !== "hint");
const weightOf = (ideas) => sum(ideas.map(({ weight }) => weight));
const shareOf = (ideas) => sum(ideas.map(({ share }) => share));

// From 0 to 1, how far each page is about the idea. A section need not repeat the subject of its page.
function subjects(idea) {
  const pages = new Map();
  for (const place of idea.role === "part" ? [] : idea.places.keys()) {
    const { page } = place;
    const named = inTitle(idea, place) || idea.slugs.includes(page.slug);
    pages.set(page, (pages.get(page) ?? (named ? 0.5 : 0)) + 0.5 / (page.sections.length + 2));
  }
  return pages;
}

// Full marks for a label that is the query; fewer, the more else either of them says.
function fit(line, ideas) {
  const within = ideas.filter(({ places }) => places.get(line.place)?.has(line));
  const matched = sum(within.map(({ places }) => substance(places.get(line.place).get(line).hit)));
  const ofLabel = Math.min(1, matched / (line.substance ??= substance(flattened(line.text)) || 1));
  const ofQuery = weightOf(within) / weightOf(ideas);
  const least = line.field === "title" ? LEAST_FIT.other + (LEAST_FIT.title - LEAST_FIT.other) * ofQuery ** 2 : LEAST_FIT.other;
  return (least + (1 - least) * ofLabel ** 2) * ofQuery ** (line.field === "definition" ? 0.4 : 0.2);
}

function labelPoints(idea, line, ideas) {
  const { field, text } = line;
  if (field === "name") {
    const named = text.toLowerCase().split(".").at(-1) === idea.text.split(".").at(-1);
    return (named && idea.role === "code" ? POINTS.name : POINTS.heading) * fit(line, ideas);
  }
  return idea.role === "code" ? 0 : POINTS[field] * fit(line, ideas); // "Summary" is not summary()
}

// Mentions count as in BM25. To them is added the best label of each field.
function points(idea, place, ideas) {
  if (idea.role === "part" && idea.kind === place.section.kind) return POINTS.title;
  const best = {};
  let mentions = 0;
  for (const [line, { loose, count }] of idea.places.get(place) ?? []) {
    const worth = loose ? WORTH.loose ** (idea.share === 1 ? 2 : 1) : 1;
    if (line.field === "text") mentions += worth * count;
    else if (line.field === "unquoted") mentions += idea.role === "code" ? 1 : WORTH.unquoted * worth;
    else best[line.field] = Math.max(best[line.field] ?? 0, worth * labelPoints(idea, line, ideas));
  }
  const [first = 0, ...others] = Object.values(best).sort((a, b) => b - a);
  return first + sum(others) / 2 + mentions / (mentions + MENTIONS.half + MENTIONS.perWord * place.words);
}

// The section's paragraph that has the most of the query. What its headings say holds in all of them.
function bestPassage(place, ideas) {
  const throughout = ideas.filter((idea) => inTitle(idea, place) || linesOf(idea, place).some(({ field }) => ["heading", "id", "name"].includes(field)));
  const passages = [...new Set(ideas.flatMap((idea) => linesOf(idea, place)))]
    .map((line) => ({ line, own: ideas.filter((idea) => idea.places.get(place)?.has(line)) }))
    .map(({ line, own }) => ({ line, own, has: [...new Set([...own, ...throughout])] }))
    .filter(({ line, own }) => line.field !== "unquoted" || own.length === 1 || ideas.some(({ role }) => role === "code"))
    .sort((a, b) => shareOf(b.has) - shareOf(a.has) || shareOf(b.own) - shareOf(a.own) || a.line.start - b.line.start);
  return { throughout, has: passages[0]?.has ?? throughout, text: passages.find(({ line }) => line.field === "text")?.line.text };
}

// Exercises, summaries and reference pages come after the teaching, unless the query asks for them.
function standing(place, ideas) {
  const { page, section, position } = place;
  const code = ideas.some(({ role }) => role === "code");
  const words = ideas.filter(({ role }) => role === "word" || role === "hint");
  const asked = ideas.find(({ role }) => role === "part")?.kind;
  const ofKind = asked && asked === section.kind ? 1 : (STANDING[section.kind] ?? 1) * (asked ? STANDING.otherPart : 1);
  if (!page.chapter) return ofKind * (code || words.some((idea) => inTitle(idea, place)) ? 1 : STANDING.otherPage) * (code ? LATER.entry ** position : 1);
  return ofKind * LATER.chapter ** page.chapter * LATER.section ** position * (code ? STANDING.otherPage : 1);
}

// A mean of the ideas' points in which a weak one counts for much: all of the query beats the best of one word.
function judge(place, ideas, verbatim) {
  const needed = neededOf(ideas);
  const context = (idea) => (needed.length > 1 ? POINTS.page * (idea.pages.get(place.page) ?? 0) : 0);
  const mean = sum(needed.map((idea) => idea.share * (POINTS.absent + points(idea, place, ideas) + context(idea)) ** MEAN_POWER)) ** (1 / MEAN_POWER);
  const present = needed.filter((idea) => idea.places.has(place) || inTitle(idea, place));
  const passage = bestPassage(place, needed);
  const gains = [
    GAIN.page * sum(needed.map((idea) => idea.share * (idea.pages.get(place.page) ?? 0))),
    needed.length > 1 ? GAIN.named * shareOf(passage.throughout) ** 3 : 0,
    GAIN.together * shareOf(passage.has) ** 2,
    verbatim.has(place) ? GAIN.phrase / (ideas.length > 1 ? 1 : 3) : 0,
    shareOf(present.filter(({ slugs }) => slugs.includes(place.page.slug))) * (ideas.length > 1 ? GAIN.home : GAIN.homeAlone),
    GAIN.hint * sum(ideas.filter(({ role }) => role === "hint").map((idea) => points(idea, place, ideas))),
  ];
  const score = gains.reduce((product, gain) => product * (1 + gain), mean) * standing(place, ideas);
  return { ...place, score, passage, present };
}

// The text in parts, of which every second one is a hit.
function split(ideas, text) {
  const parts = [];
  let done = 0;
  for (const { 0: hit, index } of hits(ideas.flatMap(({ patterns }) => patterns), flattened(text))) {
    if (index < done) continue;
    parts.push(text.slice(done, index), text.slice(index, index + hit.length));
    done = index + hit.length;
  }
  return [...parts, text.slice(done)];
}

function excerpt(ideas, text) {
  const [lead, hit] = split(ideas, text);
  const start = hit && lead.length > 2 * EXCERPT.before ? text.lastIndexOf(" ", lead.length - EXCERPT.before) + 1 : 0;
  const end = text.indexOf(" ", start + EXCERPT.length);
  return (start ? "… " : "") + (end < 0 ? text.slice(start) : `${text.slice(start, end)} …`);
}

function rank(layout, ideas, phrase) {
  const needed = neededOf(ideas);
  for (const idea of ideas) {
    idea.places = locate(idea, layout);
    idea.pages = subjects(idea);
    idea.weight = ROLE[idea.role] * Math.log(1 + layout.places.length / (PRIOR[idea.role === "word" ? "word" : "other"] + idea.places.size));
  }
  for (const idea of ideas) idea.share = idea.weight / weightOf(needed);
  const verbatim = phrase ? locate(phrase, layout) : new Map();
  const ranked = [...new Set(needed.flatMap((idea) => [...idea.places.keys()]))]
    .map((place) => judge(place, ideas, verbatim))
    .filter(({ present }) => shareOf(present) > LEAST_SHARE)
    .sort((a, b) => b.score - a.score);
  // A term on its own leads first to the chapter that terms.tsv names.
  const home = ideas.length === 1 ? ranked.findIndex(({ page }) => ideas[0].slugs.includes(page.slug)) : 0;
  if (home > 0) ranked.unshift(...ranked.splice(home, 1));
  return ranked;
}

// Two words in one paragraph may be chance, unless they are close together or a result is headed by the weightier.
function hasCompound(results, compound, layout) {
  if (!compound.repeated && results.some(({ passage }) => shareOf(passage.throughout) > 0.5)) return true;
  return [...locate(compound, layout).keys()].some(({ section }) => results.some((result) => result.section === section));
}

// Returns a function from a query to its `results`, best first. They are `partial` if the best of them have
// no passage with all of the query, or only one where its two words meet by chance.
// `corrected` lists what misspelt words were read as.
// `texts` has each section's text and unquoted words; without it, only headings and definitions are searched.
export function searcher({ terms, pages }, texts = []) {
  const layout = layOut(pages, texts);
  const { book } = layout;
  let vocabulary;
  const found = ({ patterns }) => patterns.some((pattern) => book.search(pattern) >= 0);
  const read = queryReader(terms, found, () => (vocabulary ??= [...new Set(book.toLowerCase().match(/[a-z]{5,}|[가-힣]{4,}/g))]));

  return (query) => {
    const { ideas, phrase, compound, corrected, chapter } = read(query);
    const needed = neededOf(ideas);
    const everyPlace = () => layout.places.map((place) => ({ ...place, score: 1, present: [], passage: { has: [] } }));
    const ranked = (chapter && !ideas.length ? everyPlace() : rank(layout, ideas, phrase)).filter(({ page }) => !chapter || page.chapter === chapter);
    const whole = ranked.slice(0, 3).filter(({ passage }) => passage.has.length === needed.length);
    const partial = ranked.length > 0 && (!whole.length || (compound !== undefined && !hasCompound([ranked[0], ...whole], compound, layout)));
    const results = ranked
      .filter(({ score }, i) => i < SHOWN.few || score >= SHOWN.weakest * ranked[0].score)
      .filter(({ page }, i, all) => chapter || all.slice(0, i).filter((other) => other.page === page).length < SHOWN.ofPage)
      .slice(0, partial ? SHOWN.few : SHOWN.most)
      .map(({ page, section, text, score, passage, present }) => ({
        page,
        section,
        score,
        excerpt: excerpt(needed, passage.text ?? text.split("\n")[0]),
        missing: needed.filter((idea) => !present.includes(idea)).map((idea) => idea.text),
        mark: (words) => split(needed, words),
      }));
    return { results, partial, corrected };
  };
}
