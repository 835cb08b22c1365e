// Shows the pairs at or above the threshold that the teacher sets. It is kept in the history, so that Back returns to it.
(() => {
  const slider = document.querySelector("#threshold");
  const shown = document.querySelector("#pairs output");
  const count = document.querySelector("#pair-count");
  if (!(slider instanceof HTMLInputElement && shown && count)) return;
  const rows = [...document.querySelectorAll("#pairs tbody tr")].filter((row) => row instanceof HTMLElement);

  const show = () => {
    for (const row of rows) row.hidden = Number(row.dataset.strength) < slider.valueAsNumber;
    const below = rows.filter((row) => row.hidden).length;
    shown.textContent = `${slider.value}%`;
    count.textContent = `${rows.length - below} at or above the threshold, ${below} below it.`;
  };

  const remember = () => history.replaceState({ ...history.state, threshold: slider.value }, "");

  slider.addEventListener("input", show);
  slider.addEventListener("change", remember);
  addEventListener("hashchange", remember);

  slider.value = history.state?.threshold ?? slider.defaultValue;
  show();
})();
