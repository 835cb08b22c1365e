// Makes the checker below, which was written for another convention, speak this judge's.
// Before `main`, the program starts itself again with the arguments that the checker
// expects, and translates what that run decides. It needs POSIX, and a working folder
// that can be written.
//
// The lines above this comment set:
//   CAIRN_FROM, CAIRN_TO   the two conventions
//   CAIRN_CREDIT           what a part of the points earns: a share, nothing, or all of them
//   CAIRN_FULL             the points that the checker gives a perfect output
//   CAIRN_ARGS             further arguments for the checker, each followed by a comma

#include <fcntl.h>
#include <ftw.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

namespace cairn_adapter {

enum Convention { icpc, testlib, cms };
enum Credit { partial, whole, ignored };

// `share` is negative if the checker failed.
struct Reply {
    double share;
    std::string message;
};

static std::string first_line(const std::string& path) {
    std::ifstream file(path.c_str());
    std::string line;
    std::getline(file, line);
    return line;
}

static double number_in(const std::string& text) {
    double number = -1;
    return std::sscanf(text.c_str(), "%lf", &number) == 1 ? number : -1;
}

static Reply read_icpc(int code, const std::string& folder) {
    Reply reply = {code == 42 ? 1.0 : code == 43 ? 0.0 : -1.0, first_line(folder + "teammessage.txt")};
    if (CAIRN_TO == testlib && reply.message.empty()) reply.message = first_line(folder + "judgemessage.txt");
    if (code != 42 || CAIRN_CREDIT == ignored) return reply;
    const std::string points = first_line(folder + "score.txt");
    const std::string share = first_line(folder + "score_multiplier.txt");
    if (!points.empty()) reply.share = number_in(points) / CAIRN_FULL;
    if (!share.empty()) reply.share = number_in(share);
    return reply;
}

// `_pc(n)` exits with n, so the first line that fits the exit code decides.
static Reply read_testlib(int code, const std::string& folder) {
    const bool rejects = code == 1 || code == 2 || code == 4 || code == 8;
    Reply reply = {code == 0 ? 1.0 : rejects ? 0.0 : -1.0, ""};
    std::ifstream said((folder + "stderr").c_str());
    for (std::string line; std::getline(said, line);) {
        int percent = 0;
        if (std::sscanf(line.c_str(), "partially correct (%d)", &percent) == 1 &&
            (percent % 256 == code || (percent + 50) % 256 == code)) {
            reply.share = percent / 100.0;
        } else if (code == 7 && line.rfind("points ", 0) == 0) {
            reply.share = number_in(line.substr(7)) / CAIRN_FULL;
        } else if (line.rfind("ok ", 0) != 0 && line.rfind("wrong ", 0) != 0) {
            continue;
        }
        // CMS shows its message to the contestant, and testlib's may quote the answer.
        if (CAIRN_TO == testlib) reply.message = line;
        break;
    }
    return reply;
}

static Reply read_cms(int code, const std::string& folder) {
    Reply reply = {code == 0 ? number_in(first_line(folder + "stdout")) : -1, first_line(folder + "stderr")};
    return reply;
}

// The exit code of the checker, or -1.
static int run(const char* self, const char* input, const char* output, const char* answer, const std::string& folder) {
    const char* by_icpc[] = {self, input, answer, folder.c_str(), CAIRN_ARGS NULL};
    const char* by_testlib[] = {self, input, output, answer, CAIRN_ARGS NULL};
    const char* by_cms[] = {self, input, answer, output, NULL};
    const pid_t child = fork();
    if (child == 0) {
        dup2(open(output, O_RDONLY), 0);
        dup2(creat((folder + "stdout").c_str(), 0600), 1);
        dup2(creat((folder + "stderr").c_str(), 0600), 2);
        setenv("CAIRN_ADAPTED", "1", 1);
        execvp(self, const_cast<char**>(CAIRN_FROM == icpc ? by_icpc : CAIRN_FROM == cms ? by_cms : by_testlib));
        _exit(127);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

// Prints the reply, and gives the exit code.
static int tell(Reply reply) {
    if (!(reply.share >= 0 && reply.share <= 1.000001)) {
        std::fprintf(stderr, "FAIL the checker failed\n");
        return 3;
    }
    if (reply.share >= 0.999999) reply.share = 1;
    if (reply.share < 1 && CAIRN_CREDIT == whole) reply.share = 0;
    if (CAIRN_TO == cms) {
        const char* stock = reply.share == 1 ? "translate:success" : reply.share == 0 ? "translate:wrong" : "translate:partial";
        std::printf("%.15g\n", reply.share);
        std::fprintf(stderr, "%s\n", reply.message.empty() ? stock : reply.message.c_str());
        return 0;
    }
    if (reply.share == 1 || reply.share == 0) {
        std::fprintf(stderr, "%s %s\n", reply.share == 1 ? "ok" : "wrong answer", reply.message.c_str());
        return reply.share == 1 ? 0 : 1;
    }
    std::fprintf(stderr, "points %.15g %s\n", reply.share * 100, reply.message.c_str());
    return 7;
}

static int remove_entry(const char* path, const struct stat*, int, struct FTW*) { return std::remove(path); }

// Runs before the checker's own globals are made, which may read its input.
__attribute__((constructor(101))) static void adapt(int argc, char** argv) {
    if (std::getenv("CAIRN_ADAPTED")) return;
    std::ios_base::Init streams;
    char name[] = "feedback-XXXXXX";
    Reply reply = {-1, ""};
    if (argc >= 4 && mkdtemp(name)) {
        const std::string folder = std::string(name) + "/";
        const int code = run(argv[0], argv[1], argv[CAIRN_TO == cms ? 3 : 2], argv[CAIRN_TO == cms ? 2 : 3], folder);
        reply = (CAIRN_FROM == icpc ? read_icpc : CAIRN_FROM == cms ? read_cms : read_testlib)(code, folder);
        nftw(name, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    const int code = tell(reply);
    std::fflush(NULL);
    _exit(code);
}

}  // namespace cairn_adapter

