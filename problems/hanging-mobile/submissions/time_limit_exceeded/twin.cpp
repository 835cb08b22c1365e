// Weighs both arms afresh for each ornament: O(n^2).
#include <cstdio>
#include <cstdlib>

int weight[100001], arms[100001][2];

long long weigh(int node) { return node ? weight[node] + weigh(arms[node][0]) + weigh(arms[node][1]) : 0; }

int main() {
    int words, count = 1, leaning = 0;
    scanf("%d %d", &words, &weight[1]);
    for (int arm = 0; arm < words - 1; ++arm) {
        char word[12];
        scanf("%s", word);
        if (word[0] != 'n') weight[arms[1 + arm / 2][arm % 2] = ++count] = atoi(word);
    }
    for (int node = 1; node <= count; ++node) leaning += weigh(arms[node][0]) > weigh(arms[node][1]);
    printf("%d\n", leaning);
}
