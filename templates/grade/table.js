// Sorts and filters the table of marks.
(() => {
  const body = document.querySelector("#marks tbody");
  const filter = document.querySelector("#filter");
  if (!(body instanceof HTMLTableSectionElement && filter instanceof HTMLInputElement)) return;
  const rows = [...body.rows];
  const heads = [...document.querySelectorAll("#marks th")];
  const collator = new Intl.Collator(undefined, { numeric: true });

  /** @type {(a: HTMLElement, b: HTMLElement) => number} */
  const compare = (a, b) =>
    a.dataset.score === undefined
      ? collator.compare(a.textContent ?? "", b.textContent ?? "")
      : Number(a.dataset.score) - Number(b.dataset.score);

  heads.forEach((head, column) => {
    head.addEventListener("click", () => {
      const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      body.replaceChildren(...[...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
    });
  });

  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const row of rows) {
      row.hidden = ![...row.cells].some((cell) => cell.textContent?.toLowerCase().includes(wanted));
    }
  });
})();
