// Prints what generators/fan.rs prints.
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

const int STATIONS = 30000;
unsigned long long state;

struct Line {
    int from, to, fare;
};

int below(int bound) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (state >> 33) % bound;
}

int main(int, char** argv) {
    state = strtoull(argv[1], nullptr, 10);
    std::vector<Line> lines;
    for (int station = 2; station <= STATIONS; station++) {
        lines.push_back({station - 1, station, 1 + below(10)});
        lines.push_back({1, station, 1000 * station});
    }
    for (int last = lines.size() - 1; last > 0; last--) std::swap(lines[last], lines[below(last + 1)]);
    printf("%d %zu\n", STATIONS, lines.size());
    for (Line line : lines) printf("%d %d %d\n", line.from, line.to, line.fare);
}
