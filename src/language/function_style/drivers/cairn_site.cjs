// What a function-style solution may use without defining it: nodes, queues, heaps and a few lodash functions.
"use strict";

/** @typedef {(a: any, b: any) => number} Compare */
/** @typedef {(item: any) => any} Key */

/** @type {Key} */
const orNull = (item) => (item === undefined ? null : item);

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
  /** @param {any[]} items */
  constructor(items = []) {
    /** @type {Map<number, any>} */
    this._items = new Map();
    this._first = 0;
    items.forEach((item) => this.pushBack(item));
  }
  /** @param {any[]} items */
  static fromArray(items) { return new this(items); }
  size() { return this._items.size; }
  isEmpty() { return this.size() === 0; }
  clear() { this._items.clear(); }
  front() { return orNull(this._items.get(this._first)); }
  back() { return orNull(this._items.get(this._first + this.size() - 1)); }
  toArray() { return Array.from({ length: this.size() }, (_, index) => this._items.get(this._first + index)); }
  /** @param {any} item */
  pushFront(item) { this._items.set(--this._first, item); return this; }
  /** @param {any} item */
  pushBack(item) { this._items.set(this._first + this.size(), item); return this; }
  popFront() { const item = this.front(); this._items.delete(this._first++); return item; }
  popBack() { const item = this.back(); this._items.delete(this._first + this.size() - 1); return item; }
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
  /** @param {Compare | {compare: Compare}} order */
  constructor(order) {
    /** @type {any[]} */
    this._heap = [];
    this._compare = typeof order === "function" ? order : order.compare;
  }
  /**
   * @param {any[]} items
   * @param {any} order
   */
  static fromArray(items, order) { return items.reduce((queue, item) => queue.enqueue(item), new this(order)); }
  size() { return this._heap.length; }
  isEmpty() { return this.size() === 0; }
  clear() { this._heap = []; }
  front() { return orNull(this._heap[0]); }
  back() { return orNull(this.toArray().pop()); }
  toArray() { return [...this._heap].sort(this._compare); }
  /** @param {any} item */
  push(item) { return this.enqueue(item); }
  pop() { return this.dequeue(); }

  /** @param {any} item */
  enqueue(item) {
    const heap = this._heap;
    let at = heap.length;
    for (; at > 0 && this._compare(heap[(at - 1) >> 1], item) > 0; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = item;
    return this;
  }

  dequeue() {
    const heap = this._heap;
    const [first, item] = [this.front(), heap.pop()];
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && this._compare(heap[child], heap[child + 1]) > 0) child++;
      if (!(this._compare(item, heap[child]) > 0)) break;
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
  groupBy: (items, key = itself) => {
    const groups = Object.create(null);
    for (const item of items) {
      const name = keyOf(key)(item);
      if (!groups[name]) groups[name] = [];
      groups[name].push(item);
    }
    return groups;
  },
  countBy: (items, key) => {
    const groups = ofArrays.groupBy(items, key);
    for (const name of Object.keys(groups)) groups[name] = groups[name].length;
    return { ...groups };
  },
};

const _ = {
  ...ofArrays,
  /** @type {Key} */
  cloneDeep: (value) => require("v8").deserialize(require("v8").serialize(value)),
  /** @type {(a: any, b: any) => boolean} */
  isEqual: (a, b) => require("util").isDeepStrictEqual(a, b),
  /** @type {(start: number, end?: number, step?: number) => number[]} */
  range: (start, end, step) => {
    const [from, to] = end === undefined ? [0, start] : [start, end];
    const stride = step !== undefined ? step : from <= to ? 1 : -1;
    return Array.from({ length: Math.ceil((to - from) / (stride || 1)) }, (_, index) => from + index * stride);
  },
};

module.exports = { ListNode, TreeNode, Deque, Queue, PriorityQueue, MinPriorityQueue, MaxPriorityQueue, _ };
