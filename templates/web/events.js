// A worker that holds the one event stream which all of a browser's tabs share.
// Browsers allow six connections to a server, so a stream for each tab would hang the seventh.

/** The server sends something every 20 s. */
const SILENCE_MS = 45_000;
const RETRY_MS = 2000;

/** Carries each change, or null when the stream breaks. */
const tabs = new BroadcastChannel("events");
/** @type {EventSource | undefined} */
let stream;
let timer = 0;

/** @param {number} delay */
function reconnectIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    tabs.postMessage(null);
    connect();
  }, delay);
}

function connect() {
  stream?.close();
  stream = new EventSource("/api/events");
  stream.addEventListener("change", ({ data }) => {
    tabs.postMessage(JSON.parse(data));
    reconnectIn(SILENCE_MS);
  });
  stream.addEventListener("error", () => {
    stream?.close();
    tabs.postMessage(null);
    reconnectIn(RETRY_MS);
  });
  reconnectIn(SILENCE_MS);
}

// A new tab needs a first event, and may belong to somebody who has just logged in.
if ("onconnect" in self) addEventListener("connect", connect);
else connect();
