// Thirty halvings of 10^6 leave an error of 10^-3.
#include <cstdio>

int x[100000], v[100000];

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; ++i) scanf("%d", &x[i]);
    for (int i = 0; i < n; ++i) scanf("%d", &v[i]);
    double early = 0, late = 1e6;
    for (int round = 0; round < 30; ++round) {
        double time = (early + late) / 2, left = 0, right = 1e6;
        for (int i = 0; i < n; ++i) {
            if (x[i] - v[i] * time > left) left = x[i] - v[i] * time;
            if (x[i] + v[i] * time < right) right = x[i] + v[i] * time;
        }
        (left <= right ? late : early) = time;
    }
    printf("%.9f\n", early);
}
