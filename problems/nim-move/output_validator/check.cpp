// Accepts any winning move. Called as `check INPUT ANSWER FEEDBACK/`, with the output on stdin.
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

const int ACCEPTED = 42, WRONG_ANSWER = 43;
std::string feedback;

[[noreturn]] void reject(const char* why) {
    if (FILE* file = fopen((feedback + "/judgemessage.txt").c_str(), "w")) fprintf(file, "%s\n", why);
    exit(WRONG_ANSWER);
}

// The next word of the output in lower case, or "" at its end.
std::string word() {
    std::string letters;
    int letter = getchar();
    while (isspace(letter)) letter = getchar();
    for (; letter != EOF && !isspace(letter); letter = getchar()) {
        if (letters.size() == 18) reject("a word of the output is too long");
        letters += char(tolower(letter));
    }
    return letters;
}

long long number(const std::string& digits) {
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
        reject("expected `lose`, or a pile and a number of stones");
    return atoll(digits.c_str());
}

}  // namespace

int main(int argc, char** argv) {
    FILE* input = argc < 4 ? nullptr : fopen(argv[1], "r");
    int n;
    if (!input || fscanf(input, "%d", &n) != 1) return 1;
    feedback = argv[3];
    std::vector<long long> piles(n);
    long long all = 0;
    for (long long& pile : piles) {
        if (fscanf(input, "%lld", &pile) != 1) return 1;
        all ^= pile;
    }

    std::string first = word();
    if (first == "lose") {
        if (all != 0) reject("there is a winning move");
    } else {
        long long index = number(first), taken = number(word());
        if (index < 1 || index > n) reject("there is no such pile");
        long long pile = piles[index - 1];
        if (taken < 1) reject("a move takes at least one stone");
        if (taken > pile) reject("the pile has fewer stones than that");
        if ((all ^ pile) != pile - taken) reject("the opponent can win after that move");
    }
    if (!word().empty()) reject("there is more output after the answer");
    return ACCEPTED;
}
