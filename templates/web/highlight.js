// Colours source code, a line at a time. It knows only tokens, which is enough for that.

const C_WORDS = "auto break case const continue default do else enum extern goto if for inline return sizeof static struct switch typedef union volatile while";
const C_TYPES = "bool char double float int long short signed unsigned void size_t int64_t uint64_t";
const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$(?![^]))`;
const STRING = String.raw`"(?:\\[^]|[^"\\\n])*"?`;
const CHARACTER = String.raw`'(?:\\.[^'\n]{0,8}|[^'\\\n])'`;
const SINGLE_QUOTED = String.raw`'(?:\\[^]|[^'\\\n])*'?`;
/** @param {string} quotes */
const spanning = (quotes) => String.raw`${quotes}[^]*?(?:${quotes}|$(?![^]))`;

/** @typedef {{ keywords: string, types?: string, comment?: string, strings?: string[], directive?: string }} Grammar */

/** @type {Grammar} */
const PYTHON = {
  keywords: "and as assert async await break class continue def del elif else except False finally for from global if import in is lambda None nonlocal not or pass raise return True try while with yield",
  types: "bool dict float input int len list map max min print range set sorted str sum tuple",
  comment: "#.*",
  strings: [spanning('"""'), spanning("'''"), STRING, SINGLE_QUOTED],
};

/** By language id. @type {Record<string, Grammar>} */
const GRAMMARS = {
  c: { keywords: `${C_WORDS} NULL true false`, types: C_TYPES, directive: String.raw`^[ \t]*#\s*\w+(?: *<.*?>)?` },
  cpp: {
    keywords: `${C_WORDS} catch class constexpr decltype delete false friend namespace new nullptr operator private protected public template this throw true try typename using virtual`,
    types: `${C_TYPES} array map pair set string vector`,
    directive: String.raw`^[ \t]*#\s*\w+(?: *<.*?>)?`,
  },
  go: {
    keywords: "break case chan const continue default defer else false for func go goto if import interface map nil package range return select struct switch true type var",
    types: "bool byte error float64 int int32 int64 rune string uint uint64",
    strings: [spanning("`"), STRING, CHARACTER],
  },
  java: {
    keywords: "abstract break case catch class continue default do else enum extends false final finally for if implements import instanceof interface new null package private protected public record return static super switch this throw throws true try var while",
    types: "boolean byte char double float int long short void String",
    strings: [spanning('"""'), STRING, CHARACTER],
  },
  javascript: {
    keywords: "async await break case catch class const continue default delete do else export extends false finally for function if import in instanceof let new null of return switch this throw true try typeof undefined var while yield",
    strings: [spanning("`"), STRING, SINGLE_QUOTED],
  },
  kotlin: {
    keywords: "as break class continue data do else false for fun if import in is null object override package private return this throw true try val var when while",
    types: "Boolean Char Double Int Long String",
    strings: [spanning('"""'), STRING, CHARACTER],
  },
  rust: {
    keywords: "as break const continue crate dyn else enum false fn for if impl in let loop match mod move mut pub ref return self Self static struct trait true type unsafe use where while",
    types: "bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize Option String Vec",
    directive: String.raw`#!?\[.*?\]`,
  },
  python: PYTHON,
  python2: PYTHON,
  pypy: PYTHON,
};

/** @param {string} language */
export const indentsAfterColon = (language) => GRAMMARS[language] === PYTHON;

/** @param {Grammar} grammar */
function patternOf({ keywords, types, comment = COMMENT, strings = [STRING, CHARACTER], directive }) {
  /** @param {string} [words] */
  const anyOf = (words) => words && String.raw`\b(?:${words.replaceAll(" ", "|")})\b`;
  const number = String.raw`\b\d(?:[\w.]|'(?=\d))*`;
  const kinds = { comment, string: strings.join("|"), directive, number, keyword: anyOf(keywords), type: anyOf(types) };
  const groups = Object.entries(kinds).filter(([, pattern]) => pattern);
  return new RegExp(groups.map(([kind, pattern]) => `(?<${kind}>${pattern})`).join("|"), "gm");
}

/** A piece of text and its kind, which is empty for plain text. @typedef {[string, string]} Token */

/**
 * The tokens of each line. A language that is not known here is all plain.
 * @param {string} source
 * @param {string} language
 */
export function tokenise(source, language) {
  /** @type {Token[][]} */
  const lines = [[]];
  /** @param {string} text @param {string} kind */
  function add(text, kind) {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (part) lines[lines.length - 1].push([part, kind]);
    }
  }
  let end = 0;
  for (const match of Object.hasOwn(GRAMMARS, language) ? source.matchAll(patternOf(GRAMMARS[language])) : []) {
    add(source.slice(end, match.index), "");
    add(match[0], Object.entries(match.groups ?? {}).find(([, text]) => text !== undefined)?.[0] ?? "");
    end = match.index + match[0].length;
  }
  add(source.slice(end), "");
  return lines;
}

/** @param {Token[]} tokens */
export function drawLine(tokens) {
  const line = document.createElement("span");
  for (const [text, kind] of tokens) {
    line.append(kind ? Object.assign(document.createElement("span"), { className: `token-${kind}`, textContent: text }) : text);
  }
  return line;
}
