// What the published code comes to: a rule on the counts of remainders mod 3.
#include <cstdio>

int main() {
    int n, count[3] = {};
    if (std::scanf("%d", &n) != 1) return 1;
    for (int pile; std::scanf("%d", &pile) == 1;) count[pile % 3]++;
    bool wins = (count[1] > 0 && count[2] > 0) || (count[1] + count[2]) % 2 == 1;
    std::puts(wins ? "true" : "false");
}
