// The answer fits 64 signed bits, but the square of the sum does not.
#include <cstdio>

int main() {
    long long sum = 0, squares = 0, members;
    scanf("%*d");
    while (scanf("%lld", &members) == 1) sum += members, squares += members * members;
    long long twice = (unsigned long long)sum * sum - squares;
    printf("%lld\n", twice / 2);
}
