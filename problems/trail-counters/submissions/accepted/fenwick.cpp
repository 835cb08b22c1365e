#include <cstdio>
#include <vector>

// A Fenwick tree: cell `i` sums the `i & -i` counters that end at gate `i`.
std::vector<long long> cells;

long long up_to(int gate) { return gate == 0 ? 0 : cells[gate] + up_to(gate - (gate & -gate)); }

int main() {
    int n, queries;
    scanf("%d %d", &n, &queries);
    cells.resize(n + 1);
    const char* separator = "";
    for (int kind, gate, other; queries-- && scanf("%d %d %d", &kind, &gate, &other) == 3;) {
        if (kind == 1) {
            long long change = other - (up_to(gate) - up_to(gate - 1));
            for (; gate <= n; gate += gate & -gate) cells[gate] += change;
        } else {
            printf("%s%lld", separator, up_to(other) - up_to(gate - 1));
            separator = "\n";
        }
    }
    // Even with no answers, as the reference does: its bytes are locked.
    puts("");
}
