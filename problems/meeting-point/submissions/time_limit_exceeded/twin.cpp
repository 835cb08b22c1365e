// The time that the slowest pair needs: O(n^2).
#include <cstdio>

double x[100000], v[100000];

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; ++i) scanf("%lf", &x[i]);
    for (int i = 0; i < n; ++i) scanf("%lf", &v[i]);
    double longest = 0;
    for (int i = 0; i < n; ++i)
        for (int j = 0; j < n; ++j) {
            double needed = (x[i] - x[j]) / (v[i] + v[j]);
            if (needed > longest) longest = needed;
        }
    printf("%.9f\n", longest);
}
