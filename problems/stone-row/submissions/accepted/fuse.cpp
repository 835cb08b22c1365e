// Fuses peaks on a stack, then takes the larger end each turn.
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<long long> row;
    while (n--) {
        long long pile;
        std::cin >> pile;
        while (row.size() >= 2 && row[row.size() - 2] <= row.back() && row.back() >= pile) {
            pile += row[row.size() - 2] - row.back();
            row.resize(row.size() - 2);
        }
        row.push_back(pile);
    }
    long long margin = 0, sign = 1;
    for (int left = 0, right = int(row.size()) - 1; left <= right; sign = -sign) {
        margin += sign * (row[left] > row[right] ? row[left++] : row[right--]);
    }
    std::cout << (margin > 0 ? "true" : "false") << '\n';
}
