// The margin of every interval, shortest first. Right, but O(n^2).
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> piles(n);
    for (auto& pile : piles) std::cin >> pile;
    std::vector<long long> margin = piles;
    for (int first = n - 2; first >= 0; first--) {
        for (int last = first + 1; last < n; last++) {
            margin[last] = std::max(piles[first] - margin[last], piles[last] - margin[last - 1]);
        }
    }
    std::cout << (margin[n - 1] > 0 ? "true" : "false") << '\n';
}
