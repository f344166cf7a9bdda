// Sorts a table by the heading that was clicked. A cell with no number comes last either way.
for (const button of document.querySelectorAll("table.sortable th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement, table = heading.closest("table"), numeric = heading.classList.contains("number");
    const descending = heading.hasAttribute("aria-sort") ? heading.getAttribute("aria-sort") === "ascending" : numeric;
    for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const key = (row) => row.cells[heading.cellIndex].dataset.order?.replace("inf", "Infinity") ?? row.cells[heading.cellIndex].textContent;
    const compare = (one, other) => (numeric ? one - other || 0 : one.localeCompare(other, "en", { numeric: true })) * (descending ? -1 : 1);
    const rows = [...table.tBodies[0].rows].sort((one, other) => (key(one) === "nan") - (key(other) === "nan") || compare(key(one), key(other)));
    table.tBodies[0].append(...rows);
  });
}
