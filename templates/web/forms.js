// Sends every form to the JSON API, and shows a refusal in place, so that nothing typed is lost.

import { page, refresh } from "./live.js";

export const PATIENCE_MS = 8000;

/**
 * @param {HTMLFormElement} form
 * @param {string} words Empty to clear the message. Backticks mark code.
 * @param {"good" | "bad" | "warn"} tone
 */
export function say(form, words, tone = "bad") {
  form.querySelector("[role=alert]")?.remove();
  if (!words) return;
  const notice = Object.assign(document.createElement("p"), { className: `notice ${tone}`, role: "alert" });
  notice.dataset.local = "";
  for (const [index, part] of words.split(/`([^`\n]+)`/).entries()) {
    notice.append(index % 2 ? Object.assign(document.createElement("code"), { textContent: part }) : part);
  }
  form.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

/**
 * The form's fields. Empty ones are left out, and `data-json` ones are not strings.
 * One with `data-for` goes with that button alone, even if it is empty.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @returns {Record<string, unknown>}
 */
function fieldsOf(form, button) {
  /** @param {string} name @param {string} attribute */
  const marked = (name, attribute) => form.querySelector(`[name="${name}"][${attribute}]`)?.getAttribute(attribute) ?? null;
  /** @param {FormDataEntryValue} value */
  const parse = (value) => (value === "true" || value === "false" ? value === "true" : Number(value));
  const sent = [...new FormData(form, button)].filter(([name, value]) => {
    const owner = marked(name, "data-for");
    return owner === null ? value !== "" : owner === button?.id;
  });
  return Object.fromEntries(sent.map(([name, value]) => [name, marked(name, "data-json") === null ? value : parse(value)]));
}

/**
 * @param {string} pattern With names in braces.
 * @param {Record<string, unknown>} values
 */
function fill(pattern, values) {
  return pattern.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button One with a `formaction` of its own leaves the form as it is.
 * @param {Record<string, unknown>} fields
 */
async function send(form, button, fields) {
  const sideAction = button?.getAttribute("formaction");
  // Only a request with a key is safe to give up on and send again.
  const signal = "key" in fields ? AbortSignal.timeout(PATIENCE_MS) : null;
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields), signal };
  const slow = setTimeout(() => say(form, "The server has not answered yet. This page keeps waiting.", "warn"), PATIENCE_MS);
  // `form.action` would be the field of that name, where there is one.
  const response = await fetch(sideAction ?? form.getAttribute("action") ?? "", request).finally(() => clearTimeout(slow));
  const reply = await response.json();
  if (!response.ok) return say(form, reply.error);
  say(form, fill(form.dataset.say ?? "", reply), "good");
  if (!sideAction) {
    if (form.dataset.then) return location.assign(fill(form.dataset.then, reply));
    form.reset();
  }
  await refresh();
  form.dispatchEvent(new Event("sent"));
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @param {Record<string, unknown>} fields
 */
function isConfirmed(form, button, fields) {
  const outdated = "This was dealt with while you typed. Send yours all the same, in place of that?";
  const question = "outdated" in form.dataset ? outdated : button?.dataset.confirm;
  return !question || confirm(fill(question, fields));
}

document.addEventListener("submit", async (event) => {
  const [form, button] = [event.target, event.submitter];
  if (!(form instanceof HTMLFormElement) || form.getAttribute("method") !== "post" || event.defaultPrevented) return;
  event.preventDefault();
  const fields = fieldsOf(form, button);
  if (form.ariaBusy || !isConfirmed(form, button, fields)) return;
  // Whoever has agreed to that means to replace the answer that came first.
  if ("outdated" in form.dataset) delete fields.seen;
  form.ariaBusy = "true";
  button?.setAttribute("aria-disabled", "true");
  try {
    await send(form, button, fields);
  } catch {
    say(form, `The server did not answer. Try again${"key" in fields ? "; it will count only once" : " in a moment"}.`);
  }
  form.ariaBusy = null;
  button?.removeAttribute("aria-disabled");
});

// A half-written question or answer outlasts a reload of its tab.

const TYPED = "form[id] textarea:not([data-own] *)";

/** @param {Element} field */
function storageKey(field) {
  return ["typed", document.body.dataset.kind, location.pathname, field.closest("form")?.getAttribute("id"), field.getAttribute("name")].join(" ");
}

function restoreTyped() {
  for (const field of document.querySelectorAll(TYPED)) {
    const typed = sessionStorage.getItem(storageKey(field));
    if (typed && field instanceof HTMLTextAreaElement && field.value === field.defaultValue && field.value !== typed) field.value = typed;
  }
}

document.addEventListener("input", ({ target }) => {
  if (target instanceof HTMLTextAreaElement && target.matches(TYPED)) sessionStorage.setItem(storageKey(target), target.value);
});
document.addEventListener("reset", ({ target }) => {
  if (target instanceof Element) target.querySelectorAll(TYPED).forEach((field) => sessionStorage.removeItem(storageKey(field)));
});
page.addEventListener("update", restoreTyped);
restoreTyped();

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
