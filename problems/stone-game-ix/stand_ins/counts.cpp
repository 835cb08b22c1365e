// Prints what generators/counts.rs prints.
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

unsigned long long state;

int below(int bound) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (state >> 33) % bound;
}

int main(int, char** argv) {
    state = strtoull(argv[1], nullptr, 10);
    std::vector<int> stones;
    char** argument = argv + 2;
    for (int least : {3, 1, 2})
        for (int count = atoi(*argument++); count > 0; count--) stones.push_back(least + 3 * below(3333));
    int n = stones.size();
    for (int last = 1; last < n; last++) std::swap(stones[last], stones[below(last + 1)]);
    printf("%d\n", n);
    for (int index = 0; index < n; index++) printf("%d%c", stones[index], index + 1 < n ? ' ' : '\n');
}
