// Hands over to the checker in Python whose text is CAIRN_PYTHON.

#include <unistd.h>

#include <vector>

int main(int argc, char** argv) {
    std::vector<const char*> words = {"python3", "-c", CAIRN_PYTHON};
    words.insert(words.end(), argv + 1, argv + argc + 1);
    execvp(words[0], const_cast<char**>(words.data()));
    return 127;
}
