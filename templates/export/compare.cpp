// Compares an output with its answer token by token: INPUT OUTPUT ANSWER, as testlib's checkers do.
// CAIRN_FLAGS holds the flags of the ICPC's default validator, or `line_sensitive`.

#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

struct Rules {
    bool cases = false, spaces = false, lines = false;
    double absolute = -1, relative = -1;
};

static Rules read_rules() {
    Rules rules;
    std::istringstream flags(CAIRN_FLAGS);
    for (std::string flag; flags >> flag;) {
        if (flag == "case_sensitive") rules.cases = true;
        if (flag == "space_change_sensitive") rules.spaces = true;
        if (flag == "line_sensitive") rules.lines = true;
        if (flag == "float_absolute_tolerance") flags >> rules.absolute;
        if (flag == "float_relative_tolerance") flags >> rules.relative;
        if (flag == "float_tolerance" && flags >> rules.absolute) rules.relative = rules.absolute;
    }
    return rules;
}

// The part that counts of the blanks before the next token.
static std::string read_gap(std::istream& in, const Rules& rules) {
    std::string gap;
    while (std::isspace(in.peek())) {
        const char blank = static_cast<char>(in.get());
        if (rules.spaces || (rules.lines && blank == '\n')) gap += blank;
    }
    return gap;
}

static bool read_number(const std::string& token, double& number) {
    char* end = nullptr;
    number = std::strtod(token.c_str(), &end);
    return token.find_first_not_of("0123456789+-.eE") == std::string::npos && !token.empty() && !*end &&
           std::isfinite(number);
}

static bool same(std::string got, std::string want, const Rules& rules) {
    double given = 0, wanted = 0;
    if ((rules.absolute >= 0 || rules.relative >= 0) && read_number(got, given) && read_number(want, wanted)) {
        // An error of exactly the tolerance passes, however the decimals round.
        const double error = std::fabs(given - wanted) - 4e-16 * std::fabs(wanted);
        return error <= rules.absolute || (rules.relative >= 0 && error <= rules.relative * std::fabs(wanted));
    }
    if (!rules.cases) {
        for (char& letter : got) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        for (char& letter : want) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return got == want;
}

int main(int argc, char** argv) {
    if (argc < 4) return 3;
    const Rules rules = read_rules();
    std::ifstream output(argv[2], std::ios::binary), answer(argv[3], std::ios::binary);
    if (!output || !answer) return 3;
    for (long long count = 1;; count++) {
        const bool same_gap = read_gap(output, rules) == read_gap(answer, rules);
        std::string got, want;
        output >> got;
        answer >> want;
        if (!same(got, want, rules) || (!same_gap && (rules.spaces || !want.empty()))) {
            std::fprintf(stderr, "wrong answer token %lld differs\n", count);
            return 1;
        }
        if (want.empty()) {
            std::fprintf(stderr, "ok %lld tokens\n", count - 1);
            return 0;
        }
    }
}
