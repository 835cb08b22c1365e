/* Compiled into a debug build of C or C++. It is valid in every standard of both. */
#include <stdio.h>
#ifdef __cplusplus
#include <iostream>
extern "C" {
#endif

void __asan_on_error(void);
void __ubsan_on_report(void);
FILE *__real_freopen(const char *path, const char *mode, FILE *stream);
FILE *__wrap_freopen(const char *path, const char *mode, FILE *stream);

/* A sanitizer ends the program without flushing what it has printed. */
void __asan_on_error(void) {
#ifdef __cplusplus
    std::cout.flush();
    std::clog.flush();
#endif
    fflush(stdout);
    /* The report must not share a line with the last print. */
    fputc('\n', stderr);
}

void __ubsan_on_report(void) { __asan_on_error(); }

#ifdef __linux__
/* Templates reopen the standard streams under LOCAL, which would cut them off from the test. */
FILE *__wrap_freopen(const char *path, const char *mode, FILE *stream) {
    if (stream == stdin || stream == stdout || stream == stderr) {
        return stream;
    }
    return __real_freopen(path, mode, stream);
}
#endif

#ifdef __cplusplus
}
#endif
