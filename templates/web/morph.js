// Changes a page in place to match a fresh copy, so that focus, scrolling and typed text stay.
//
// The inside of a `data-own` element belongs to a script, and a `data-local` one was added by a script.

/** These are set by the user or a script, so the server's silence does not remove them. */
const KEPT_ATTRIBUTES = new Set(["open", "aria-busy", "aria-disabled", "data-new"]);

/** What makes a node the same one in both copies. Nodes with equal keys pair up in order. @param {Node} node */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const subject = node.matches("tr") ? (node.querySelector("[action], [href]") ?? node) : node;
  const names = ["action", "href", "name"].map((name) => subject.getAttribute(name));
  // A form's fields can hide its `id` property.
  return `${node.nodeName} ${node.getAttribute("id") ?? names.join(" ")}`;
}

/** @param {Node} node */
function holdsTypedText(node) {
  return node instanceof HTMLFormElement && [...node.querySelectorAll("textarea")].some((field) => field.value !== field.defaultValue);
}

/** @param {Node} node */
const isLocal = (node) => node instanceof Element && node.hasAttribute("data-local");

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function morphAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !KEPT_ATTRIBUTES.has(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function morphChildren(old, fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const unpaired = new Map();
  for (const child of [...old.childNodes].filter((child) => !isLocal(child)).reverse()) {
    const key = keyOf(child);
    unpaired.set(key, unpaired.get(key) ?? []);
    unpaired.get(key)?.push(child);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const partner = unpaired.get(keyOf(child))?.pop();
    if (partner) morphNode(partner, child);
    return partner ?? child;
  });
  for (const gone of [...unpaired.values()].flat()) {
    if (gone instanceof Element && holdsTypedText(gone)) gone.setAttribute("data-outdated", "");
    else gone.remove();
  }
  // Moving an element costs it its focus and scrolling, so text nodes move instead where they can.
  const staying = new Set(wanted.filter((child) => child instanceof Element));
  let next = old.firstChild;
  for (const child of wanted) {
    if (child instanceof Element && child.parentNode === old) {
      while (next && !staying.has(/** @type {Element} */ (next))) next = next.nextSibling;
    }
    if (child === next) next = next.nextSibling;
    else old.insertBefore(child, next);
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function morphNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) old.nodeValue = fresh.nodeValue;
  else if (!old.hasAttribute("data-own")) {
    morphAttributes(old, fresh);
    morphChildren(old, fresh);
  }
}

/**
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh It is used up.
 */
export function morph(old, fresh) {
  const focused = document.activeElement;
  const rows = [...old.querySelectorAll("tr")].filter((row) => row.id).map((row) => ({ row, top: row.offsetTop }));
  morphNode(old, fresh);
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const { row, moved } of rows.map(({ row, top }) => ({ row, moved: top - row.offsetTop }))) {
    if (moved && row.isConnected) row.animate({ translate: [`0 ${moved}px`, "0 0"] }, { duration: 600, easing: "ease-in-out" });
  }
}
