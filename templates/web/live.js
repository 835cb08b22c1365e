// Keeps a page current. The server draws everything: this fetches the page again
// and swaps in each `data-live` region that changed, as often as `data-poll` asks.

const CONTEST_POLL_MS = 4000;

/** Each region as the server last sent it. @type {Map<string, string>} */
const sent = new Map(all("[data-live]").map((region) => [region.id, region.outerHTML]));
/** The server's clock minus this machine's. */
let skew = Number(document.querySelector("main")?.dataset.now) - Date.now();
let timer = 0;
let latestRefresh = 0;
let contestState = "";

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement[]}
 */
function all(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
}

/** @param {boolean} offline */
function showOffline(offline) {
  all("#offline").forEach((notice) => (notice.hidden = !offline));
}

/** Whether replacing the region would lose what somebody is typing. @param {HTMLElement} region */
function isBeingEdited(region) {
  return [...region.querySelectorAll("textarea")].some((field) => field.value !== "" || field === document.activeElement);
}

/**
 * Replaces a region's contents, keeping focus, scrolling and open sections, and sliding rows that move.
 * @param {HTMLElement} region
 * @param {HTMLElement} fresh
 */
function swap(region, fresh) {
  const before = all("[id]", region).map((element) => ({
    id: element.id,
    top: element.offsetTop,
    scrolled: element.scrollLeft,
    focused: element === document.activeElement,
    open: element.hasAttribute("open"),
  }));
  if (fresh.dataset.poll) region.dataset.poll = fresh.dataset.poll;
  else delete region.dataset.poll;
  region.replaceChildren(...fresh.childNodes);
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  for (const old of before) {
    const element = document.getElementById(old.id);
    if (!element) continue;
    if (old.open) element.setAttribute("open", "");
    if (old.scrolled) element.scrollLeft = old.scrolled;
    if (old.focused) element.focus({ preventScroll: true });
    const moved = old.top - element.offsetTop;
    if (element instanceof HTMLTableRowElement && moved && !calm) {
      element.animate({ translate: [`0 ${moved}px`, "0 0"] }, { duration: 600, easing: "ease-in-out" });
    }
  }
}

export async function refresh() {
  const turn = ++latestRefresh;
  clearTimeout(timer);
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (turn !== latestRefresh) return;
    if (response.redirected) return location.assign(response.url);
    for (const fresh of all("[data-live]", page)) {
      const region = document.getElementById(fresh.id);
      if (!region || sent.get(fresh.id) === fresh.outerHTML || isBeingEdited(region)) continue;
      sent.set(fresh.id, fresh.outerHTML);
      swap(region, fresh);
    }
    showOffline(false);
  } catch {
    showOffline(true);
  }
  if (turn === latestRefresh) settle();
}

/** Does what the server can't know how to, and plans the next refresh. */
function settle() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
  }
  for (const link of all(".top nav a")) {
    const section = link.dataset.section ?? link.getAttribute("href") ?? "";
    const current = location.pathname === link.getAttribute("href") || location.pathname.startsWith(section);
    if (current) link.setAttribute("aria-current", "page");
  }
  for (const badge of all("[data-news]")) {
    if (location.pathname === "/clarifications") localStorage.setItem("news", badge.dataset.news ?? "");
    badge.hidden = Number(badge.dataset.news) <= Number(localStorage.getItem("news"));
  }
  tick();
  const waits = all("[data-poll]").map((region) => Number(region.dataset.poll));
  clearTimeout(timer);
  if (waits.length > 0 && !document.hidden) timer = setTimeout(refresh, Math.min(...waits));
}

function tick() {
  for (const clock of all("[data-deadline]")) {
    const left = Math.ceil((Number(clock.dataset.deadline) - Date.now() - skew) / 1000);
    const seconds = Math.max(left, 0);
    const parts = [Math.floor(seconds / 60) % 60, seconds % 60].map((part) => String(part).padStart(2, "0"));
    const text = [Math.floor(seconds / 3600), ...parts].join(":");
    // Everyone should get the problems at the start, not at their next poll.
    if (seconds === 0 && clock.textContent && clock.textContent !== text) setTimeout(refresh, 100);
    if (clock.textContent !== text) clock.textContent = text;
  }
}

/** Refreshes when the phase, the clock or the clarifications change. */
async function watchContest() {
  try {
    const { now, ...rest } = await (await fetch("/api/contest")).json();
    if (!now) throw new Error("no answer");
    skew = now - Date.now();
    showOffline(false);
    const state = JSON.stringify(rest);
    if (state !== contestState) void refresh();
    contestState = state;
  } catch {
    showOffline(true);
  }
  setTimeout(watchContest, CONTEST_POLL_MS);
}

document.addEventListener("visibilitychange", () => document.hidden || refresh());
setInterval(tick, 250);
settle();
if (document.getElementById("clock")) setTimeout(watchContest, CONTEST_POLL_MS);
