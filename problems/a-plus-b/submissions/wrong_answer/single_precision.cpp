// A float keeps about 7 digits.
#include <cstdio>

int main() {
    float a, b;
    scanf("%f %f", &a, &b);
    printf("%.0f\n", a + b);
}
