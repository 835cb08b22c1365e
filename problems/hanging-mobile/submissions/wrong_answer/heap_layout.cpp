// Takes the arms of word i to be words 2i + 1 and 2i + 2, as if a `null` had arms too.
#include <cstdio>
#include <cstdlib>

long long load[200003];

int main() {
    int words, leaning = 0;
    scanf("%d", &words);
    for (int i = 0; i < words; ++i) {
        char word[12];
        scanf("%s", word);
        load[i] = atoi(word);
    }
    for (int i = words - 1; i >= 0; --i) {
        leaning += load[i] > 0 && load[2 * i + 1] > load[2 * i + 2];
        load[i] += load[2 * i + 1] + load[2 * i + 2];
    }
    printf("%d\n", leaning);
}
