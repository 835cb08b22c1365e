// Forgets that the sum may be negative.
#include <cstdio>

int main() {
    unsigned a, b;
    scanf("%u %u", &a, &b);
    printf("%u\n", a + b);
}
