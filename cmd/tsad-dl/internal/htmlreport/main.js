// The list of files with its search, the keys, and the choice of view by the URL.

const [input, filters, found, results] = ["search", "filters", "found", "results"].map((id) => document.getElementById(id));
const main = document.querySelector("main");
const byPath = new Map(files.map((file) => [file.path, file]));
// A name is searched with "./" before it, so that "./lib/" finds only the top directory of that name.
const normalizeForSearch = (text) => text.normalize().toLowerCase();
for (const file of files) file.key = normalizeForSearch("./" + file.name);
const nav = results.parentElement;
let onlyKind = "";
let onlyDirectory = "";

function listFiles() {
  const words = normalizeForSearch(input.value).split(/\s+/).filter(Boolean);
  const matches = files.filter((file) => (!onlyKind || file.kind === onlyKind) &&
    (!onlyDirectory || getDirectoryLabel(file) === onlyDirectory) && words.every((word) => file.key.includes(word)));
  // The file that is named in full comes first, so that Enter opens it.
  const named = (file) => file.key.endsWith("/" + words.join(" ")) + (file.key === "./" + words.join(" "));
  if (words.length) matches.sort((a, b) => named(b) - named(a));
  const narrowed = words.length > 0 || onlyKind !== "" || onlyDirectory !== "";
  found.textContent = narrowed ? `${formatNumber(matches.length)} of ${formatCount(files.length, "file")}` : formatCount(files.length, "file");
  if (onlyDirectory) found.append(`, directly in ${onlyDirectory}`);
  // Tab stops at the first result only, or the view would be a hundred presses away.
  const row = (file) => createElement("li", Object.assign(renderFileLink(file), { tabIndex: file === matches[0] ? 0 : -1 }));
  results.replaceChildren(paginate(createElement("ul"), matches, row, 100, "files"));
  results.scrollTop = 0;
  nav.classList.toggle("open", narrowed);
  for (const filter of filters.children) filter.setAttribute("aria-pressed", filter.dataset.kind === onlyKind);
  markCurrent();
}

function applyFilter(text, kind = "", directory = "") {
  [input.value, onlyKind, onlyDirectory] = [text, kind, directory];
  listFiles();
  input.focus();
}

const getCurrentPath = () => (location.hash ? new URLSearchParams(location.hash.slice(1)).get("file") : data.focus);

function markCurrent() {
  const file = byPath.get(getCurrentPath());
  const hash = file && formatFileHash(file.path);
  for (const link of results.querySelectorAll("a")) link.ariaCurrent = link.getAttribute("href") === hash ? "page" : null;
}

// Each history entry keeps its view, so that Back restores expanded lists and the scroll position.
const viewsById = new Map();
let currentView;

function showCurrentView() {
  const path = getCurrentPath();
  const file = byPath.get(path);
  if (currentView) currentView.scrollY = scrollY;
  if (!viewsById.has(history.state)) {
    history.replaceState(`${performance.timeOrigin}/${viewsById.size}`, "");
    const nodes = file ? renderFileView(file) : path ? renderUnknownFileView(path) : renderOverview();
    viewsById.set(history.state, { nodes: nodes.flat().filter(Boolean), scrollY: 0 });
  }
  currentView = viewsById.get(history.state);
  main.replaceChildren(...currentView.nodes);
  document.title = [file?.name, data.title, "tsad-dl"].filter(Boolean).join(" · ");
  markCurrent();
}

// The arrow keys move between the search box and its results.
function moveInList(event) {
  const stops = [input, ...results.querySelectorAll("a, button")];
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by) stops[stops.indexOf(event.target) + by]?.focus();
  else if (event.key === "Enter" && event.target === input) stops[1]?.click();
  else if (event.key === "Escape") applyFilter("");
  else return;
  event.preventDefault();
}

document.getElementById("project").textContent = data.title;
document.getElementById("settings").textContent = `profile ${data.profile} · mode ${data.mode}`;
filters.append(...countKinds(files).map(([kind]) => renderButton("", () => {
  onlyKind = onlyKind === kind ? "" : kind;
  listFiles();
}, { "data-kind": kind }, renderKindIcon(kind), kinds[kind].plural)));
input.addEventListener("input", () => applyFilter(input.value, onlyKind));
// In a narrow window the results take room above the view. If they closed when the focus leaves,
// on the press, the view would move away before the release.
const trackFocus = () => nav.classList.toggle("focused", nav.contains(document.activeElement));
nav.addEventListener("focusin", trackFocus);
addEventListener("click", trackFocus);
addEventListener("keyup", trackFocus);
input.addEventListener("keydown", moveInList);
results.addEventListener("keydown", moveInList);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === input || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  input.focus();
  input.select();
});
addEventListener("hashchange", () => {
  showCurrentView();
  nav.classList.remove("open", "focused");
  scrollTo(0, currentView.scrollY);
  main.querySelector("h1").focus({ preventScroll: true });
});
history.scrollRestoration = "manual";
listFiles();
showCurrentView();
