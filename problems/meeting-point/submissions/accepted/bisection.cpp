#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<double> places(n), speeds(n);
    for (double& place : places) scanf("%lf", &place);
    for (double& speed : speeds) scanf("%lf", &speed);
    double early = 0, late = 5e5;
    while (late - early > 1e-9) {
        // The part of the trail that everyone can reach.
        double time = (early + late) / 2, left = -1e300, right = 1e300;
        for (int walker = 0; walker < n; walker++) {
            left = std::max(left, places[walker] - speeds[walker] * time);
            right = std::min(right, places[walker] + speeds[walker] * time);
        }
        if (left <= right) late = time;
        else early = time;
    }
    printf("%.9f\n", early);
}
