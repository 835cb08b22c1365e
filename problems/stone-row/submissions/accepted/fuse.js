// Fuses peaks on a stack, then takes the larger end each turn.
"use strict";

const piles = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).slice(1).map(Number);
/** @type {number[]} */
const row = [];
for (let pile of piles) {
  while (row.length >= 2 && row[row.length - 2] <= row[row.length - 1] && row[row.length - 1] >= pile) {
    const [before, peak] = row.splice(-2);
    pile += before - peak;
  }
  row.push(pile);
}
let margin = 0;
for (let left = 0, right = row.length - 1, sign = 1; left <= right; sign = -sign) {
  margin += sign * (row[left] > row[right] ? row[left++] : row[right--]);
}
console.log(String(margin > 0));
