// One person's drafts for one problem, kept in the browser.
//
// A tab writes only to a draft of its own, and what it replaces stays as another draft.
// So no tab, file or starter can destroy anything.

/** @typedef {{ source: string, language: string, fileName: string }} Work */
/** @typedef {Work & { key: string, at: number }} Draft */

export class Drafts {
  #prefix;
  /** This tab's own draft, as it last wrote it. @type {Draft | undefined} */
  #own;

  /** @param {string} scope Names the contest, the person and the problem. */
  constructor(scope) {
    this.#prefix = `draft ${JSON.stringify(scope)} `;
    const key = sessionStorage.getItem(this.#prefix);
    this.#own = this.#all().find((draft) => draft.key === key);
  }

  /** The newest first. @returns {Draft[]} */
  #all() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    return keys.flatMap((key) => JSON.parse(localStorage.getItem(key) ?? "[]")).sort((a, b) => b.at - a.at);
  }

  /** What this tab had before a reload, or else the newest of any tab. @returns {Work | undefined} */
  initial() {
    return this.#own ?? this.#all()[0];
  }

  /** Those that differ from `source`, each text once. @param {string} source */
  others(source) {
    const seen = new Set([source]);
    return this.#all().filter((draft) => !seen.has(draft.source) && seen.add(draft.source));
  }

  /** Throws if the browser has no room. @param {Work} work */
  save(work) {
    // A duplicated tab starts with the same key, so the other may have written since.
    if (this.#own && localStorage.getItem(this.#own.key) !== JSON.stringify(this.#own)) this.setAside();
    if (!work.source.trim()) return this.setAside();
    const key = this.#own?.key ?? this.#prefix + crypto.getRandomValues(new Uint32Array(2)).join("-");
    const draft = { ...work, key, at: Date.now() };
    localStorage.setItem(key, JSON.stringify(draft));
    sessionStorage.setItem(this.#prefix, key);
    this.#own = draft;
  }

  /** Leaves this tab's draft as it is. The next save begins another. */
  setAside() {
    this.#own = undefined;
    sessionStorage.removeItem(this.#prefix);
  }

  /** Deletes every draft with this text. @param {string} source */
  remove(source) {
    this.#all().filter((draft) => draft.source === source).forEach((draft) => localStorage.removeItem(draft.key));
  }
}
