// Decides from the counts of remainders mod 3.
#include <cstdlib>
#include <iostream>

int main() {
    std::ios::sync_with_stdio(false);
    int n, count[3] = {};
    std::cin >> n;
    for (int stone; std::cin >> stone;) count[stone % 3]++;
    bool wins = count[0] % 2 == 0 ? count[1] > 0 && count[2] > 0 : std::abs(count[1] - count[2]) > 2;
    std::cout << (wins ? "true" : "false") << '\n';
}
