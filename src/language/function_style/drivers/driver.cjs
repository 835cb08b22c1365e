// Reads a function's arguments, calls it, and prints its result, in the plain form or as JSON.
// This file and cairn_site.cjs keep to what Node 10 has: no `??`, `?.`, class fields or `globalThis`.
"use strict";

const fs = require("fs");
const path = require("path");
const vm = require("vm");
const site = require("./cairn_site.cjs");

/** Reads either form. A size is a length, -1 if it comes with the array, or -2 - k if it is parameter k. */
class Reader {
  /**
   * @param {string} text
   * @param {boolean} json
   */
  constructor(text, json) {
    this.text = text;
    this.json = json;
    this.at = 0;
    /** @type {number[]} */
    this.earlier = [];
  }

  peek() {
    while (this.text.charCodeAt(this.at) <= 32 || (this.json && this.text[this.at] === ",")) this.at++;
    return this.text[this.at];
  }

  passBracket() {
    this.peek();
    this.at++;
  }

  word() {
    const quoted = this.peek() === '"' && this.json;
    const { text, at: start } = this;
    this.at++;
    if (quoted) {
      while (this.at < text.length && text[this.at] !== '"') this.at += text[this.at] === "\\" ? 2 : 1;
      return String(JSON.parse(text.slice(start, ++this.at)));
    }
    while (text.charCodeAt(this.at) > 32 && !(this.json && (text[this.at] === "," || text[this.at] === "]"))) this.at++;
    return text.slice(start, this.at);
  }

  /**
   * @param {string} kind
   * @param {number[]} sizes
   * @returns {any}
   */
  read(kind, sizes) {
    if (kind === "any" && this.peek() === "[") return this.array(kind, [-1]);
    if (kind === "any") return this.peek() === '"' ? this.word() : JSON.parse(this.word());
    if (sizes.length) return this.array(kind, sizes);
    if (kind === "ListNode") {
      return this.array("int", [-1]).reduceRight((next, value) => new site.ListNode(value, next), null);
    }
    if (kind === "TreeNode") return tree(this.array("string", [-1]));
    if (kind === "char" && !this.json) return this.peek() && this.text[this.at++];
    const word = this.word();
    if (kind === "string" || kind === "char") return word;
    if (kind === "bool") return word === "true" || word === "1";
    return kind === "long" && !Number.isSafeInteger(Number(word)) ? BigInt(word) : Number(word);
  }

  /**
   * @param {string} kind
   * @param {number[]} sizes
   */
  array(kind, [size, ...inner]) {
    const items = [];
    if (this.json) {
      this.peek();
      for (this.at++; this.peek() && this.peek() !== "]"; ) items.push(this.read(kind, inner));
      this.at++;
    } else {
      const length = size >= 0 ? size : size === -1 ? Number(this.word()) : this.earlier[-2 - size];
      while (items.length < length) items.push(this.read(kind, inner));
    }
    return items;
  }
}

/** @param {string[]} words */
function tree(words) {
  const nodes = words.map((word) => (word === "null" ? null : new site.TreeNode(Number(word))));
  for (let index = 0, slots = 1; index < slots && index < nodes.length; index++) {
    const node = nodes[index];
    if (node) [node.left, node.right] = [nodes[slots++] || null, nodes[slots++] || null];
  }
  return nodes[0] || null;
}

/**
 * @param {any} first
 * @param {string} kind
 */
function flatten(first, kind) {
  const order = [first];
  for (const node of order) if (node) order.push(...(kind === "ListNode" ? [node.next] : [node.left, node.right]));
  while (order.length && !order[order.length - 1]) order.pop();
  return order.map((node) => (node ? node.val : null));
}

/**
 * @param {any} value
 * @param {string} kind
 * @param {number[]} sizes
 * @param {boolean} json
 * @returns {string}
 */
function show(value, kind, sizes, json) {
  const isNode = kind === "ListNode" || kind === "TreeNode";
  if (isNode && !sizes.length) return show(flatten(value, kind), "int", [-1], json);
  if (value === null || value === undefined) return String(value);
  if (kind === "any" && typeof value === "object" && "val" in value) {
    return show(value, "left" in value ? "TreeNode" : "ListNode", [], json);
  }
  if (kind === "any" ? typeof value === "object" : sizes.length) {
    const inner = sizes.slice(1);
    const items = Array.from(value, (item) => show(item, kind, inner, json));
    const gap = inner.length || isNode || kind === "string" ? "\n" : kind === "char" ? "" : " ";
    return json ? `[${items.join(",")}]` : (sizes[0] === -1 ? `${items.length}\n` : "") + items.join(gap);
  }
  if (kind === "bool" && (value === 0 || value === 1)) return String(value === 1);
  if (kind === "double") return Number(value).toFixed(json ? 5 : 9);
  return json && typeof value === "string" ? JSON.stringify(value) : String(value);
}

/**
 * Loads the solution, prints what `solve` then gives, and sends all that they print to stderr.
 * @param {string} file
 * @param {() => string} solve
 */
function answer(file, solve) {
  Object.defineProperty(process, "stdout", { get: () => process.stderr });
  // Node 10's console has taken hold of the real one already.
  Object.defineProperty(console, "_stdout", { get: () => process.stderr });
  Object.assign(global, site, { require, module, exports });
  let output;
  try {
    vm.runInThisContext(fs.readFileSync(path.join(__dirname, file), "utf8"), { filename: file });
    output = Buffer.from(`${solve()}\n`);
  } catch (error) {
    const lines = String(error instanceof Error ? error.stack : error).split("\n");
    console.error(lines.filter((line) => !line.includes(__filename) && !/node:|[( ]internal\/|\(vm\.js:/.test(line)).join("\n"));
    process.exitCode = 1;
    return;
  }
  for (let done = 0; done < output.length; ) done += fs.writeSync(1, output, done);
}

/**
 * @param {string} file
 * @param {string} name
 * @param {number} index
 * @param {number} opener
 * @param {number} inPlace
 * @param {string} plan
 */
function run(file, name, index, opener, inPlace, plan) {
  const text = fs.readFileSync(0, "utf8");
  const json = index < 0 ? opener === 1 : text.trimStart().split(/\s+/, index + 1)[index].charCodeAt(0) === opener;
  const types = plan.split(" ").map((type) => type.split(","));
  const [resultKind, ...resultSizes] = types.pop() || [];
  const reader = new Reader(text, json);
  /** @type {any[]} */
  const values = [];
  for (const [kind, ...sizes] of types) {
    const value = kind === "_" && json ? 0 : reader.read(kind, sizes.map(Number));
    reader.earlier.push(value);
    if (kind !== "_") values.push(value);
  }
  answer(file, () => {
    const method = `((solution) => solution.${name}.bind(solution))(new Solution())`;
    const result = vm.runInThisContext(`typeof ${name} === "function" ? ${name} : ${method}`)(...values);
    return show(inPlace < 0 ? result : values[inPlace], resultKind, resultSizes.map(Number), json);
  });
}

/**
 * Makes an object and calls its methods. `plan` has a line for each: two names, and then its types.
 * @param {string} file
 * @param {string} plan
 */
function design(file, plan) {
  const reader = new Reader(fs.readFileSync(0, "utf8"), true);
  const lines = plan.split(";").map((line) => line.split(" "));
  const calls = reader.array("string", [-1]);
  answer(file, () => {
    /** @type {any} */
    let instance;
    const results = calls.map((called, index) => {
      const [, name, ...codes] = (index && lines.find((line) => line[0] === called)) || lines[0];
      const types = codes.map((code) => code.split(","));
      const [resultKind, ...resultSizes] = types.pop() || [];
      // Two brackets stand before each list of arguments.
      reader.passBracket();
      reader.passBracket();
      const values = types.map(([kind, ...sizes]) => reader.read(kind, sizes.map(Number)));
      const result = index ? instance[name](...values) : (instance = new (vm.runInThisContext(name))(...values));
      return resultKind === "void" ? "null" : show(result, resultKind, resultSizes.map(Number), true);
    });
    return `[${results.join(",")}]`;
  });
}

module.exports = { run, design };
