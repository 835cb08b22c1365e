#include <cstdio>
#include <utility>

// Whether the player to move wins.
bool wins(long long longer, long long shorter) {
    return shorter > 0 && (longer / shorter > 1 || !wins(shorter, longer % shorter));
}

int main() {
    long long longer, shorter;
    scanf("%lld %lld", &longer, &shorter);
    if (longer < shorter) std::swap(longer, shorter);
    bool my_turn = wins(longer, shorter);
    puts(my_turn ? "first" : "second");
    fflush(stdout);
    for (long long cut; shorter > 0; my_turn = !my_turn) {
        if (my_turn) {
            long long rest = longer % shorter;
            cut = longer - rest - (wins(shorter, rest) ? shorter : 0);
            printf("%lld\n", cut);
            fflush(stdout);
        } else if (scanf("%lld", &cut) != 1) {
            return 0;
        }
        longer -= cut;
        if (longer < shorter) std::swap(longer, shorter);
    }
}
