// Walks one metre at a time: O(|a| + |b|).
#include <cstdio>

int main() {
    volatile double height = 0;  // volatile, so that every step is really taken
    int climb;
    while (scanf("%d", &climb) == 1) {
        for (; climb > 0; --climb) height = height + 1;
        for (; climb < 0; ++climb) height = height - 1;
    }
    printf("%lld\n", (long long)height);
}
