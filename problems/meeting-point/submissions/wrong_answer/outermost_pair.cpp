// Looks only at the two outermost walkers.
#include <cstdio>

int x[100000], v[100000];

int main() {
    int n, first = 0, last = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; ++i) scanf("%d", &x[i]);
    for (int i = 0; i < n; ++i) {
        scanf("%d", &v[i]);
        if (x[i] < x[first]) first = i;
        if (x[i] > x[last]) last = i;
    }
    printf("%.9f\n", double(x[last] - x[first]) / (v[first] + v[last]));
}
