#include <cstdio>

int main() {
    int n;
    scanf("%d", &n);
    long long present = 0, handshakes = 0;
    for (long long members; n-- && scanf("%lld", &members) == 1; present += members)
        handshakes += present * members;
    printf("%lld\n", handshakes);
}
