// The view that the page opens on: the counts, the ranked fixes, the plan and the directories.

function renderOverview() {
  const counts = countKinds(files);
  const folding = files.filter((file) => !file.step).length;
  const dragged = files.filter((file) => file.kind === "dragged").length;
  let lead = "Nothing to fix: every file with code in it folds.";
  if (causes.length) {
    lead = dragged
      ? `${formatCount(causes.length, "root cause drags", "root causes drag")} ${formatCount(dragged, "more file")} along.`
      : `${formatCount(causes.length, "root cause")}, and no file is dragged along.`;
  }
  return [
    renderHeading(`${formatNumber(folding)} of ${formatCount(files.length, "file")} ${folding === 1 ? "folds" : "fold"}`),
    createElement("p.lead", lead),
    renderBar(counts),
    createElement("div.tiles", counts.map(([kind, n]) =>
      renderButton(".tile", () => applyFilter("", kind), createElement("b", formatNumber(n)), createElement("span", renderKindIcon(kind), kinds[kind].plural), createElement("small", kinds[kind].meaning)))),
    causes.length > 0 && renderSection("Fix first", "Root causes, by how many files fold once that one alone is fixed.",
      paginate(createElement("ol.fixes"), causes, renderCause, 5, "root causes")),
    plan.length > 0 && renderSection("Plan", "Fix in this order. The files of a stage pay off together.",
      paginate(createElement("ol.plan"), plan, renderStage, 5, "stages")),
    plan.some((stage) => stage.upperBound) &&
      createElement("p.note", "“Up to” marks an upper bound: a file that imports a blocked export may not fold with its new value."),
    renderDirectories(),
  ];
}

// A bar shows shares of kinds. The numbers are always beside it, so it is decorative.
function renderBar(counts) {
  return createElement("div.bar", { "aria-hidden": true }, counts.map(([kind, n]) => {
    const share = createElement(`span.${kind}`, { title: `${kinds[kind].plural}: ${formatNumber(n)}` });
    share.style.flexGrow = n;
    return share;
  }));
}

function renderCause(cause) {
  const { file, blockers, blockerCount } = cause;
  const facts = [
    file.drags.length > 0 && `Drags ${formatCount(file.drags.length, "file")} along`,
    blockerCount > 1 && `${formatCount(blockerCount, "blocker")} in all`,
  ].filter(Boolean);
  return createElement("li.card",
    createElement("div.title", renderFileLink(file), createElement(cause.frees > 0 ? "span.benefit" : "span.benefit.none", cause.frees > 0 ? "frees " + formatBenefit(cause) : "frees nothing alone")),
    blockers.length > 0 && renderReason(blockers[0]),
    facts.length > 0 && createElement("a.onward", { href: formatFileHash(file.path) }, facts.join(" · "), " →"));
}

const renderStage = (stage) => createElement("li", renderFileList(stage.files, 4), createElement("span.benefit", "frees " + formatBenefit(stage)));

function renderDirectories() {
  const byName = new Map();
  for (const file of files) {
    const name = getDirectoryLabel(file);
    if (!byName.has(name)) byName.set(name, { name, list: [], running: 0 });
    const directory = byName.get(name);
    directory.list.push(file);
    directory.running += file.kind === "cause" || file.kind === "dragged";
  }
  const ranked = [...byName.values()].sort((a, b) => b.running - a.running);
  const largest = ranked.reduce((most, { list }) => Math.max(most, list.length), 0);
  const row = ({ name, list }) => {
    const counts = countKinds(list);
    const shares = renderBar(counts);
    shares.style.width = `${(100 * list.length) / largest}%`;
    return createElement("li", renderButton(".directory-row", () => applyFilter("", "", name),
      createElement("span.name", name), createElement("span.track", shares),
      createElement("span.counts", counts.map(([kind, n]) => createElement("span", renderKindIcon(kind), formatNumber(n))))));
  };
  return ranked.length > 1 && renderSection("Directories", "Those with most to gain come first.", paginate(createElement("ul.directories"), ranked, row, 10, "directories"));
}
