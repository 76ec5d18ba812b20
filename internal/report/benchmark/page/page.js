// A cell with a data-key sorts as that number, and last if the key is empty.
function compareCells(a, b, direction) {
  const [x, y] = [a.dataset.key, b.dataset.key];
  if (x === undefined) return direction * a.textContent.localeCompare(b.textContent, "en", {numeric: true});
  return x === "" || y === "" ? (x === "") - (y === "") : direction * (x - y);
}

for (const table of document.querySelectorAll(".sortable")) {
  const headers = [...table.tHead.rows[0].cells], body = table.tBodies[0];
  headers.forEach((header, column) => {
    if (body.rows[0]?.cells[column].matches(".causes")) return;
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => {
      const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      headers.forEach(other => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      body.append(...[...body.rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], direction)));
    });
  });
}

// The longest bars that are shown fill the chart, on either side of its axis. An outlier is cut to the longest of the others.
// Each column of the summary has a scale of its own.
function scaleBars() {
  const groups = new Map();
  for (const chart of document.querySelectorAll("tr:not([hidden]) .chart")) {
    const table = chart.closest("table").id, key = table === "summary" ? chart.closest("td").cellIndex : table;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(chart);
  }
  for (const charts of groups.values()) {
    const bars = charts.flatMap(chart => [...chart.children]), size = bar => bar.style.getPropertyValue("--size");
    const longest = Math.max(0.01, ...bars.filter(bar => !bar.matches(".outlier")).map(size));
    for (const side of ["better", "worse"]) {
      const span = Math.max(longest / 20, ...bars.filter(bar => bar.matches("." + side)).map(bar => Math.min(size(bar), longest)));
      charts.forEach(chart => chart.style.setProperty("--" + side + "-span", span));
    }
  }
}

const cases = [...document.querySelectorAll(".case")];
const [filter, kind] = ["filter", "kind"].map(id => document.getElementById(id));

// A case is shown if its name holds any of the words, and it is of the chosen kind.
function applyFilter() {
  const words = filter.value.toLowerCase().trim().split(/\s+/);
  const shown = cases.map(c => c.dataset.tags.includes(kind.value) && words.some(word => c.firstChild.textContent.toLowerCase().includes(word)));
  document.querySelectorAll("[data-case]").forEach(element => element.hidden = !shown[element.dataset.case]);
  document.getElementById("shown").textContent = shown.filter(Boolean).length + " of " + cases.length;
  scaleBars();
}
filter.addEventListener("input", applyFilter);
kind.addEventListener("change", applyFilter);
applyFilter();

// A link leads to a case, or to one of its runs.
const openCase = hash => document.getElementById(hash.slice(1))?.closest("details")?.setAttribute("open", "");
document.querySelectorAll("td a").forEach(link => link.addEventListener("click", () => openCase(link.hash)));
openCase(location.hash);
