// A double is exact only up to 2^53.
#include <cstdio>

int main() {
    double present = 0, handshakes = 0;
    int members;
    scanf("%*d");
    while (scanf("%d", &members) == 1) handshakes += present * members, present += members;
    printf("%.0f\n", handshakes);
}
