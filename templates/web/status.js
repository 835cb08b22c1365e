// The clock and the count of unread answers, in the page and in the tab's title.

let title = document.title;
/** The server's clock minus this machine's. */
let skew = Number(document.body.dataset.now) - Date.now();

/** @param {number} now The server's time. */
export function setTime(now) {
  skew = now - Date.now();
}

/** @param {string} words The page's own title. */
export function setTitle(words) {
  title = words;
}

/** @param {string | number} moment */
export function localTime(moment) {
  return new Date(moment).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
}

/** @param {Element} clock */
function secondsLeft(clock) {
  return Math.max(0, Math.ceil((Number(clock.getAttribute("data-deadline")) - Date.now() - skew) / 1000));
}

/** @param {number} seconds */
function stopwatch(seconds) {
  const parts = [Math.floor(seconds / 60) % 60, seconds % 60].map((part) => String(part).padStart(2, "0"));
  return [Math.floor(seconds / 3600), ...parts].join(":");
}

/** Shows the time, and says whether a countdown has just reached zero. */
export function tick() {
  let ranOut = false;
  for (const clock of document.querySelectorAll("[data-deadline]")) {
    const text = stopwatch(secondsLeft(clock));
    if (clock.textContent === text) continue;
    ranOut ||= text === stopwatch(0) && clock.textContent !== "";
    clock.textContent = text;
  }
  const unread = document.querySelector(".top .count")?.textContent;
  // Whole minutes, since a hidden tab's timers may run only that often.
  const clock = document.getElementById("clock")?.textContent?.replace(/(\d+:\d\d):\d\d/, "$1");
  const full = (unread ? `(${unread}) ` : "") + (clock ? `${clock.trim()} · ` : "") + title;
  if (document.title !== full) document.title = full;
  return ranOut;
}
