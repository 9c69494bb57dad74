// The search box. The index and the code that matches against it load when it is first used.
const root = new URL("..", import.meta.url);
const toggle = document.getElementById("__search");
const box = document.querySelector(".md-search");
const [form, input, status, list] = ["form", "input", "[role=status]", "ol"].map((s) => box.querySelector(s));

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), className && { className });
  made.append(...children);
  return made;
}

function item({ page, section, mark, excerpt, missing }, words) {
  const marked = (tag, text) => element(tag, "", ...mark(text).map((part, i) => (i % 2 ? element("mark", "", part) : part)));
  const title = page.chapter ? `${page.chapter}. ${page.title}` : page.title;
  const headings = section.id ? [marked("small", title), marked("h2", section.headings[0])] : [marked("h2", title)];
  const lacks = missing.length ? [element("small", "", words.search_missing.replace("{}", () => missing.join(", ")))] : [];
  const article = element("article", "md-search-result__article md-typeset", ...headings, marked("p", excerpt), ...lacks);
  const link = element("a", "md-search-result__link", article);
  link.href = new URL(page.url + (section.id && `#${section.id}`), root);
  return element("li", "md-search-result__item", link);
}

function verdict({ results, partial, corrected }, words) {
  if (!results.length) return words.search_none;
  const count = partial ? words.search_partial : words.search_found.replace("{}", results.length);
  return corrected.length ? `${count} · ${words.search_corrected.replace("{}", corrected.join(", "))}` : count;
}

// The outline comes first and has the network to itself: it answers most queries while the text arrives.
async function load(onOutline) {
  const read = async (name) => (await fetch(new URL(`search/${document.documentElement.lang}${name}.json`, root))).json();
  const [{ searcher }, outline] = await Promise.all([import("./match.js"), read(""), import("./query.js"), import("./words.js")]);
  const texts = read(".text");
  onOutline(searcher(outline));
  return searcher(outline, await texts);
}

function setOpen(open) {
  if (toggle.checked !== open) toggle.click();
}

export function connectSearch(words) {
  let loading, searchOutline;

  function show(results) {
    const focused = list.contains(document.activeElement) && document.activeElement.href;
    list.replaceChildren(...results.map((result) => item(result, words)));
    if (focused) ([...list.querySelectorAll("a")].find(({ href }) => href === focused) ?? input).focus();
    else box.querySelector(".md-search__scrollwrap").scrollTop = 0;
  }

  // Without the text, a word may only seem to be misspelt or missing.
  function showEarly() {
    const { results, partial, corrected } = searchOutline(input.value.trim());
    show(partial || corrected.length ? [] : results);
  }

  async function update({ isComposing } = {}) {
    if (!loading) status.textContent = words.search_loading;
    loading ??= load((search) => {
      searchOutline = search;
      showEarly();
    });
    if (searchOutline) showEarly();
    const search = await loading.catch(() => (loading = undefined));
    searchOutline = undefined;
    if (!search) return void (status.textContent = words.search_failed);
    const query = input.value.trim();
    if (query === list.dataset.query) return; // every key pressed while loading ends up here
    const found = search(query);
    // A syllable that is still being typed is no reason to take the last results away.
    if (isComposing && query && (query.length < 2 || !found.results.length)) return;
    show(found.results);
    list.dataset.query = query;
    status.textContent = query ? verdict(found, words) : words.search_hint;
  }

  input.addEventListener("focus", () => {
    setOpen(true);
    if (!loading) update();
  });
  input.addEventListener("input", (event) => {
    setOpen(true);
    update(event);
  });
  input.addEventListener("compositionend", () => update());
  toggle.addEventListener("change", () => (toggle.checked ? input.focus() : input.blur()));
  form.addEventListener("reset", () => {
    input.value = "";
    input.focus();
    update();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!searchOutline || !list.children.length) await update(); // an early result need not wait for the text
    list.querySelector("a")?.click();
  });
  list.addEventListener("click", () => {
    // On a phone Material notes the page's position here, and would undo a jump within the page.
    document.body.style.top = "";
    setOpen(false);
  });
  box.addEventListener("focusout", ({ relatedTarget: next }) => next && !box.contains(next) && next !== toggle && setOpen(false));

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!toggle.checked) {
      if (key !== "/" || target.matches("input[type=text], [contenteditable]")) return;
      input.focus();
      input.select();
    } else if (key === "Escape") {
      setOpen(false);
    } else if (key === "ArrowDown" || key === "ArrowUp") {
      const stops = [input, ...list.querySelectorAll("a")];
      stops.at((stops.indexOf(target) + (key === "ArrowDown" ? 1 : -1)) % stops.length).focus();
    } else return;
    event.preventDefault();
  });
  if (document.activeElement === input) input.dispatchEvent(new Event("input")); // typed before this ran
}
