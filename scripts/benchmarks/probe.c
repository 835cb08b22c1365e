// Two measurements that a Python parent would distort.
//
//   probe spawn PROGRAM INPUT OUTPUT TIMES   prints the seconds for one posix_spawn and wait
//   probe peak COMMAND...                    runs it, then prints its peak memory in KiB on stderr

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

// The output is opened once, so the file system's cost of replacing it is not in the baseline.
static int spawn(char *program, const char *input, const char *output, int times) {
    char *argv[] = {program, NULL}, *env[] = {NULL};
    int out = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, input, O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, out, 1);
    double started = now();
    for (int turn = 0; turn < times; turn++) {
        pid_t pid;
        int status;
        if (posix_spawn(&pid, program, &files, NULL, argv, env) || waitpid(pid, &status, 0) < 0 || status) return 1;
    }
    printf("%.9f\n", (now() - started) / times);
    return 0;
}

static int peak(char **command) {
    pid_t pid;
    int status;
    struct rusage usage;
    if (posix_spawnp(&pid, command[0], NULL, NULL, command, environ) || wait4(pid, &status, 0, &usage) < 0) return 127;
#ifdef __APPLE__
    usage.ru_maxrss /= 1024;
#endif
    fprintf(stderr, "\n%ld\n", usage.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(int argc, char **argv) {
    if (argc == 6 && !strcmp(argv[1], "spawn")) return spawn(argv[2], argv[3], argv[4], atoi(argv[5]));
    if (argc > 2 && !strcmp(argv[1], "peak")) return peak(argv + 2);
    return 2;
}
