// Brackets left open by one log find partners in the next.
#include <cstdio>

char moves[200001];
int before_open[200000], open;

int main() {
    int t, n;
    scanf("%d", &t);
    while (t--) {
        scanf("%d %s", &n, moves);
        long long trips = 0;
        for (int i = 0, ending = 0; i < n; ++i) {
            if (moves[i] == '(') before_open[open++] = ending, ending = 0;
            else trips += ending = open > 0 ? before_open[--open] + 1 : 0;
        }
        printf("%lld\n", trips);
    }
}
