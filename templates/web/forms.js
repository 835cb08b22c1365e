// Sends every form to the JSON API, and shows a refusal in place, so that nothing typed is lost.

import { refresh } from "./live.js";

/**
 * @param {HTMLFormElement} form
 * @param {string} words Empty to clear the message.
 * @param {"good" | "bad"} tone
 */
export function say(form, words, tone = "bad") {
  form.querySelector("[role=alert]")?.remove();
  if (!words) return;
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}`, role: "alert", textContent: words });
  form.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

/**
 * The form's fields as JSON. Empty ones are left out, and `data-json` ones are not strings.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
function body(form, button) {
  const typed = new Set([...form.querySelectorAll("[data-json]")].map((field) => field.getAttribute("name")));
  const fields = [...new FormData(form, button)].filter(([, value]) => value !== "");
  /** @param {FormDataEntryValue} value */
  const parse = (value) => (value === "true" || value === "false" ? value === "true" : Number(value));
  return JSON.stringify(Object.fromEntries(fields.map(([name, value]) => [name, typed.has(name) ? parse(value) : value])));
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function send(form, button) {
  // `form.action` would be the field of that name, where there is one.
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: body(form, button) };
  const response = await fetch(form.getAttribute("action") ?? "", request);
  const reply = await response.json();
  if (!response.ok) return say(form, reply.error);
  /** @param {string} pattern */
  const fill = (pattern) => pattern.replace(/\{(\w+)\}/g, (_, name) => reply[name]);
  say(form, fill(form.dataset.say ?? ""), "good");
  if (form.dataset.then) return location.assign(fill(form.dataset.then));
  form.reset();
  if (document.activeElement instanceof HTMLTextAreaElement) document.activeElement.blur();
  await refresh();
  document.querySelector(".fresh")?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", async (event) => {
  const [form, button] = [event.target, event.submitter];
  if (!(form instanceof HTMLFormElement) || event.defaultPrevented) return;
  event.preventDefault();
  if (form.ariaBusy || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return;
  form.ariaBusy = "true";
  button?.setAttribute("aria-disabled", "true");
  try {
    await send(form, button);
  } catch {
    say(form, "The server did not answer. Try again in a moment.");
  }
  form.ariaBusy = null;
  button?.removeAttribute("aria-disabled");
});

document.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.matches("[data-copy]")) return;
  const text = target.closest(".box")?.querySelector("pre");
  if (!text) return;
  try {
    await navigator.clipboard.writeText(text.textContent ?? "");
  } catch {
    // Plain HTTP on a local network has no clipboard API.
    getSelection()?.selectAllChildren(text);
    if (!document.execCommand("copy")) return;
    getSelection()?.removeAllRanges();
  }
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});
