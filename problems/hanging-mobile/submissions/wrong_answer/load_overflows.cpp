// Adds up the loads in 32 bits.
#include <cstdio>
#include <cstdlib>

int weight[100001], arms[100001][2], leaning;

unsigned weigh(int node) {
    if (!node) return 0;
    unsigned left = weigh(arms[node][0]), right = weigh(arms[node][1]);
    leaning += left > right;
    return weight[node] + left + right;
}

int main() {
    int words, count = 1;
    scanf("%d %d", &words, &weight[1]);
    for (int arm = 0; arm < words - 1; ++arm) {
        char word[12];
        scanf("%s", word);
        if (word[0] != 'n') weight[arms[1 + arm / 2][arm % 2] = ++count] = atoi(word);
    }
    weigh(1);
    printf("%d\n", leaning);
}
