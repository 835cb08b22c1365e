/* Fuses peaks on a stack, then takes the larger end each turn. */
#include <stdio.h>

static long long row[100000];

int main(void) {
    int n, size = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (n--) {
        long long pile;
        if (scanf("%lld", &pile) != 1) return 1;
        while (size >= 2 && row[size - 2] <= row[size - 1] && row[size - 1] >= pile) {
            pile += row[size - 2] - row[size - 1];
            size -= 2;
        }
        row[size++] = pile;
    }
    long long margin = 0, sign = 1;
    for (int left = 0, right = size - 1; left <= right; sign = -sign) {
        margin += sign * (row[left] > row[right] ? row[left++] : row[right--]);
    }
    puts(margin > 0 ? "true" : "false");
    return 0;
}
