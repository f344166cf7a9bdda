// Lets the reader sort a report's table by clicking one of its headings.

const MISSING_NUMBER = "nan";

// The first click sorts numbers downwards and text upwards, and each further click reverses the order.
// A cell with no number comes last in both directions.
function sortByColumn(heading) {
  const table = heading.closest("table");
  const isNumeric = heading.classList.contains("number");
  const previousOrder = heading.getAttribute("aria-sort");
  const isDescending = previousOrder ? previousOrder === "ascending" : isNumeric;
  for (const other of table.querySelectorAll("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");

  // Python wrote `data-sort-key`, so it may be "inf", "-inf" or "nan".
  function sortKey(row) {
    const cell = row.cells[heading.cellIndex];
    return cell.dataset.sortKey?.replace("inf", "Infinity") ?? cell.textContent;
  }

  function compareKeys(a, b) {
    const missingLast = Number(a === MISSING_NUMBER) - Number(b === MISSING_NUMBER);
    // The difference of two equal infinities is NaN, which counts as a tie.
    const ascending = isNumeric ? a - b || 0 : a.localeCompare(b, "en", { numeric: true });
    return missingLast || (isDescending ? -ascending : ascending);
  }

  const [body] = table.tBodies;
  body.append(...[...body.rows].sort((a, b) => compareKeys(sortKey(a), sortKey(b))));
}

export function makeTablesSortable() {
  for (const button of document.querySelectorAll("table.sortable th button")) {
    button.addEventListener("click", () => sortByColumn(button.parentElement));
  }
}
