#include <cstdio>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<char> song(n + 1);
    scanf("%s", song.data());
    // For the opening of each length: the longest echo that ends with it, and how many do.
    std::vector<int> longest(n + 1), ending(n + 1);
    long long total = 0;
    int best = 0;
    for (int length = 2, matched = 0; length <= n; length++) {
        char note = song[length - 1];
        while (matched > 0 && song[matched] != note) matched = longest[matched];
        if (song[matched] == note) matched++;
        longest[length] = matched;
        if (matched > 0) ending[length] = ending[matched] + 1;
        total += ending[length];
        if (matched > best) best = matched;
    }
    printf("%lld %d\n", total, best);
}
