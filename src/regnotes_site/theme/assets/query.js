// Reads a query as a list of ideas. An idea has the `text` that was typed, the `patterns` that find it,
// `loose` ones that find its neighbours, the `slugs` of the chapters that terms.tsv says teach it, and a
// `role`: a term, a word, a hint, code, or a part of a chapter, which also has a `kind`.
import { ALIKE, ENDING, FILLER, HANGUL, HINTS, PARTS, RELATED, bareForms, koreanStem, pattern, slips, stem, tokens } from "./words.js";

const LONGEST = { query: 100, compound: 20, name: 7, gap: 2 }; // the first two in characters, the others in words
const MOST_CORRECTED = 3;
const CODE = /([a-z][\w.]*\w)\(\)?(?![\w^])|([a-z]\w*\w(?:\.[a-z]|_)[\w.]*\w)|([a-z]{2}[\w.]*)\([a-z]\w.*/i;
const CHAPTER = /\bch(?:apter|\.)? ?(\d+)\b|제?(\d+) ?장의?(?![가-힣])/;

const key = (text) => tokens(text.normalize("NFKC")).map(stem).join("");
const letters = (text) => text.normalize("NFD"); // so that 제고 is the start of 제곱
const core = (name) => name.replace(/^method of | method$/, ""); // as prose says it
const isAbbreviation = (name) => /^[A-Z]{2,}$/.test(name);

function idea(text, role, meanings = [], reach = "") {
  // The book keeps to the standard Korean name, and a short variant has other meanings too.
  const synonyms = meanings.flatMap(({ names, role }) => names.filter((name, i) => role !== "term" || i < 2 || !/^[가-힣]{1,3}$/.test(name)));
  const typed = synonyms.includes(text.toUpperCase()) && FILLER.test(text) ? [] : [text];
  const cores = meanings.map(({ names: [english] }) => core(english));
  const anyCase = [...new Set([...typed, ...cores, ...synonyms.filter((name) => !isAbbreviation(name))])];
  const sources = anyCase.sort((a, b) => b.length - a.length).map((name) => pattern(name, name === text ? reach : ""));
  const abbreviations = synonyms.filter(isAbbreviation).join("|");
  const patterns = [new RegExp(sources.join("|"), "gi")];
  if (abbreviations) patterns.push(new RegExp(`\\b(?:${abbreviations})\\b`, "g")); // OR is not "or"
  const related = RELATED.filter((group) => meanings.some(({ names: [english] }) => group.includes(english))).flat();
  related.push(...cores.flatMap((name) => name.match(/^(.{7,}) (?:distribution|test|theorem|transformation)$/)?.[1] ?? []));
  const loose = related.length ? [new RegExp(related.map((name) => pattern(name)).join("|"), "gi")] : [];
  return { text, role, patterns, loose, kind: meanings[0]?.kind, slugs: meanings.flatMap(({ slug }) => slug || []) };
}

const codeIdea = (text) => ({ text, role: "code", slugs: [], loose: [], patterns: [new RegExp(`\\b${text.replaceAll(".", "\\.")}\\b`, "gi")] });

// Two words may name a topic that the book lacks, though it has each: factor analysis. This finds them close together.
function compoundOf(ideas, text) {
  const roles = ideas.map(({ role }) => role).sort().join();
  const repeated = ideas.length === 2 && key(ideas[0].text) === key(ideas[1].text); // difference in differences
  if (!repeated && (!["term,word", "word,word"].includes(roles) || tokens(text).some((word) => FILLER.test(word)))) return undefined;
  const [one, other] = ideas.map(({ patterns }) => `(?:${patterns.map(({ source }) => source).join("|")})`);
  const gap = `[^\\s.,]*(?: [^\\s.,]+){0,${LONGEST.gap}} ?`;
  return { repeated, loose: [], patterns: [new RegExp(`${one}${gap}${other}|${other}${gap}${one}`, "gi")] };
}

// `found` says whether an idea is anywhere in the book. `vocabulary` lists the words of its headings and text.
export function queryReader(terms, found, vocabulary) {
  const meanings = [
    ...terms.map(({ names, slug }) => ({ names: [...names, ...(ALIKE.find(([first]) => first === names[0]) ?? [])], slug, role: "term" })),
    ...Object.entries(PARTS).map(([kind, names]) => ({ names, kind, role: "part" })),
    ...ALIKE.map((names) => ({ names, role: "word" })),
    ...HINTS.map((names) => ({ names, role: "hint" })),
  ];
  const names = meanings.flatMap((meaning) => meaning.names.map((name) => ({ key: key(name), spelling: name.toLowerCase(), meaning })));
  const termNames = names.filter(({ meaning }) => meaning.role === "term");
  const meaningsOf = (entries) => [...new Set(entries.map(({ meaning }) => meaning))];

  function asName(text) {
    for (const form of bareForms(text)) {
      const sought = key(form);
      const alike = names.filter((name) => name.key === sought && (sought.length > 1 || name.spelling === form));
      const exact = alike.filter(({ spelling }) => spelling === form); // estimate, not estimator
      const meant = meaningsOf(exact.length ? exact : alike);
      if (meant.length) return idea(form, meant[0].role, meant.filter(({ role }) => role === meant[0].role));
    }
  }

  // "test for normality" is the normality test, and "predictors are correlated" says correlated predictors.
  function asReversed(run) {
    const [, head, rest] = run.join(" ").match(/^(\w+) (?:for|of|is|are) (?:the |very |highly )?(.+)$/) ?? [];
    const name = head && asName(`${rest} ${head}`);
    return name?.role === "term" && name;
  }

  // 최소제곱 stands for 최소제곱법, and "negative binomial" for its regression.
  function asMostOfTerm(text) {
    const form = bareForms(text).at(-1);
    const start = key(form);
    const begun = termNames.filter(({ key }) => key[0] === start[0] && start.length >= 0.6 * key.length && letters(key).startsWith(letters(start)));
    return (HANGUL.test(form) ? start.length > 2 : form.includes(" ") && start.length > 4) && begun.length > 0 && idea(form, "term", meaningsOf(begun));
  }

  // "least sq" is on its way to a term, and "standard dev" to a phrase.
  function asUnfinishedRun(text) {
    const last = text.split(" ").at(-1);
    if (!/^[a-z]{2,}$/.test(last) || asName(last) || (last.length > 4 && found(idea(last, "word")))) return undefined;
    const begun = termNames.filter(({ spelling }) => core(spelling).startsWith(text));
    const whole = idea(text, begun.length ? "term" : "word", meaningsOf(begun), "start");
    return !found(idea(text, "word")) && found(whole) && whole;
  }

  function asWritten(text) {
    const whole = idea(koreanStem(bareForms(text).at(-1)), "word", [], "relatives");
    return found(whole) && whole;
  }

  // A word that is still being typed. On the way to 최소제곱, the ㄱ of 곱 first lands under 제.
  function asUnfinished(word) {
    const open = word.slice(0, -1) + letters(word.at(-1)).slice(0, 2).normalize("NFC");
    const starts = [letters(key(word)), ...(open.length > 2 ? [letters(key(open))] : [])];
    const begun = meaningsOf(termNames.filter(({ key }) => starts.some((start) => letters(key).startsWith(start))));
    const whole = idea(word, begun.length ? "term" : "word", begun, "start");
    return word.length > 1 && found(whole) && whole;
  }

  // A term is likelier to be meant than another word, and a short word is too near too many others.
  function asMisspelt(word, termsOnly) {
    const typed = bareForms(word).at(-1);
    const korean = HANGUL.test(typed);
    if (typed.length < (korean ? 2 : 4)) return undefined;
    const ofTerms = termNames.flatMap(({ spelling }) => [spelling.replaceAll(" ", ""), ...tokens(spelling)]);
    const candidates = termsOnly || typed.length < (korean ? 4 : 6) ? ofTerms : [...ofTerms, ...vocabulary()];
    for (const most of typed.length < (korean ? 6 : 9) ? [1] : [1, 2]) {
      const meant = candidates.find((known) => known.normalize("NFD")[0] === typed.normalize("NFD")[0] && slips(typed, known, most) <= most);
      if (meant) return { typed, meant };
    }
  }

  // A Korean compound is cut into the longest parts that the book knows, terms before other words.
  function asParts(word, deadEnds = new Set()) {
    if (word.length > LONGEST.compound || deadEnds.has(word)) return undefined;
    for (const read of [asName, (head) => asMostOfTerm(head) || asWritten(head)]) {
      for (let end = word.length; end > 1; end--) {
        const [part, rest] = [read(word.slice(0, end)), word.slice(end)];
        if (!part) continue;
        if (!rest || ENDING.test(rest) || FILLER.test(rest) || /^[성값식적화별치]$/.test(bareForms(rest, 1).at(-1))) return [part];
        const others = asParts(rest, deadEnds);
        if (others) return [part, ...others];
      }
    }
    deadEnds.add(word);
  }

  // The ideas in one word that is no name, or nothing if the book does not know it.
  function asWord(word, last) {
    const bare = bareForms(word, 1).at(-1);
    const whole = asMostOfTerm(word) || (!(HANGUL.test(word) && bare.length > 3) && asWritten(word));
    if (whole) return [word.length < 2 ? { ...whole, role: "hint" } : whole];
    const parts = HANGUL.test(word) && asParts(word);
    if (parts) return parts;
    const other = (last && asUnfinished(word)) || (bare.length < 2 && idea(bare, "hint"));
    return other && [other];
  }

  // The longest run of words from `start` that is one idea: a name, or something like n-2 that is typed without a space.
  function longestRun(words, start, text) {
    for (let end = Math.min(words.length, start + LONGEST.name); end > start + 1; end--) {
      const run = words.slice(start, end);
      const joined = run.join(" ");
      const tight = !HANGUL.test(joined) && new RegExp(run.join("(?:[^\\s,]?| [<>=−-] )")).test(text) && idea(joined, "word");
      const begun = () => !FILLER.test(run.at(-1)) && (asMostOfTerm(joined) || (end === words.length && asUnfinishedRun(joined)));
      const whole = asName(joined) || asReversed(run) || begun() || (tight && found(tight) && tight);
      if (whole) return { whole, end };
    }
  }

  function readWords(text, words = tokens(text), corrected = []) {
    const ideas = [];
    for (let start = 0; start < words.length; start++) {
      const word = words[start];
      const run = longestRun(words, start, text);
      if (run) {
        ideas.push(run.whole);
        start = run.end - 1;
      } else if (words.length === 1 || !(FILLER.test(word) || (start > 0 && ENDING.test(word)))) {
        const name = asName(word);
        const known = name ? [name] : asWord(word, start === words.length - 1);
        // What only a cut or a stem finds may still be a misspelt term.
        const doubtful = !name && known && (known.length > 1 || (word.length > 6 && !HANGUL.test(word) && !vocabulary().includes(word)));
        const slip = (!known || doubtful) && corrected.length < MOST_CORRECTED && asMisspelt(word, doubtful);
        if (slip && stem(slip.meant) !== stem(slip.typed)) {
          const mended = words.flatMap((each) => (each === word ? tokens(slip.meant) : each));
          return readWords(text, mended, [...corrected, slip.meant]); // anew: it may complete a term
        }
        ideas.push(...(known || [idea(bareForms(word).at(-1), "word")]));
      }
    }
    return { ideas, corrected };
  }

  // Code such as predict() or read_csv is sought as it is written. pd.read_csv may fall back on read_csv.
  function readText(text) {
    const name = !text.endsWith("()") && asName(text);
    if (name) return { ideas: [name], corrected: [] };
    const [call, ...forms] = text.match(CODE) ?? [];
    const written = forms.find(Boolean);
    const code = call && [written, written.split(".").at(-1)].map(codeIdea).find(found);
    if (!code) return readWords(text);
    const { ideas, corrected } = readWords(text.replace(call, " "));
    return { ideas: [code, ...ideas], corrected };
  }

  // `phrase` is all the words in a row, `corrected` lists what misspelt ones were read as, and `chapter` is a number or 0.
  // `compound` is there if the query may be the name of one thing.
  return (query) => {
    const typed = query.slice(0, LONGEST.query).replace(/[ㄱ-ㅣ]/g, "").normalize("NFKC").toLowerCase();
    const text = typed.replace(CHAPTER, " ").trim();
    const { ideas, corrected } = readText(text);
    const distinct = [...new Map(ideas.map((each) => [each.patterns[0].source, each])).values()];
    const onlyHints = distinct.every(({ role }) => role === "hint");
    // "ANOVA summary" asks for a chapter's summary, but "summary table" does not.
    const isWord = (each) => onlyHints || (each.kind === "summary" && each !== distinct.at(-1) && !text.includes("summary of"));
    const words = tokens(text).join(" ");
    return {
      ideas: distinct.map((each) => (isWord(each) ? { ...each, role: "word" } : each)),
      phrase: words && idea(bareForms(words).at(-1), "phrase"),
      compound: compoundOf(ideas, text),
      corrected,
      chapter: Number(typed.match(CHAPTER)?.slice(1).find(Boolean) ?? 0),
    };
  };
}
