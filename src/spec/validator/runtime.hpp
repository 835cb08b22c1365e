// Exits with 42 if standard input is valid. Otherwise it exits with 43 and says why.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <set>
#include <string>
#include <vector>

namespace spec {

__extension__ typedef __int128 Int;
__extension__ typedef unsigned __int128 Wide;
typedef std::vector<Int> List;
typedef std::vector<std::string> Words;

// Every value that one name has taken so far.
struct Column {
    List values;
    size_t start = 0;  // of the list that sum() and the like see
    Int length = 0;    // of the latest array or string
    Int turn = 0;      // of a repeat
};

inline constexpr Int big(long long high, long long low) { return Int(high) * 1000000000000000000LL + low; }
const Int LARGEST = big(1000000000000LL, 0), ENDLESS = 10 * LARGEST, MAX_VALUES = 25000000;

std::string input;
size_t at = 0, failed_at = 0;
bool line_is_empty = true;
bool undefined = false;  // by overflow, division by zero or an index past the end
const char *failed_rule = "";

// Keeps the failure that got furthest, since `one of` tries each branch.
inline bool fail(const char *rule) {
    if (at >= failed_at) failed_at = at, failed_rule = rule;
    undefined = false;
    return false;
}

inline Int no_value() { return undefined = true, 0; }
inline Int add(Int a, Int b) { Int c; return __builtin_add_overflow(a, b, &c) ? no_value() : c; }
inline Int subtract(Int a, Int b) { Int c; return __builtin_sub_overflow(a, b, &c) ? no_value() : c; }
inline Wide magnitude(Int a) { return a < 0 ? -Wide(a) : Wide(a); }
inline Int multiply(Int a, Int b) {
    Wide c;
    bool negative = (a < 0) != (b < 0);
    if (__builtin_mul_overflow(magnitude(a), magnitude(b), &c) || c > (~Wide(0) >> 1) + negative) return no_value();
    return Int(negative ? -c : c);
}
inline bool divides_badly(Int a, Int b) { return b == 0 || (b == -1 && magnitude(a) >> 127); }
inline Int modulo(Int a, Int b) { return divides_badly(a, b) ? no_value() : a % b < 0 ? Int(a % b + magnitude(b)) : a % b; }
inline Int divide(Int a, Int b) { return divides_badly(a, b) ? no_value() : a / b - (a % b < 0 ? (b > 0 ? 1 : -1) : 0); }
inline Int power(Int a, Int b) {
    if (b < 0 || b > 127) return no_value();
    Int c = 1;
    while (b--) c = multiply(c, a);
    return c;
}
inline Int lesser(Int a, Int b) { return std::min(a, b); }
inline Int greater(Int a, Int b) { return std::max(a, b); }
inline Int common_divisor(Int a, Int b) {
    Wide x = magnitude(a), y = magnitude(b);
    if ((x | y) >> 127) return no_value();
    while (y) x %= y, std::swap(x, y);
    return Int(x);
}
inline Int prime(Int value) {
    if (value < 2) return 0;
    if (value >> 64) return no_value();
    const Wide n = value, bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    for (Wide base : bases) if (n % base == 0) return n == base;
    const int twos = __builtin_ctzll((unsigned long long)(n - 1));
    for (Wide base : bases) {
        Wide x = 1;
        for (Wide e = (n - 1) >> twos; e; e >>= 1, base = base * base % n) if (e & 1) x = x * base % n;
        bool passes = x == 1;
        for (int i = 0; i < twos && !passes; i++, x = x * x % n) passes = x == n - 1;
        if (!passes) return 0;
    }
    return 1;
}

inline List::const_iterator first(const Column &c) { return c.values.begin() + std::min(c.start, c.values.size()); }
inline Int latest(const Column &c) { return c.values.empty() ? no_value() : c.values.back(); }
inline Int size_of(const Column &c) { return c.values.end() - first(c); }
inline Int sum_of(const Column &c) { return std::accumulate(first(c), c.values.end(), Int(0), add); }
inline Int min_of(const Column &c) { return size_of(c) ? *std::min_element(first(c), c.values.end()) : ENDLESS; }
inline Int max_of(const Column &c) { return size_of(c) ? *std::max_element(first(c), c.values.end()) : -ENDLESS; }
inline Int sorted(const Column &c) { return std::is_sorted(first(c), c.values.end()); }
inline Int occurrences(const Column &c, Int value) { return std::count(first(c), c.values.end(), value); }
inline Int item(const Column &c, Int index) { return index < 1 || index > size_of(c) ? no_value() : first(c)[index - 1]; }
inline bool all_differ(List values) {
    std::sort(values.begin(), values.end());
    return std::adjacent_find(values.begin(), values.end()) == values.end();
}
inline Int distinct(const Column &c) { return all_differ(List(first(c), c.values.end())); }
inline List last_values(const Column &c, Int count) { return List(c.values.end() - count, c.values.end()); }
inline List row(std::initializer_list<List> parts) {
    List all;
    for (const List &part : parts) all.push_back(part.size()), all.insert(all.end(), part.begin(), part.end());
    return all;
}

inline int peek() { return at < input.size() ? (unsigned char)input[at] : EOF; }
inline bool take(char c) { return peek() == c && ++at; }
inline bool sees(const std::string &text) { return input.compare(at, text.size(), text) == 0; }
inline bool line_ends() { return peek() == '\n' || peek() == EOF; }
inline bool token_ends() { return line_ends() || peek() == ' '; }
inline bool end_line() { return take('\n') && (line_is_empty = true); }
inline bool separator() {
    if (!line_is_empty && !take(' ')) return false;
    line_is_empty = false;
    return true;
}
inline bool take_word(const std::string &word) {
    if (!sees(word)) return false;
    at += word.size();
    return token_ends() || (at -= word.size(), false);
}

inline bool read_number(Column &c, Int low, Int high, int decimals, const List &listed = {}) {
    if (undefined || !separator()) return false;
    const bool negative = take('-');
    Int value = 0;
    auto digits = [&]() {
        int count = 0;
        for (; peek() >= '0' && peek() <= '9'; count++) value = std::min(value * 10 + (input[at++] - '0'), ENDLESS);
        return count;
    };
    const bool leading_zero = peek() == '0';
    const int whole = digits();
    int fraction = 0;
    if (take('.') && !(fraction = digits())) return false;
    if (!whole || (leading_zero && whole > 1) || fraction > decimals || (negative && !value && !fraction) || !token_ends()) return false;
    for (; fraction < decimals; fraction++) value = std::min(value * 10, ENDLESS);
    if (value > LARGEST) return false;
    c.values.push_back(value = negative ? -value : value);
    return low <= value && value <= high && (listed.empty() || std::binary_search(listed.begin(), listed.end(), value));
}

inline bool read_word(Column &c, const Words &words) {
    if (!separator()) return false;
    for (size_t i = 0; i < words.size(); i++) if (take_word(words[i])) return c.values.push_back(i), true;
    return false;
}

inline bool lengths_fit(Int least, Int most) { return !undefined && most >= std::max(least, Int(0)) && least <= MAX_VALUES; }

template <class Read> bool read_array(Column &c, Int least, Int most, Read read) {
    if (!lengths_fit(least, most)) return false;
    Int length = 0;
    for (; length < most && (length < least || !line_ends()); length++) if (!read()) return false;
    c.length = length;
    return true;
}

struct Alphabet {
    Words letters;
    int index[256];
    Alphabet(Words all) : letters(all) {
        std::fill(index, index + 256, -1);
        for (size_t i = 0; i < all.size(); i++) if (all[i].size() == 1) index[(unsigned char)all[i][0]] = int(i);
    }
    int next() const {
        if (peek() < 128) return peek() == EOF ? -1 : index[peek()];
        for (size_t i = 0; i < letters.size(); i++) if (sees(letters[i])) return int(i);
        return -1;
    }
};

inline bool read_string(Column &c, Int least, Int most, bool is_free, const Alphabet &alphabet) {
    if (!lengths_fit(least, most)) return false;
    c.length = 0;
    if (most > 0 && (line_is_empty || peek() == ' ') && peek() != '\n') {
        separator();
        for (int i; (is_free || c.length < most || peek() != ' ') && (i = alphabet.next()) >= 0; c.length++) {
            c.values.push_back(i);
            at += alphabet.letters[i].size();
        }
        if (!c.length || !token_ends()) return false;
    }
    return least <= c.length && c.length <= most;
}

inline bool rises(const Column &c) { return std::is_sorted(c.values.end() - c.length, c.values.end()); }
inline bool falls(const Column &c) { return std::is_sorted(c.values.rbegin(), c.values.rbegin() + c.length); }
inline bool trimmed(const Column &c, Int space) {
    return !c.length || (c.values.back() != space && c.values.end()[-c.length] != space);
}

// `ended` is null for a repeat whose count is stated.
inline bool read_turns(Column &c, Int least, Int most, bool (*ended)(), bool (*body)(), const char *rule) {
    if (!lengths_fit(least, most)) return fail(rule);
    Int turns = 0;
    for (; ended ? !ended() : turns < most; turns++) {
        if (turns == most) return fail(rule);
        c.turn = turns;
        if (!body()) return false;
    }
    c.length = turns;
    return turns >= least || fail(rule);
}

// Takes back what `branch` read if it does not fit.
inline bool try_branch(bool (*branch)(), std::initializer_list<Column *> columns) {
    static std::vector<size_t> sizes;
    const size_t start = at, base = sizes.size();
    const bool was_empty = line_is_empty;
    for (Column *c : columns) sizes.push_back(c->values.size());
    const bool fits = branch();
    if (!fits) {
        size_t i = base;
        for (Column *c : columns) c->values.resize(sizes[i++]);
        at = start, line_is_empty = was_empty;
    }
    sizes.resize(base);
    return fits;
}

enum Rules { SIMPLE = 1, LOOPLESS = 2, CONNECTED = 4, DIRECTED = 8, ACYCLIC = 16, ORDERED = 32 };

inline bool is_graph(Int vertices, Int first_label, const List &from, const List &to, int rules) {
    if (undefined || vertices < 0 || vertices > MAX_VALUES) return false;
    const size_t n = size_t(vertices);
    const bool is_dag = (rules & ACYCLIC) && (rules & DIRECTED);
    std::vector<size_t> parent(n), entering(n), ready;
    std::vector<std::vector<size_t>> leaving(is_dag ? n : 0);
    std::iota(parent.begin(), parent.end(), size_t(0));
    auto find = [&](size_t v) {
        while (parent[v] != v) v = parent[v] = parent[parent[v]];
        return v;
    };
    List pairs;
    size_t parts = n;
    for (size_t i = 0; i < from.size(); i++) {
        size_t u = size_t(from[i] - first_label), v = size_t(to[i] - first_label);
        if ((u == v && (rules & LOOPLESS)) || (u > v && (rules & ORDERED))) return false;
        if (!(rules & DIRECTED) && u > v) std::swap(u, v);
        if (rules & SIMPLE) pairs.push_back(Int(u) * vertices + Int(v));
        if (is_dag) leaving[u].push_back(v), entering[v]++;
        u = find(u), v = find(v);
        if (u != v) parent[std::max(u, v)] = std::min(u, v), parts--;
        else if ((rules & ACYCLIC) && !is_dag) return false;
    }
    for (size_t v = 0; v < leaving.size(); v++) if (!entering[v]) ready.push_back(v);
    for (size_t i = 0; i < ready.size(); i++) for (size_t v : leaving[ready[i]]) if (!--entering[v]) ready.push_back(v);
    return ready.size() == leaving.size() && all_differ(pairs) && (parts <= 1 || !(rules & CONNECTED));
}

inline int validate(bool (*root)()) {
    static char buffer[1 << 16];
    for (size_t got; (got = std::fread(buffer, 1, sizeof buffer, stdin)) > 0;) input.append(buffer, got);
    if (root() && (peek() == EOF || fail("the end of the input"))) return 42;
    const long line = 1 + long(std::count(input.begin(), input.begin() + failed_at, '\n'));
    std::fprintf(stderr, "line %ld does not fit: %s\n", line, failed_rule);
    return 43;
}
