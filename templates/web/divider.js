// The handle between a statement and its editor, which is dragged or moved with the arrow keys.

const [LEAST, MOST, STEP] = [25, 75, 5];
const STORAGE_KEY = "editor width";

/** @param {HTMLElement} divider */
export function setUpDivider(divider) {
  /** @param {number} percent The editor's share of the width. */
  function setWidth(percent) {
    divider.ariaValueNow = String(Math.round(Math.min(MOST, Math.max(LEAST, percent))));
    document.documentElement.style.setProperty("--editor-width", `${divider.ariaValueNow}%`);
  }

  /** @param {number} percent */
  function move(percent) {
    setWidth(percent);
    localStorage.setItem(STORAGE_KEY, divider.ariaValueNow ?? "");
  }

  Object.assign(divider, { ariaValueMin: LEAST, ariaValueMax: MOST });
  setWidth(Number(localStorage.getItem(STORAGE_KEY) ?? divider.ariaValueNow));
  divider.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", ({ pointerId, clientX }) => {
    const panes = divider.parentElement?.getBoundingClientRect();
    if (panes && divider.hasPointerCapture(pointerId)) move((100 * (panes.right - clientX - divider.offsetWidth / 2)) / panes.width);
  });
  divider.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: STEP, ArrowRight: -STEP }[event.key];
    if (!step) return;
    event.preventDefault();
    move(Number(divider.ariaValueNow) + step);
  });
}
