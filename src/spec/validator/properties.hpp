
inline List list_of(const Column &c) { return List(first(c), c.values.end()); }
inline Int xor_of(const Column &c) { return std::accumulate(first(c), c.values.end(), Int(0), [](Int a, Int b) { return a ^ b; }); }

// Kept as the days since 1970-01-01.
inline bool read_date(Column &c, Int low, Int high, char mark) {
    if (!separator()) return false;
    int parts[3] = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        if (i && !take(mark)) return false;
        for (int digits = i ? 2 : 4; digits--;) {
            if (peek() < '0' || peek() > '9') return false;
            parts[i] = parts[i] * 10 + (input[at++] - '0');
        }
    }
    const int year = parts[0], month = parts[1], day = parts[2], from_march = year - (month < 3);
    const int last = month == 2 ? 28 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)) : 30 + (month + month / 8) % 2;
    if (year < 1 || month < 1 || month > 12 || day < 1 || day > last || !token_ends()) return false;
    const int leap_days = from_march / 4 - from_march / 100 + from_march / 400;
    c.values.push_back(365 * from_march + leap_days + (153 * ((month + 9) % 12) + 2) / 5 + day - 719469);
    return low <= c.values.back() && c.values.back() <= high;
}

inline std::vector<std::vector<size_t>> neighbours(const List &from, const List &to) {
    std::vector<std::vector<size_t>> all(2);
    for (size_t i = 0; i < from.size(); i++) {
        const size_t u = size_t(from[i]), v = size_t(to[i]);
        if (std::max(u, v) >= all.size()) all.resize(std::max(u, v) + 1);
        all[u].push_back(v), all[v].push_back(u);
    }
    return all;
}
inline Int degree(const List &from, const List &to) {
    size_t most = 0;
    for (const auto &around : neighbours(from, to)) most = std::max(most, around.size());
    return most;
}
inline Int depth(const List &from, const List &to, size_t root) {
    const auto all = neighbours(from, to);
    std::vector<int> distance(all.size(), -1);
    std::vector<size_t> queue(1, root);
    distance[root] = 0;
    for (size_t i = 0; i < queue.size(); i++)
        for (size_t v : all[queue[i]]) if (distance[v] < 0) distance[v] = distance[queue[i]] + 1, queue.push_back(v);
    return distance[queue.back()];
}

inline List spell(List letters, const List &meanings) {
    for (Int &letter : letters) letter = meanings[size_t(letter)];
    return letters;
}
inline Int order(const List &a, const List &b) { return (b < a) - (a < b); }
inline Int balanced(const List &brackets) {
    List open;
    for (Int bracket : brackets) {
        if (bracket > 0) open.push_back(bracket);
        if (bracket >= 0) continue;
        if (open.empty() || open.back() != -bracket) return 0;
        open.pop_back();
    }
    return open.empty();
}
inline Int made_of(const List &letters, std::initializer_list<List> words) {
    std::vector<bool> ends_word(letters.size() + 1);
    ends_word[0] = true;
    for (size_t i = 0; i < letters.size(); i++)
        for (const List &word : words)
            if (ends_word[i] && i + word.size() <= letters.size() && std::equal(word.begin(), word.end(), letters.begin() + i))
                ends_word[i + word.size()] = true;
    return bool(ends_word.back());
}

inline Int symmetric(const List &cells) {
    size_t side = 0;
    while ((side + 1) * (side + 1) <= cells.size()) side++;
    for (size_t i = 0; i < side * side; i++) if (cells[i] != cells[i % side * side + i / side]) return 0;
    return 1;
}
inline Int distinct_rows(std::initializer_list<List> lists) {
    std::vector<List> rows(lists.begin()->size());
    for (const List &list : lists) {
        if (list.size() != rows.size()) return no_value();
        for (size_t i = 0; i < rows.size(); i++) rows[i].push_back(list[i]);
    }
    return std::set<List>(rows.begin(), rows.end()).size() == rows.size();
}

typedef std::pair<Int, Int> Point;
struct Polygon {
    List x, y;
    size_t n;
    Polygon(const List &xs, const List &ys) : x(xs), y(ys), n(xs.size() == ys.size() ? xs.size() : size_t(no_value())) {}
    Point operator[](size_t i) const { return Point(x[i % n], y[i % n]); }
    bool reverses(size_t i) const { return ((*this)[i] < (*this)[i + 1]) != ((*this)[i + 1] < (*this)[i + 2]); }
};
inline int turn(Point a, Point b, Point c) {
    const Int cross = (b.first - a.first) * (c.second - a.second) - (b.second - a.second) * (c.first - a.first);
    return (cross > 0) - (cross < 0);
}
inline Int clockwise(const Polygon &p) {
    Wide area = 0;
    for (size_t i = 0; i < p.n; i++) area += Wide(p[i].first * p[i + 1].second - p[i].second * p[i + 1].first);
    return Int(area >> 127);
}
inline Int convex_polygon(const Polygon &p) {
    Int turns = 0, reversals = 0;
    for (size_t i = 0; i < p.n; i++) turns += turn(p[i], p[i + 1], p[i + 2]), reversals += p.reverses(i);
    return p.n >= 3 && magnitude(turns) == p.n && reversals == 2;
}
inline Int simple_polygon(const Polygon &p) {
    for (size_t i = 0; i < p.n; i++) {
        const Point a = p[i], b = p[i + 1];
        if (a == b || (turn(a, b, p[i + 2]) == 0 && p.reverses(i))) return 0;
        for (size_t j = i + 2; j < p.n - (i == 0); j++) {
            const Point c = p[j], d = p[j + 1];
            if (std::max(a, b) < std::min(c, d) || std::max(c, d) < std::min(a, b)) continue;
            if (turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0) return 0;
        }
    }
    return p.n >= 3;
}
