#include <cstdio>
#include <vector>

int main() {
    int n, all = 0;
    scanf("%d", &n);
    std::vector<int> piles(n);
    for (int& pile : piles) {
        scanf("%d", &pile);
        all ^= pile;
    }
    for (int index = 0; index < n; index++) {
        int left = piles[index] ^ all;
        if (left < piles[index]) {
            printf("%d %d\n", index + 1, piles[index] - left);
            return 0;
        }
    }
    puts("lose");
}
