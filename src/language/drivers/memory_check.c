/* Linked into a C or C++ program that is built with AddressSanitizer. The program then ends
 * with MEMORY_ERROR after an error, or with LEAK if no pointer leads to a block that it still has.
 *
 * LeakSanitizer needs ptrace, which the sandbox forbids. This does the same search from inside:
 * from the globals, and from the stack if main has not returned, through every block reached.
 * It is compiled with the course's flags, so it keeps to what C89 and C++ share.
 * It calls nothing like qsort or strstr, of which a student may have written their own. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <link.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define MEMORY_ERROR 97
#define LEAK 98
#define UNCHECKED __attribute__((no_sanitize_address))

#ifdef __cplusplus
extern "C" {
#endif

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));
int __sanitizer_get_ownership(const volatile void *);
size_t __sanitizer_get_allocated_size(const volatile void *);
void __asan_set_error_report_callback(void (*)(const char *));
void __asan_describe_address(void *);
void __real_exit(int);
extern void *__libc_stack_end;
extern char __libc_single_threaded __attribute__((weak));

struct block {
    char *start;
    size_t size;
    /* Links the blocks that are reached but not yet searched. */
    struct block *next;
    int is_reached;
};

/* Mapped, so that the search never takes the list itself for the program's data. */
static struct block *blocks;
static size_t count, capacity;
static struct block *unsearched;
/* Where the stack ended when the program called exit. */
static char *live_stack;
static __thread int is_recording;

/* Locals must lie on the real stack to be found there. */
const char *__asan_default_options(void) { return "detect_stack_use_after_return=0"; }

UNCHECKED static int contains(const char *text, const char *part) {
    for (; *text; text++) {
        size_t at = 0;
        while (part[at] && text[at] == part[at]) at++;
        if (!part[at]) return 1;
    }
    return 0;
}

/* Moves `start` down from `at` to its place in the heap of the first `size` blocks. */
UNCHECKED static void sift(char *start, size_t at, size_t size) {
    size_t child;
    for (; (child = 2 * at + 1) < size; at = child) {
        if (child + 1 < size && blocks[child + 1].start > blocks[child].start) child++;
        if (blocks[child].start <= start) break;
        blocks[at].start = blocks[child].start;
    }
    blocks[at].start = start;
}

UNCHECKED static void sort_blocks(void) {
    size_t at;
    for (at = count / 2; at-- > 0;) sift(blocks[at].start, at, count);
    for (at = count; at-- > 1;) {
        char *last = blocks[at].start;
        blocks[at].start = blocks[0].start;
        sift(last, 0, at);
    }
}

/* Sorts the list, and drops the blocks that were freed. */
static void keep_live_blocks(void) {
    size_t from, to = 0;
    for (from = 0; from < count; from++)
        if (__sanitizer_get_ownership(blocks[from].start)) blocks[to++].start = blocks[from].start;
    count = to;
    sort_blocks();
    for (from = to = 0; from < count; from++)
        if (to == 0 || blocks[to - 1].start != blocks[from].start) blocks[to++].start = blocks[from].start;
    count = to;
}

static void make_room(void) {
    size_t larger = 2 * capacity + 4096;
    struct block *room;
    size_t index;
    if (blocks) keep_live_blocks();
    if (count < capacity / 2) return;
    room = (struct block *)mmap(0, larger * sizeof *blocks, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if ((void *)room == MAP_FAILED) _exit(1);
    for (index = 0; index < count; index++) room[index].start = blocks[index].start;
    if (blocks) munmap(blocks, capacity * sizeof *blocks);
    blocks = room;
    capacity = larger;
}

static void on_malloc(const volatile void *start, size_t size) {
    (void)size;
    if (!is_recording) return;
    if (count == capacity) make_room();
    blocks[count++].start = (char *)start;
}

static void on_free(const volatile void *start) { (void)start; }

static void on_error(const char *report) {
    /* The sanitizer's own appetite causes these. */
    int is_out_of_room = contains(report, "stack-overflow") || contains(report, "out of memory") ||
                         contains(report, "exceeds maximum supported size");
    _exit(is_out_of_room ? 1 : MEMORY_ERROR);
}

UNCHECKED static void reach(char *pointer) {
    size_t low = 0, high = count;
    struct block *found;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (blocks[middle].start <= pointer) low = middle + 1;
        else high = middle;
    }
    if (low == 0) return;
    found = &blocks[low - 1];
    if (found->is_reached || pointer > found->start + found->size) return;
    found->is_reached = 1;
    found->next = unsearched;
    unsearched = found;
}

UNCHECKED static void search(char *start, size_t size) {
    size_t at = -(size_t)start % sizeof(char *);
    for (; at + sizeof(char *) <= size; at += sizeof(char *)) reach(*(char **)(start + at));
}

static int search_globals(struct dl_phdr_info *object, size_t size, void *unused) {
    int index;
    (void)size, (void)unused;
    /* The sanitizer's own tables point at every block. */
    if (contains(object->dlpi_name, "libasan")) return 0;
    for (index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[index];
        if (part->p_type == PT_LOAD && (part->p_flags & PF_W))
            search((char *)(object->dlpi_addr + part->p_vaddr), part->p_memsz);
        if (part->p_type == PT_TLS && object->dlpi_tls_data) search((char *)object->dlpi_tls_data, part->p_memsz);
    }
    return 0;
}

__attribute__((constructor(101))) static void start_recording(void) {
    __asan_set_error_report_callback(on_error);
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
    is_recording = 1;
}

void __wrap_exit(int code) {
    live_stack = (char *)__builtin_frame_address(0);
    __real_exit(code);
}

/* Runs after the program's own destructors and atexit functions. */
__attribute__((destructor(101))) static void report_leaks(void) {
    size_t index;
    /* Other threads' stacks and blocks are out of sight. */
    if (!is_recording || !blocks || !&__libc_single_threaded || !__libc_single_threaded) return;
    is_recording = 0;
    keep_live_blocks();
    for (index = 0; index < count; index++) blocks[index].size = __sanitizer_get_allocated_size(blocks[index].start);
    dl_iterate_phdr(search_globals, 0);
    if (live_stack) search(live_stack, (char *)__libc_stack_end - live_stack);
    while (unsearched) {
        struct block *next = unsearched;
        unsearched = next->next;
        search(next->start, next->size);
    }
    for (index = 0; index < count; index++) {
        if (blocks[index].is_reached) continue;
        fputs("\nERROR: AddressSanitizer: leak\n", stderr);
        fflush(stderr);
        __asan_describe_address(blocks[index].start);
        _exit(LEAK);
    }
}

#ifdef __cplusplus
}
#endif
