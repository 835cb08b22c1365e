// Goes through every length that the longer rope can be cut to: O(a / b).
#include <cstdio>

// The cut that leaves a lost position, or 0 if there is none.
long long winning_cut(long long a, long long b) {
    if (a < b) return winning_cut(b, a);
    if (b == 0) return 0;
    volatile long long lost = -1;  // volatile, so that every length is really looked at
    if (!winning_cut(b, a % b)) lost = a % b;
    // A length is lost when no shorter one is.
    for (long long left = a % b + b; left < a; left += b)
        if (lost < 0) lost = left;
    return lost < 0 ? 0 : a - lost;
}

int main() {
    long long a, b, cut;
    scanf("%lld %lld", &a, &b);
    bool my_turn = winning_cut(a, b);
    puts(my_turn ? "first" : "second");
    for (; a > 0 && b > 0; my_turn = !my_turn) {
        if (my_turn) printf("%lld\n", cut = winning_cut(a, b));
        else if (fflush(stdout), scanf("%lld", &cut) != 1) return 0;
        (a > b ? a : b) -= cut;
    }
}
