#include <cstdio>
#include <vector>

int main() {
    int cases;
    scanf("%d", &cases);
    for (int n; cases-- && scanf("%d ", &n) == 1;) {
        // How many round trips end at the latest move, and before each bracket that is still open.
        long long total = 0, ending_here = 0;
        std::vector<long long> before_open;
        while (n--) {
            if (getchar() == '(') {
                before_open.push_back(ending_here);
                ending_here = 0;
            } else if (before_open.empty()) {
                ending_here = 0;
            } else {
                ending_here = before_open.back() + 1;
                before_open.pop_back();
                total += ending_here;
            }
        }
        printf("%lld\n", total);
    }
}
