// Sorts and filters the table of marks. The view is kept in the history, so that Back returns to it.
(() => {
  const body = document.querySelector("#marks tbody");
  const filter = document.querySelector("#filter");
  const noMatch = document.querySelector("#no-match");
  if (!(body instanceof HTMLTableSectionElement && filter instanceof HTMLInputElement && noMatch)) return;
  const rows = [...body.rows];
  const heads = [...document.querySelectorAll("#marks th")];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const verdicts = ["ac", "wa", "tle", "mle", "ole", "rte", "ce", "je"];

  /** @typedef {object} View
   * @property {string} text
   * @property {number | null} column
   * @property {number} sign */
  /** @type {View} */
  const view = { text: "", column: null, sign: 1, ...history.state?.marks };

  /** @type {(a: HTMLElement, b: HTMLElement) => number} */
  const compare = (a, b) =>
    a.dataset.score === undefined
      ? collator.compare(a.textContent ?? "", b.textContent ?? "")
      : Number(a.dataset.score) - Number(b.dataset.score);

  /** @type {(text: string | null | undefined) => string} */
  const plain = (text) => (text ?? "").normalize("NFKD").replace(/\p{M}/gu, "").trim().toLowerCase();

  /** A verdict's code finds that verdict, and not the names that hold its letters.
   * @type {(row: HTMLTableRowElement, wanted: string) => boolean} */
  const fits = (row, wanted) => {
    const badges = [...row.querySelectorAll(".badge")].map((badge) => plain(badge.textContent));
    if (verdicts.includes(wanted)) return badges.includes(wanted);
    const names = [row.querySelector("bdi"), row.cells[1]].map((cell) => plain(cell?.textContent));
    return badges.includes(wanted) || names.some((name) => name.includes(wanted));
  };

  const showFiltered = () => {
    const wanted = plain(view.text);
    for (const row of rows) row.hidden = !fits(row, wanted);
    noMatch.textContent = rows.every((row) => row.hidden) ? `No name, id or verdict fits “${view.text.trim()}”.` : "";
  };

  const showSorted = () => {
    const { column, sign } = view;
    if (column === null || column >= heads.length) return;
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    body.replaceChildren(...[...rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
  };

  const remember = () => history.replaceState({ ...history.state, marks: view }, "");

  heads.forEach((head, column) => {
    head.addEventListener("click", () => {
      view.column = column;
      view.sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      showSorted();
      remember();
    });
  });

  filter.addEventListener("input", () => {
    view.text = filter.value;
    showFiltered();
    remember();
  });

  // A link within the page starts a new entry in the history.
  addEventListener("hashchange", remember);

  filter.value = view.text;
  showSorted();
  showFiltered();
})();
