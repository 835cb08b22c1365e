// Keeps a page current. The server draws everything, and pushes a version for each part of
// what the viewer sees. When one is not this page's, the page is fetched again and morphed.

import { morph } from "./morph.js";
import { localTime, setTime, setTitle, tick } from "./status.js";

const PATIENCE_MS = 10_000;
/** A page that is slow to refresh rests this many times as long before the next. */
const REST_FACTOR = 2;
const MAX_REST_MS = 2000;

/** Gets the event `update` whenever the page has been drawn anew. */
export const page = new EventTarget();

let offline = false;
let revealed = "";
/** The last refresh, with its rest. */
let previous = Promise.resolve();
/** One that waits for `previous`, and so will see every change so far. @type {Promise<void> | undefined} */
let queued;

/** @param {boolean} isOffline */
function setOffline(isOffline) {
  offline = isOffline;
  document.getElementById("offline")?.toggleAttribute("hidden", !offline);
}

async function fetchAndMorph() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.status >= 500) throw new Error(response.statusText);
  if (response.redirected) return location.assign(response.url);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  // Another kind of page has other scripts.
  if (fresh.body.dataset.kind !== document.body.dataset.kind) return location.reload();
  localise(fresh);
  setTitle(fresh.title);
  morph(document.body, fresh.body);
  settle();
}

export function refresh() {
  queued ??= previous.then(async () => {
    queued = undefined;
    const began = performance.now();
    const done = fetchAndMorph().then(() => setOffline(false), () => setOffline(true));
    const rest = () => Math.min(MAX_REST_MS, REST_FACTOR * (performance.now() - began));
    previous = done.then(() => new Promise((resolve) => setTimeout(resolve, rest())));
    await done;
  });
  return queued;
}

/** Fills in what only the browser knows. @param {Document} copy */
function localise(copy) {
  for (const time of copy.querySelectorAll("time")) {
    time.textContent = localTime(time.dateTime);
  }
  for (const link of copy.querySelectorAll(".top nav a")) {
    const href = link.getAttribute("href") ?? "";
    if (location.pathname === href || location.pathname.startsWith(link.getAttribute("data-section") ?? href)) link.ariaCurrent = "page";
  }
}

function settle() {
  tick();
  const cell = document.querySelector("[data-revealed]");
  const position = cell?.getAttribute("data-revealed") ?? "";
  if (position !== revealed) cell?.scrollIntoView({ block: "center", inline: "nearest" });
  revealed = position;
  void markRead();
  page.dispatchEvent(new Event("update"));
}

/** Answers count as read once the page that lists them is in sight. */
async function markRead() {
  const until = Number(document.querySelector("[data-read-until]")?.getAttribute("data-read-until"));
  if (!until || document.hidden) return;
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ until }) };
  await fetch("/api/clarifications/read", request).catch(() => setOffline(true));
}

/** A hidden tab needs only what its title shows. @param {Record<string, unknown>} change */
function isNews(change) {
  const { dataset } = document.body;
  const parts = document.hidden ? ["contest"] : ["contest", "submissions", "scoreboard"];
  return parts.some((part) => part in dataset && dataset[part] !== (change[part] ?? ""));
}

new BroadcastChannel("events").addEventListener("message", ({ data: change }) => {
  if (change) setTime(change.now);
  if (change ? offline || isNews(change) : !offline) void refresh();
});
new (globalThis.SharedWorker ?? Worker)("/static/events.js");

document.addEventListener("visibilitychange", () => document.hidden || refresh());
// A page that comes back from the browser's own cache has lost its worker.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
// Everyone should get the problems at the start, not at their turn.
setInterval(() => tick() && setTimeout(refresh, 100), 250);

const top = document.querySelector(".top");
if (top) new ResizeObserver(() => document.documentElement.style.setProperty("--top", `${top.clientHeight}px`)).observe(top);
localise(document);
settle();
