// What a function-style solution may use without defining it: nodes, queues, heaps and a few lodash functions.
"use strict";

/** @typedef {(a: any, b: any) => number} Compare */
/** @typedef {(item: any) => any} Key */

class ListNode {
  /** @param {ListNode | null} next */
  constructor(val = 0, next = null) {
    this.val = val;
    this.next = next;
  }
}

class TreeNode {
  /**
   * @param {TreeNode | null} left
   * @param {TreeNode | null} right
   */
  constructor(val = 0, left = null, right = null) {
    this.val = val;
    this.left = left;
    this.right = right;
  }
}

class Deque {
  /** @type {Map<number, any>} */
  #items = new Map();
  #first = 0;

  /** @param {any[]} items */
  constructor(items = []) {
    items.forEach((item) => this.pushBack(item));
  }
  /** @param {any[]} items */
  static fromArray(items) { return new this(items); }
  size() { return this.#items.size; }
  isEmpty() { return this.size() === 0; }
  clear() { this.#items.clear(); }
  front() { return this.#items.get(this.#first) ?? null; }
  back() { return this.#items.get(this.#first + this.size() - 1) ?? null; }
  toArray() { return Array.from({ length: this.size() }, (_, index) => this.#items.get(this.#first + index)); }
  /** @param {any} item */
  pushFront(item) { this.#items.set(--this.#first, item); return this; }
  /** @param {any} item */
  pushBack(item) { this.#items.set(this.#first + this.size(), item); return this; }
  popFront() { const item = this.front(); this.#items.delete(this.#first++); return item; }
  popBack() { const item = this.back(); this.#items.delete(this.#first + this.size() - 1); return item; }
}

class Queue extends Deque {
  /** @param {any} item */
  enqueue(item) { return this.pushBack(item); }
  /** @param {any} item */
  push(item) { return this.pushBack(item); }
  dequeue() { return this.popFront(); }
  pop() { return this.popFront(); }
}

class PriorityQueue {
  /** @type {any[]} */
  #heap = [];
  #compare;

  /** @param {Compare | {compare: Compare}} order */
  constructor(order) {
    this.#compare = typeof order === "function" ? order : order.compare;
  }
  /**
   * @param {any[]} items
   * @param {any} order
   */
  static fromArray(items, order) { return items.reduce((queue, item) => queue.enqueue(item), new this(order)); }
  size() { return this.#heap.length; }
  isEmpty() { return this.size() === 0; }
  clear() { this.#heap = []; }
  front() { return this.#heap[0] ?? null; }
  back() { return this.toArray().pop() ?? null; }
  toArray() { return [...this.#heap].sort(this.#compare); }
  /** @param {any} item */
  push(item) { return this.enqueue(item); }
  pop() { return this.dequeue(); }

  /** @param {any} item */
  enqueue(item) {
    const heap = this.#heap;
    let at = heap.length;
    for (; at > 0 && this.#compare(heap[(at - 1) >> 1], item) > 0; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = item;
    return this;
  }

  dequeue() {
    const heap = this.#heap;
    const [first, item] = [this.front(), heap.pop()];
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && this.#compare(heap[child], heap[child + 1]) > 0) child++;
      if (!(this.#compare(item, heap[child]) > 0)) break;
      heap[at] = heap[child];
    }
    if (heap.length) heap[at] = item;
    return first;
  }
}

/** @type {Compare} */
const ascending = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
/** @type {Key} */
const itself = (item) => item;
/** @type {(key: Key | string | number) => Key} */
const keyOf = (key) => (typeof key === "function" ? key : (item) => item[key]);

class MinPriorityQueue extends PriorityQueue {
  /** @param {Key | {compare: Compare}} key */
  constructor(key = itself) {
    super(typeof key === "function" ? (a, b) => ascending(key(a), key(b)) : key);
  }
}

class MaxPriorityQueue extends PriorityQueue {
  /** @param {Key | {compare: Compare}} key */
  constructor(key = itself) {
    super(typeof key === "function" ? (a, b) => ascending(key(b), key(a)) : key);
  }
}

/** @type {Record<string, (items: any[], key?: any) => any>} */
const ofArrays = {
  sum: (items) => ofArrays.sumBy(items, itself),
  sumBy: (items, key) => items.map((item) => keyOf(key)(item)).reduce((total, item) => total + item, 0),
  min: (items) => ofArrays.minBy(items, itself),
  max: (items) => ofArrays.maxBy(items, itself),
  minBy: (items, key) => items.reduce((best, item) => (keyOf(key)(item) < keyOf(key)(best) ? item : best), items[0]),
  maxBy: (items, key) => items.reduce((best, item) => (keyOf(key)(item) > keyOf(key)(best) ? item : best), items[0]),
  last: (items) => items[items.length - 1],
  uniq: (items) => [...new Set(items)],
  sortBy: (items, key = itself) => [...items].sort((a, b) => ascending(keyOf(key)(a), keyOf(key)(b))),
  groupBy: (items, key = itself) =>
    [...items].reduce((groups, item) => ((groups[keyOf(key)(item)] ??= []).push(item), groups), Object.create(null)),
  countBy: (items, key) =>
    Object.fromEntries(Object.entries(ofArrays.groupBy(items, key)).map(([name, group]) => [name, group.length])),
};

const _ = {
  ...ofArrays,
  /** @type {Key} */
  cloneDeep: (value) => structuredClone(value),
  /** @type {(a: any, b: any) => boolean} */
  isEqual: (a, b) => require("util").isDeepStrictEqual(a, b),
  /** @type {(start: number, end?: number, step?: number) => number[]} */
  range: (start, end, step) => {
    const [from, to] = end === undefined ? [0, start] : [start, end];
    const stride = step ?? (from <= to ? 1 : -1);
    return Array.from({ length: Math.ceil((to - from) / (stride || 1)) }, (_, index) => from + index * stride);
  },
};

module.exports = { ListNode, TreeNode, Deque, Queue, PriorityQueue, MinPriorityQueue, MaxPriorityQueue, _ };
