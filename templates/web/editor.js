// The form beside a problem: its editor, drafts, files and starter code.

import { CodeArea } from "./code-area.js";
import { setUpDivider } from "./divider.js";
import { Drafts } from "./drafts.js";
import { PATIENCE_MS, say } from "./forms.js";
import { page } from "./live.js";
import { localTime } from "./status.js";

/** @typedef {import("./drafts.js").Work} Work */

const SHOWN_ERRORS = 5;

/** Decodes UTF-8, UTF-16 with a mark, or Latin-1, as editors save them. @param {Uint8Array} bytes */
function decode(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/**
 * @param {string} words
 * @param {() => void} act
 */
function quietButton(words, act) {
  return Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: words, onclick: act });
}

/** @param {(Node | string)[]} parts */
function listItem(...parts) {
  const item = document.createElement("li");
  item.append(...parts);
  return item;
}

class SolutionForm {
  /** Whether the browser refused to store the latest edit. */
  isUnsaved = false;
  /** The compiler's errors, as the page last gave them. @type {string | null} */
  #marked = null;
  /** From asking for a trial run until its end, or the next edit. */
  #awaitsTrial = false;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.source = /** @type {HTMLTextAreaElement} */ (form.elements.namedItem("source"));
    this.language = /** @type {HTMLSelectElement} */ (form.elements.namedItem("language"));
    this.area = new CodeArea(this.source);
    this.drafts = new Drafts(form.dataset.scope ?? "");
    this.limit = Number(form.dataset.kib) * 1024;
    this.tooLarge = `A source may have at most ${form.dataset.kib} KiB.`;
  }

  /** @param {string} name Or an id. */
  input(name) {
    return /** @type {HTMLInputElement} */ (this.form.elements.namedItem(name));
  }

  /** @returns {Work} */
  get work() {
    return { source: this.source.value, language: this.language.value, fileName: this.input("file_name").value };
  }

  /** @param {Work} work */
  load({ source, language, fileName }) {
    this.source.value = source;
    this.language.value = language;
    if (this.language.selectedIndex <= 0) this.language.selectedIndex = this.language.length === 2 ? 1 : 0;
    this.input("file_name").value = fileName;
    this.#changed();
  }

  /** Opens the draft, and then any earlier submission that the address names. */
  start() {
    const { language, fileName = "" } = this.source.dataset;
    const earlier = language && { source: this.source.defaultValue, language, fileName };
    this.load(this.drafts.initial() ?? { source: "", language: localStorage.getItem("language") ?? "", fileName: "" });
    this.readErrors();
    if (!earlier) return;
    // Or a reload would ask again.
    history.replaceState(null, "", location.pathname + location.hash);
    this.replace(earlier, "the code of that submission");
  }

  /**
   * @param {Work} work
   * @param {string} name What the user is asked about, unless there is nothing to lose.
   */
  replace(work, name) {
    const differs = this.source.value.trim() && this.source.value !== work.source.replace(/\r\n?/g, "\n");
    if (differs && !confirm(`Replace your draft with ${name}? It will be kept under “Other drafts”.`)) return;
    if (differs) {
      this.edited();
      if (this.isUnsaved) return;
      this.drafts.setAside();
    }
    this.load(work);
    this.edited();
  }

  /** Pasting over everything is a replacement too, and undo does not outlast the page. */
  willEdit() {
    const { value, selectionStart, selectionEnd } = this.source;
    if (value.includes("\n") && selectionEnd - selectionStart === value.length) this.drafts.setAside();
  }

  edited() {
    this.#awaitsTrial = false;
    try {
      this.drafts.save(this.work);
      if (this.language.value) localStorage.setItem("language", this.language.value);
      if (this.isUnsaved) say(this.form, "");
      this.isUnsaved = false;
    } catch {
      if (!this.isUnsaved) say(this.form, "The browser has no room to keep this draft. Copy it, or delete other drafts.");
      this.isUnsaved = true;
    }
    this.#changed();
  }

  #changed() {
    // The same key marks a retry, which the server counts once. Any edit makes a new submission.
    this.input("key").value = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const takesFunction = this.language.selectedOptions[0]?.hasAttribute("data-function-style");
    this.source.placeholder = `Write ${takesFunction ? "a program or just the function" : "your program"} here, or drop a file.`;
    this.area.language = this.language.value;
    this.#draw();
    this.listDrafts();
  }

  #draw() {
    const items = this.area.draw().slice(0, SHOWN_ERRORS).map(({ line, words }) => listItem(quietButton(`Line ${line}`, () => this.area.goTo(line)), words));
    this.form.querySelector("#line-errors")?.replaceChildren(...items);
  }

  /** Takes the compiler's errors from the page, if it has newer ones. */
  readErrors() {
    const marked = document.querySelector("[data-marked]")?.getAttribute("data-marked");
    if (marked === undefined || marked === this.#marked) return;
    this.#marked = marked;
    this.area.marked = JSON.parse(marked || "null");
    this.#draw();
  }

  awaitTrial() {
    this.#awaitsTrial = true;
    this.showTrial();
  }

  /** Scrolls to a trial run as it goes on, or to its marked lines. */
  showTrial() {
    const trial = document.getElementById("trial");
    if (!this.#awaitsTrial || !trial) return;
    this.#awaitsTrial = trial.querySelector(".spinner") !== null;
    (this.form.querySelector("#line-errors li") ?? trial).scrollIntoView({ block: "nearest" });
  }

  listDrafts() {
    const others = this.drafts.others(this.source.value);
    const items = others.map((draft) => {
      const when = localTime(draft.at);
      const remove = () => {
        if (confirm("Delete this draft for good?")) this.drafts.remove(draft.source);
        this.listDrafts();
      };
      const lines = draft.source.trimEnd().split("\n").length;
      const open = quietButton("Open", () => this.replace(draft, "that one"));
      return listItem(`${when}, ${lines} ${lines === 1 ? "line" : "lines"}`, open, quietButton("Delete", remove));
    });
    this.form.querySelector("#drafts")?.toggleAttribute("hidden", others.length === 0);
    this.form.querySelector("#drafts summary")?.replaceChildren(`Other drafts (${others.length})`);
    this.form.querySelector("#drafts ul")?.replaceChildren(...items);
  }

  /** @param {File | undefined} file */
  async open(file) {
    if (!file) return;
    // UTF-16 takes twice the bytes that will be sent.
    if (file.size > 2 * this.limit + 2) return say(this.form, this.tooLarge);
    const source = decode(new Uint8Array(await file.arrayBuffer()));
    if (source.includes("\0")) return say(this.form, `${file.name} is not a text file. Choose the source, not the compiled program.`);
    const written = file.name.split(".").pop() ?? "";
    const extension = written === "C" ? "cpp" : written.toLowerCase();
    const fitting = [...this.language.options].filter((option) => option.dataset.extensions?.split(" ").includes(extension));
    const language = (fitting.find((option) => option.selected) ?? fitting[0] ?? this.language).value;
    say(this.form, "");
    this.replace({ source, language, fileName: fitting.length > 0 ? file.name : "" }, file.name);
  }

  async insertStarter() {
    if (!this.language.reportValidity()) return;
    const language = this.language.value;
    const address = `/api/problems/${this.input("problem").value}/starter?language=${encodeURIComponent(language)}`;
    const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const reply = await response.json();
    say(this.form, reply.error ?? "");
    if (!response.ok) return;
    this.replace({ source: reply.source, language, fileName: "" }, "the starter code");
    this.source.focus();
  }
}

/** @param {HTMLFormElement} form */
function setUp(form) {
  const solution = new SolutionForm(form);
  const { source, language } = solution;
  const upload = solution.input("upload");
  solution.start();

  source.addEventListener("beforeinput", () => solution.willEdit());
  source.addEventListener("input", () => solution.edited());
  language.addEventListener("change", () => {
    solution.input("file_name").value = "";
    solution.edited();
  });
  upload.addEventListener("change", async () => {
    await solution.open(upload.files?.[0]);
    // So that choosing the same file again, after editing it, reads it again.
    upload.value = "";
  });
  solution.input("starter").addEventListener("click", () => solution.insertStarter().catch(() => say(form, "The server did not answer.")));
  form.addEventListener("dragover", (event) => event.preventDefault());
  form.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void solution.open(event.dataTransfer.files[0]);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    // From the input box it must never submit.
    const isInput = event.target === solution.input("input");
    solution.input(isInput ? "run-input" : event.shiftKey ? "run-samples" : "send")?.click();
  });
  form.addEventListener("submit", (event) => {
    if (new Blob([source.value]).size <= solution.limit) return;
    event.preventDefault();
    say(form, solution.tooLarge);
  });
  form.addEventListener("sent", () => solution.awaitTrial());
  page.addEventListener("update", () => {
    solution.readErrors();
    solution.showTrial();
  });
  addEventListener("storage", () => solution.listDrafts());
  addEventListener("beforeunload", (event) => solution.isUnsaved && event.preventDefault());
}

const [form, divider] = [document.getElementById("submit"), document.getElementById("divider")];
if (divider) setUpDivider(divider);
if (form instanceof HTMLFormElement) setUp(form);
