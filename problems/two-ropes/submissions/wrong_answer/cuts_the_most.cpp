// Counts the steps of Euclid's algorithm, as if the judge too always cut as much as it could.
#include <cstdio>

bool odd_steps(long long a, long long b) { return b > 0 && !odd_steps(b, a % b); }

int main() {
    long long a, b, cut;
    scanf("%lld %lld", &a, &b);
    bool my_turn = a > b ? odd_steps(a, b) : odd_steps(b, a);
    puts(my_turn ? "first" : "second");
    for (; a > 0 && b > 0; my_turn = !my_turn) {
        long long &longer = a > b ? a : b, shorter = a > b ? b : a;
        if (my_turn) printf("%lld\n", cut = longer - longer % shorter);
        else if (fflush(stdout), scanf("%lld", &cut) != 1) return 0;
        longer -= cut;
    }
}
