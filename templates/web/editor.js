// The submission form: opening a file, starter code, and a draft that survives leaving the page.

import { say } from "./forms.js";

/** Decodes UTF-8, UTF-16 with a mark, or Latin-1, as editors save them. @param {Uint8Array} bytes */
function decode(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** @param {HTMLFormElement} form */
function setUp(form) {
  /** @param {string} name */
  const input = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const source = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("source"));
  const language = /** @type {HTMLSelectElement} */ (form.elements.namedItem("language"));
  const limit = Number(form.dataset.kib) * 1024;
  const tooLarge = `A source may have at most ${form.dataset.kib} KiB.`;
  const draft = `draft ${form.dataset.owner} ${input("problem").value}`;

  /** The same key marks a retry, which the server counts once. Any edit makes a new submission. */
  function edited() {
    input("key").value = crypto.getRandomValues(new Uint32Array(4)).join("-");
    sessionStorage.setItem(draft, JSON.stringify({ source: source.value, language: language.value }));
    if (language.value) localStorage.setItem("language", language.value);
  }

  /** @param {File | undefined} file */
  async function open(file) {
    if (!file) return;
    // UTF-16 takes twice the bytes that will be sent.
    if (file.size > 2 * limit + 2) return say(form, tooLarge);
    const text = decode(new Uint8Array(await file.arrayBuffer()));
    if (text.includes("\0")) return say(form, `${file.name} is not a text file. Choose the source, not the compiled program.`);
    const written = file.name.split(".").pop() ?? "";
    const extension = written === "C" ? "cpp" : written.toLowerCase();
    const fitting = [...language.options].filter((option) => option.dataset.extensions?.split(" ").includes(extension));
    if (fitting.length > 0 && !fitting.some((option) => option.selected)) fitting[0].selected = true;
    source.value = text;
    input("file_name").value = fitting.length > 0 ? file.name : "";
    say(form, "");
    edited();
  }

  async function insertStarter() {
    if (!language.reportValidity() || (source.value.trim() && !confirm("Replace what you have written?"))) return;
    const response = await fetch(`/api/problems/${input("problem").value}/starter?language=${encodeURIComponent(language.value)}`);
    const reply = await response.json();
    say(form, reply.error ?? "");
    if (!response.ok) return;
    source.value = reply.source;
    source.focus();
    edited();
  }

  const saved = JSON.parse(sessionStorage.getItem(draft) ?? "{}");
  source.value ||= saved.source ?? "";
  language.value = language.dataset.initial || saved.language || localStorage.getItem("language") || "";
  if (language.selectedIndex <= 0) language.selectedIndex = language.length === 2 ? 1 : 0;
  edited();

  form.addEventListener("input", edited);
  language.addEventListener("change", () => (input("file_name").value = ""));
  input("upload").addEventListener("change", async () => {
    await open(input("upload").files?.[0]);
    // So that choosing the same file again, after editing it, reads it again.
    input("upload").value = "";
  });
  input("starter").addEventListener("click", () => insertStarter().catch(() => say(form, "The server did not answer.")));
  form.addEventListener("dragover", (event) => event.preventDefault());
  form.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void open(event.dataTransfer.files[0]);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit(input("send"));
  });
  form.addEventListener("submit", (event) => {
    if (new Blob([source.value]).size <= limit) return;
    event.preventDefault();
    say(form, tooLarge);
  });
}

const form = document.getElementById("submit");
if (form instanceof HTMLFormElement) setUp(form);
