"use strict";

// With no more matches than this, they are opened and their words are marked.
const FEW_MATCHES = 30;
// More rows than fit on a screen.
const NEARBY = 60;

const search = document.getElementById("search");
const kind = document.getElementById("kind");
const notice = document.getElementById("notice");
const entries = Array.from(document.querySelectorAll(".entry"));
const items = Array.from(document.querySelectorAll(".item"), (element) => ({ element, text: null }));
let openedBySearch = [];

function hasAllWords(item, words) {
  item.text ??= item.element.textContent.toLowerCase();
  return words.every((word) => item.text.includes(word));
}

function findRanges(element, words) {
  const ranges = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const text = node.data.toLowerCase();
    for (const word of words) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
        ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length }));
      }
    }
  }
  return ranges;
}

function markWords(ranges) {
  // An older browser lacks this, and only filters.
  if (CSS.highlights) {
    const highlight = new Highlight();
    ranges.forEach((range) => highlight.add(range));
    CSS.highlights.set("match", highlight);
  }
}

// Opens the element and the folds around it, and returns those that were closed.
function unfold(element) {
  const opened = [];
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    if (!fold.open) {
      fold.open = true;
      opened.push(fold);
    }
  }
  return opened;
}

// A row that is out of sight has only a guessed height, and a scroll past such rows would miss its aim.
function measureAround(element, rows) {
  const at = rows.indexOf(element);
  rows.slice(Math.max(at - NEARBY, 0), at + NEARBY).forEach((row) => row.classList.add("measured"));
}

function tell(message) {
  notice.textContent = message;
  notice.hidden = !message;
}

function filterItems() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isFiltered = words.length > 0 || kind.value !== "";
  for (const item of items) {
    const isOfKind = kind.value === "" || item.element.dataset.kind === kind.value;
    item.element.hidden = !isOfKind || !hasAllWords(item, words);
  }
  for (const group of document.querySelectorAll("section, section > .more")) {
    group.hidden = isFiltered && !group.querySelector(".item:not([hidden])");
  }
  document.body.classList.toggle("filtered", isFiltered);
  const shown = items.map((item) => item.element).filter((element) => !element.hidden);
  const ranges = shown.slice(0, FEW_MATCHES).map((element) => findRanges(element, words));
  markWords(ranges.flat());
  measureAround(shown[0], shown);

  openedBySearch.forEach((fold) => (fold.open = false));
  openedBySearch = [];
  if (words.length > 0) {
    const toOpen = ranges.slice(0, shown.length <= FEW_MATCHES ? FEW_MATCHES : 1).flat();
    const places = [...shown.map((element) => element.parentElement), ...toOpen.map(findParent)];
    openedBySearch = places.flatMap(unfold);
  }
  const count = shown.filter((element) => element.matches(".entry")).length;
  document.getElementById("count").value = isFiltered ? `${count} of ${entries.length}` : "";
  tell(isFiltered && shown.length === 0 ? "Nothing matches. Try fewer words, or another kind of entry." : "");
  return ranges[0]?.[0];
}

function findParent(range) {
  return range.startContainer.parentElement;
}

function showResults() {
  const firstMatch = filterItems();
  // All that stands above the first result is hidden.
  scrollTo(0, 0);
  if (firstMatch) {
    const range = new Range();
    range.setStart(firstMatch.startContainer, firstMatch.startOffset);
    range.setEnd(firstMatch.endContainer, firstMatch.endOffset);
    const bottom = range.getBoundingClientRect().bottom;
    scrollTo(0, bottom > innerHeight ? bottom - innerHeight / 2 : 0);
  }
}

// A decision keeps its hash when it gets a number, or another one. Of two with one id, the id means the older.
function findLinked(name) {
  const hash = name.match(/(?:@|^decision-)([0-9a-f]{7})$/)?.[1];
  const isMeant = ({ dataset }) => (hash ? dataset.hashes?.includes(hash) : dataset.id?.toLowerCase() === name.toLowerCase());
  return document.getElementById(name) ?? entries.filter(isMeant).pop();
}

function readLink() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

function openLinkedEntry() {
  const name = readLink();
  document.querySelector(".linked")?.classList.remove("linked");
  if (!name) {
    return;
  }
  // After a reload the browser would go back to where it was, with other entries open.
  history.scrollRestoration = "manual";
  const target = findLinked(name);
  if (!target) {
    tell(`This page has no entry ${name}.`);
    scrollTo(0, 0);
    return;
  }
  if (target.closest("[hidden]")) {
    search.value = kind.value = "";
    filterItems();
  }
  tell("");
  unfold(target);
  target.closest(".entry")?.classList.add("linked");
  measureAround(target.closest(".entry"), entries.filter((entry) => !entry.hidden));
  target.scrollIntoView();
}

function fillRepeatedImages() {
  const first = new Map(Array.from(document.querySelectorAll("img[src]"), (image) => [image.dataset.image, image.src]));
  document.querySelectorAll("img:not([src])").forEach((image) => (image.src = first.get(image.dataset.image)));
}

search.addEventListener("input", showResults);
kind.addEventListener("change", showResults);
addEventListener("hashchange", openLinkedEntry);
addEventListener("click", (event) => {
  // The address does not change when a link is followed again.
  if (event.target.closest("a[href^='#']")?.hash === location.hash) {
    openLinkedEntry();
  }
});
document.getElementById("tools").hidden = false;
fillRepeatedImages();
openLinkedEntry();
// An image gets its height late.
addEventListener("load", () => document.querySelector(".linked img") && openLinkedEntry());
