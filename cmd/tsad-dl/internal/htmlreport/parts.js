// The data, and the pieces that every view is made of. Text enters the page only through createElement(),
// as text nodes, so a name is never read as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const { files, steps = [], causes = [], plan = [] } = data;

// Turn the indexes into references, and list each one at its other end too.
const getFiles = (indexes = []) => indexes.map((index) => files[index]);
for (const file of files) Object.assign(file, { name: file.name ?? file.path, importedBy: [], drags: [], rootSteps: [] });
for (const step of steps) Object.assign(step, { file: files[step.file], next: steps[step.next], previous: [] });
for (const step of steps) (step.next?.previous ?? step.file.rootSteps).push(step);
for (const file of files) {
  Object.assign(file, { step: steps[file.step], root: files[file.root], imports: getFiles(file.imports) });
  for (const imported of file.imports) imported.importedBy.push(file);
  if (file.root && file.root !== file) file.root.drags.push(file);
}
for (const cause of causes) {
  Object.assign(cause, { file: files[cause.file], freed: new Set(getFiles(cause.freed)), blockers: cause.blockers ?? [] });
  cause.file.cause = cause;
}
for (const stage of plan) {
  stage.files = getFiles(stage.files);
  for (const file of stage.files) file.stage = stage;
}

const kinds = {
  cause: { label: "Root cause", plural: "Root causes", meaning: "blocked by their own code" },
  dragged: { label: "Dragged along", plural: "Dragged along", meaning: "because of another file" },
  types: { label: "Only types", plural: "Only types", meaning: "nothing to fold or to fix" },
  folded: { label: "Folds", plural: "Fold", meaning: "known without running" },
};
const runs = data.profile === "data-host" ? "is refused" : "runs";

// createElement("a.file", {href}, ...children) makes an element. Attributes are optional, and so is any child.
function createElement(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

const formatNumber = (n) => n.toLocaleString("en");
const formatCount = (n, singular, plural = singular + "s") => `${formatNumber(n)} ${n === 1 ? singular : plural}`;
const formatBenefit = (benefit) => (benefit.upperBound ? "up to " : "") + formatCount(benefit.frees, "file") + (benefit.mustRun ? " only by changing behaviour" : "");
const formatFileHash = (path) => "#file=" + encodeURIComponent(path).replaceAll("%2F", "/");
const getDirectory = (file) => file.name.slice(0, file.name.lastIndexOf("/") + 1);
const getDirectoryLabel = (file) => getDirectory(file) || "./";

function countKinds(list) {
  const counts = Object.fromEntries(Object.keys(kinds).map((kind) => [kind, 0]));
  for (const file of list) counts[file.kind]++;
  return Object.entries(counts).filter(([, n]) => n > 0);
}

// A mark tells a kind by its shape, by its colour and, to a screen reader, by its name.
const renderKindIcon = (kind) => createElement(`span.mark.${kind}`, { role: "img", "aria-label": kinds[kind].label, title: kinds[kind].label });

function renderFileName(file) {
  const directory = getDirectory(file);
  return createElement("span.name", createElement("span.directory", directory), createElement("wbr"), file.name.slice(directory.length));
}

const renderFileLink = (file) => createElement("a.file", { href: formatFileHash(file.path) }, renderKindIcon(file.kind), renderFileName(file));

// renderMessage sets what a message has in backticks as code.
const renderMessage = (text) => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? createElement("code", part) : part));

// renderReason shows a message, with its position, its code and its hint.
function renderReason({ message, at, rule, code, hint, mustRun }, label) {
  return createElement("div.reason",
    createElement("p", label, renderMessage(message)),
    createElement("div.excerpt",
      createElement("div.location", createElement("span", at), createElement("span.rule", rule)),
      code && createElement("pre", code[0], createElement("mark", code[1]), code[2])),
    hint && createElement("p.hint", !mustRun && createElement("b", "Fix: "), renderMessage(hint), "."));
}

function renderButton(selector, onClick, ...children) {
  const element = createElement("button" + selector, ...children);
  element.addEventListener("click", onClick);
  return element;
}

const focusRow = (row) => (row.querySelector("a, button") ?? row).focus();

// paginate fills a list with its first items, and offers more, so that no view costs more than a screen of it.
function paginate(list, items, render, first, noun = "") {
  const batch = 200;
  let renderedCount = 0;
  const more = createElement("li.more");
  const renderMore = (n) => {
    const rows = items.slice(renderedCount, renderedCount + n).map(render);
    renderedCount += rows.length;
    more.remove();
    list.append(...rows);
    const remainingCount = items.length - renderedCount;
    if (remainingCount > 0) {
      const text = remainingCount > batch ? `Show ${batch} of ${formatNumber(remainingCount)} more ${noun}` : `Show ${remainingCount} more ${noun}`;
      more.replaceChildren(renderButton("", () => focusRow(renderMore(batch)[0]), text));
      list.append(more);
    }
    return rows;
  };
  // A button for one more item is no smaller than that item.
  renderMore(items.length === first + 1 ? items.length : first);
  return list;
}

const renderFileList = (list, first = 12) => paginate(createElement("ul.chips"), list, (file) => createElement("li", renderFileLink(file)), first, "files");
const renderSection = (title, note, ...content) => createElement("section", createElement("h2", title), note && createElement("p.note", note), ...content);
const renderHeading = (...content) => createElement("h1", { tabindex: -1 }, ...content);
