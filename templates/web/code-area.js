// A code editor over a plain text area, which keeps its undo, selection and accessibility.
// The text area's own text is transparent, and a coloured copy with line numbers lies behind it.

import { drawLine, indentsAfterColon, tokenise } from "./highlight.js";

const INDENT = "    ";

/** @typedef {{ line: number, words: string }} LineError */
/** @typedef {{ source: string, errors: LineError[] }} MarkedSource */

/**
 * How many items two lists share at their starts, and how many more at their ends.
 * @param {string[]} old
 * @param {string[]} fresh
 */
function commonEnds(old, fresh) {
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old[old.length - 1 - tail] === fresh[fresh.length - 1 - tail]) tail++;
  return { head, tail };
}

export class CodeArea {
  language = "";
  /** What the compiler last said, and of which text. @type {MarkedSource | null} */
  marked = null;
  /** Each drawn line's tokens, as text. @type {string[]} */
  #drawn = [];
  /** After Escape, Tab moves the focus as it does elsewhere. */
  #tabLeaves = false;
  #field;
  #backdrop = Object.assign(document.createElement("pre"), { ariaHidden: "true" });

  /** @param {HTMLTextAreaElement} field */
  constructor(field) {
    this.#field = field;
    field.before(this.#backdrop);
    field.addEventListener("scroll", () => this.#backdrop.scrollTo(field.scrollLeft, field.scrollTop));
    field.addEventListener("keydown", (event) => this.#onKey(event));
    field.addEventListener("blur", () => (this.#tabLeaves = false));
  }

  /** Draws the lines that changed. Returns the errors that still have a line, at its present number. */
  draw() {
    const lines = tokenise(this.#field.value, this.language);
    const keys = lines.map((tokens) => tokens.join("\n"));
    const { head, tail } = commonEnds(this.#drawn, keys);
    const elements = [...this.#backdrop.children];
    elements.slice(head, elements.length - tail).forEach((line) => line.remove());
    for (const tokens of lines.slice(head, lines.length - tail)) {
      this.#backdrop.insertBefore(drawLine(tokens), elements[elements.length - tail] ?? null);
    }
    this.#drawn = keys;
    this.#backdrop.style.setProperty("--scroll-width", `calc(100% + ${this.#field.scrollWidth}px)`);
    const errors = this.#presentErrors();
    this.#backdrop.querySelectorAll(".faulty").forEach((line) => line.classList.remove("faulty"));
    errors.forEach(({ line }) => this.#backdrop.children[line - 1]?.classList.add("faulty"));
    this.#backdrop.scrollTo(this.#field.scrollLeft, this.#field.scrollTop);
    return errors;
  }

  /** A mark moves with its line, and goes when that line is edited. */
  #presentErrors() {
    if (!this.marked) return [];
    const [old, fresh] = [this.marked.source.split(/\r?\n/), this.#field.value.split("\n")];
    const { head } = commonEnds(old, fresh);
    return this.marked.errors.flatMap(({ line, words }) => {
      const places = line <= head ? [line] : [line + fresh.length - old.length, line];
      const place = places.find((place) => line <= old.length && fresh[place - 1] === old[line - 1]);
      return place ? [{ line: place, words }] : [];
    });
  }

  /** @param {number} line From 1. */
  goTo(line) {
    const start = this.#field.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    this.#field.setSelectionRange(start, start);
    this.#field.focus();
    const height = this.#backdrop.children[0].clientHeight;
    this.#field.scrollTo(0, line * height - this.#field.clientHeight / 2);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing || event.key === "Shift") return;
    const tabLeaves = this.#tabLeaves;
    this.#tabLeaves = event.key === "Escape";
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { value, selectionStart: start, selectionEnd: end } = this.#field;
    const lineStart = start === 0 ? 0 : value.lastIndexOf("\n", start - 1) + 1;
    const before = value.slice(lineStart, start);
    const unit = /^\t/m.test(value) ? "\t" : INDENT;
    if (event.key === "Tab" && !tabLeaves) {
      if (event.shiftKey || value.slice(start, end).includes("\n")) this.#shiftLines(lineStart, event.shiftKey ? "" : unit);
      else this.#replace(start, end, unit === INDENT ? INDENT.slice(before.length % INDENT.length) : unit);
    } else if (event.key === "Enter") {
      const opens = (indentsAfterColon(this.language) ? /[:([{]\s*$/ : /[([{]\s*$/).test(before);
      this.#replace(start, end, `\n${/^[ \t]*/.exec(before)?.[0]}${opens ? unit : ""}`);
    } else if (["}", "Backspace"].includes(event.key) && start === end && before.trim() === "" && before.endsWith(unit)) {
      this.#replace(start - unit.length, end, event.key === "}" ? "}" : "");
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * Indents the selected lines.
   * @param {number} from The start of the first.
   * @param {string} unit Empty to take an indent away.
   */
  #shiftLines(from, unit) {
    const { value, selectionStart: start, selectionEnd: end } = this.#field;
    // A selection that ends at the start of a line leaves that line out.
    const lineEnd = value.indexOf("\n", Math.max(start, end - 1));
    const old = value.slice(from, lineEnd < 0 ? value.length : lineEnd);
    const fresh = unit ? old.replace(/^(?=.)/gm, unit) : old.replace(/^(?:\t| {1,4})/gm, "");
    if (fresh === old) return;
    this.#replace(from, from + old.length, fresh);
    const last = Math.max(from, end + fresh.length - old.length);
    this.#field.setSelectionRange(start === end ? last : from, last);
  }

  /**
   * @param {number} start
   * @param {number} end
   * @param {string} text
   */
  #replace(start, end, text) {
    this.#field.setSelectionRange(start, end);
    // Though deprecated, this is the only edit that the browser's undo knows of.
    document.execCommand(text ? "insertText" : "delete", false, text);
  }
}
