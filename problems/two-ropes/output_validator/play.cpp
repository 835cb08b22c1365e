// Plays the game perfectly. Called as `play INPUT ANSWER FEEDBACK/`, joined to the submission.
#include <cctype>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

namespace {

const int ACCEPTED = 42, WRONG_ANSWER = 43;
std::string feedback;

[[noreturn]] void reject(const std::string& why) {
    if (FILE* file = fopen((feedback + "/judgemessage.txt").c_str(), "w")) fprintf(file, "%s\n", why.c_str());
    exit(WRONG_ANSWER);
}

// The submission's next word in lower case, or "" at the end of its output.
std::string word() {
    std::string letters;
    int letter = getchar();
    while (isspace(letter)) letter = getchar();
    for (; letter != EOF && !isspace(letter); letter = getchar()) {
        if (letters.size() == 19) reject("a word of the output is too long");
        letters += char(tolower(letter));
    }
    return letters;
}

using Length = unsigned long long;  // holds any 19 digits

bool wins(Length longer, Length shorter) {
    return shorter > 0 && (longer / shorter > 1 || !wins(shorter, longer % shorter));
}

Length best_cut(Length longer, Length shorter) {
    Length rest = longer % shorter, most = longer - rest;
    return most > shorter && wins(shorter, rest) ? most - shorter : most;
}

Length read_cut(Length longer, Length shorter) {
    std::string digits = word();
    std::string ropes = " with ropes of " + std::to_string(longer) + " and " + std::to_string(shorter);
    if (digits.empty()) reject("the output ended on your turn" + ropes);
    if (digits.find_first_not_of("0123456789") != std::string::npos) reject("expected a length" + ropes);
    Length cut = strtoull(digits.c_str(), nullptr, 10);
    if (cut == 0 || cut > longer || cut % shorter != 0) reject("you can't cut off " + digits + ropes);
    return cut;
}

}  // namespace

int main(int argc, char** argv) {
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);  // the submission may be gone before it is written to
#endif
    FILE* input = argc < 4 ? nullptr : fopen(argv[1], "r");
    Length longer, shorter;
    if (!input || fscanf(input, "%llu %llu", &longer, &shorter) != 2) return 1;
    feedback = argv[3];
    printf("%llu %llu\n", longer, shorter);
    fflush(stdout);

    std::string choice = word();
    if (choice != "first" && choice != "second") reject("expected `first` or `second`");
    if (longer < shorter) std::swap(longer, shorter);
    for (bool your_turn = choice == "first"; shorter > 0; your_turn = !your_turn) {
        Length cut = your_turn ? read_cut(longer, shorter) : best_cut(longer, shorter);
        if (!your_turn) {
            if (cut == longer) reject("the judge wins, by cutting off " + std::to_string(cut));
            printf("%llu\n", cut);
            fflush(stdout);
        }
        longer -= cut;
        if (longer < shorter) std::swap(longer, shorter);
    }
    if (!word().empty()) reject("there is more output after the end of the game");
    return ACCEPTED;
}
