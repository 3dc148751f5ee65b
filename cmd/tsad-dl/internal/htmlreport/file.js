// The view of one file: why it runs or folds, what it drags along, and its neighbours.

function renderFileView(file) {
  return [
    createElement("a.back", { href: "#overview" }, "← Overview"),
    renderHeading(renderFileName(file)),
    createElement("p.lead", createElement(`span.badge.${file.kind}`, renderKindIcon(file.kind), kinds[file.kind].label), describeVerdict(file)),
    file.step?.next && renderSection("Why", "The shortest path to a root cause. Taint flows up, along the arrows.", renderProof(file), renderFixOutcome(file)),
    file.cause && renderBlockers(file.cause),
    file.cause && renderTaintTree(file),
    file.kind === "folded" && data.profile !== "data-host" && renderTaintNeighbors(file),
    file.importedBy.length > 0 && renderSection(`Imported by ${formatCount(file.importedBy.length, "file")}`, "", renderFileList(file.importedBy)),
    file.imports.length > 0 && renderSection(`Imports ${formatCount(file.imports.length, "file")}`, "", renderFileList(file.imports)),
  ];
}

function renderUnknownFileView(path) {
  return [
    createElement("a.back", { href: "#overview" }, "← Overview"),
    renderHeading("No such file"),
    createElement("p.lead", createElement("code", path), " is not a file of this build."),
  ];
}

function describeVerdict(file) {
  if (file.kind === "folded") return data.profile === "data-host" ? "It has no blocker." : "It has no blocker, and no file that runs reaches it.";
  if (file.kind === "types") return "It drags no code along, so there is nothing to fix.";
  if (!file.step) return "It folds, but its own code keeps other files from folding.";
  if (!file.step.next) return `It ${runs} because of its own source.`;
  return file.foldsAlone ? `It ${runs}, although it could fold on its own.` : `It ${runs}, because it needs a file that cannot fold.`;
}

const renderEdgeLabel = (edge) => createElement("span.edge", { "data-edge": edge }, edge);

// renderProof draws a file's proof. Of a long one it shows both ends, and the middle on demand.
function renderProof(file) {
  const atEachEnd = 4;
  const chain = [];
  for (let step = file.step; step; step = step.next) chain.push(step);
  const draw = (step) => createElement("li.step", step.edge ? { "data-edge": step.edge } : {},
    renderFileLink(step.file), renderReason(step, step.edge && renderEdgeLabel(step.edge)));
  if (chain.length <= 3 * atEachEnd) return createElement("ol.path", chain.map(draw));
  return [
    paginate(createElement("ol.path"), chain.slice(0, -atEachEnd), draw, atEachEnd, "steps"),
    createElement("ol.path", chain.slice(-atEachEnd).map(draw)),
  ];
}

function renderFixOutcome(file) {
  const cause = file.root.cause;
  if (!cause) return null;
  const blockers = cause.blockerCount > 1 ? ` (${formatCount(cause.blockerCount, "blocker")})` : "";
  let outcome = [" frees ", createElement("b", formatBenefit(cause)), ", this one among them."];
  if (!cause.freed.has(file)) {
    outcome = [" alone does not free this file. ", createElement("a", { href: "#overview" }, "The overview"), " has a plan."];
  } else if (cause.frees <= 0) {
    outcome = " frees this file, but makes at least as many others run as it frees.";
  }
  return createElement("p.outcome", "Fixing ", renderFileLink(file.root), blockers, outcome);
}

function renderBlockers(cause) {
  const hidden = cause.blockerCount - cause.blockers.length;
  const partners = cause.file.stage?.files.filter((file) => file !== cause.file) ?? [];
  return renderSection(formatCount(cause.blockerCount, "blocker"), "",
    paginate(createElement("ul.blockers"), cause.blockers, (blocker) => createElement("li.card", { tabindex: -1 }, renderReason(blocker)), 3, "blockers"),
    hidden > 0 && createElement("p.note", renderMessage(`The page has the first ${cause.blockers.length}, and \`tsad-dl fix --all\` lists the other ${formatNumber(hidden)}.`)),
    createElement("div.outcome",
      cause.frees > 0 ? ["Fixing this file frees ", createElement("b", formatBenefit(cause)), "."] : "Fixing this file frees nothing alone.",
      partners.length > 0 && [" The plan fixes it together with these, which frees ", createElement("b", formatBenefit(cause.file.stage)), ":", renderFileList(partners, 4)]));
}

// renderTaintTree draws the proofs that end in a root cause, as one tree.
function renderTaintTree(root) {
  // Deeper rows are indented no further, and name the file that they hang from instead.
  const maxDepth = 6;
  const rows = [];
  const pending = [];
  const push = (children, rails) => {
    for (let i = children.length - 1; i >= 0; i--) pending.push({ step: children[i], rails, last: i === children.length - 1 });
  };
  push(root.rootSteps.flatMap((step) => step.previous).filter((step) => step.file !== root || step.previous.length), []);
  while (pending.length) {
    const row = pending.pop();
    rows.push(row);
    push(row.step.previous, row.rails.length < maxDepth ? [...row.rails, !row.last] : row.rails);
  }
  const draw = ({ step, rails, last }) => createElement("li",
    rails.map((goesOn) => createElement(goesOn ? "span.rail.on" : "span.rail")),
    createElement(last && rails.length < maxDepth ? "span.rail.branch" : "span.rail.branch.on", { "data-edge": step.edge }),
    createElement("div.row", renderFileLink(step.file), renderEdgeLabel(step.edge),
      rails.length === maxDepth && createElement("small", "from ", step.next.file.name),
      !root.cause.freed.has(step.file) && createElement("small", "not freed by this fix alone")));
  return root.drags.length > 0 && renderSection(`Drags ${formatCount(root.drags.length, "file")} along`,
    "Each hangs from the file that taints it. A file that several causes reach is under the nearest.",
    createElement("div.tree-root", renderKindIcon(root.kind), renderFileName(root)),
    paginate(createElement("ul.tree"), rows, draw, 30, "files"),
    renderEdgeLegend(new Set(rows.map((row) => row.step.edge))));
}

function renderEdgeLegend(edges) {
  const meanings = {
    import: "its parent imports it",
    capture: "it holds an object that its parent exports",
    leak: "it holds a live object that a function of its parent returned",
    needs: "it uses or loads its parent, which cannot fold",
    stale: "it depends on what its parent writes or computes",
  };
  return createElement("dl.legend", Object.keys(meanings).filter((edge) => edges.has(edge))
    .map((edge) => [createElement("dt", renderEdgeLabel(edge)), createElement("dd", meanings[edge])]));
}

function renderTaintNeighbors(file) {
  const [holds, unread, copies] = [getFiles(file.holds), getFiles(file.unread), getFiles(file.copies)];
  return renderSection("Why nothing reaches it", "", createElement("ul.checks",
    createElement("li", file.importedBy.length ? "Every file that imports it folds." : "No file imports it."),
    createElement("li", holds.length ? ["Every file whose objects it holds folds:", renderFileList(holds)] : "It holds no other file’s object."),
    unread.length > 0 && createElement("li", "It imports objects from files that run, but its fold never reads them:", renderFileList(unread)),
    copies.length > 0 && createElement("li", "From files that run it takes only primitives and plain results, which carry no taint:", renderFileList(copies))));
}
