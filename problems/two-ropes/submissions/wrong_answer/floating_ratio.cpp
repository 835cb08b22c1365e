// Compares with the golden ratio in floating point.
#include <cstdio>

bool wins(long long a, long long b) { return b > 0 && (a == b || a > b * 1.6180339887498948482L); }

int main() {
    long long a, b, cut;
    scanf("%lld %lld", &a, &b);
    bool my_turn = a > b ? wins(a, b) : wins(b, a);
    puts(my_turn ? "first" : "second");
    for (; a > 0 && b > 0; my_turn = !my_turn) {
        long long &longer = a > b ? a : b, shorter = a > b ? b : a, rest = longer % shorter;
        if (my_turn) printf("%lld\n", cut = longer - rest - (wins(shorter, rest) ? shorter : 0));
        else if (fflush(stdout), scanf("%lld", &cut) != 1) return 0;
        longer -= cut;
    }
}
