/* The fork loop and the probes of a C or C++ program. `batch.rs` describes the formats.
 *
 * It includes no header and calls the C library under names of its own, since a
 * program may use any name that it has not included. CAIRN_SITES is set before it, and
 * CAIRN_STREAMS, for a program that uses C++'s streams. */
#pragma GCC system_header
#ifdef __cplusplus
extern "C" {
#endif

#define CAIRN_QUOTE(text) #text
#define CAIRN_LABEL(prefix, name) __asm__(CAIRN_QUOTE(prefix) name)
#define CAIRN_LIBC(name) CAIRN_LABEL(__USER_LABEL_PREFIX__, name)
typedef long cairn_word;
cairn_word cairn_pread(int, void *, cairn_word, cairn_word) CAIRN_LIBC("pread");
cairn_word cairn_pwrite(int, const void *, cairn_word, cairn_word) CAIRN_LIBC("pwrite");
cairn_word cairn_lseek(int, cairn_word, int) CAIRN_LIBC("lseek");
void *cairn_mmap(void *, cairn_word, int, int, int, cairn_word) CAIRN_LIBC("mmap");
int cairn_ftruncate(int, cairn_word) CAIRN_LIBC("ftruncate");
int cairn_mkstemp(char *) CAIRN_LIBC("mkstemp");
int cairn_dup2(int, int) CAIRN_LIBC("dup2");
int cairn_fork(void) CAIRN_LIBC("fork");
int cairn_wait4(int, int *, int, cairn_word *) CAIRN_LIBC("wait4");
int cairn_setitimer(int, cairn_word *, cairn_word *) CAIRN_LIBC("setitimer");
void cairn_exit(int) CAIRN_LIBC("_exit");
#if CAIRN_STREAMS && defined __cplusplus && defined __linux__
void cairn_start_streams(void *) CAIRN_LIBC("_ZNSt8ios_base4InitC1Ev");
void cairn_leave_streams(void *) CAIRN_LIBC("_ZNSt8ios_base4InitD1Ev");
#endif
#ifdef __APPLE__
enum { CAIRN_SHARED_MEMORY = 0x1001, CAIRN_RSS_UNIT = 1024 };
#else
enum { CAIRN_SHARED_MEMORY = 0x21, CAIRN_RSS_UNIT = 1 };
#endif
enum { CAIRN_BATCH_FD = 60, CAIRN_PROFILE_TIMER = 2, CAIRN_RECORD_BYTES = 56 };

struct cairn_slot { cairn_word hits, trues, flags, x, y; };
struct cairn_trace { cairn_word steps; struct cairn_slot slots[CAIRN_SITES + 1]; };
static struct cairn_trace *cairn_trace;
static cairn_word cairn_max_steps, cairn_mutant_site, cairn_slip;

static void cairn_load_input(cairn_word from, cairn_word length) {
    static char buffer[1 << 16];
    cairn_word done = 0;
    while (done < length) {
        cairn_word size = length - done < (1 << 16) ? length - done : (1 << 16);
        size = cairn_pread(CAIRN_BATCH_FD, buffer, size, from + done);
        if (size <= 0 || cairn_pwrite(0, buffer, size, done) != size) cairn_exit(1);
        done += size;
    }
    if (cairn_ftruncate(0, length) || cairn_lseek(0, 0, 0)) cairn_exit(1);
}

/* Writes the slots that were hit at `at`, clears them, and gives their number. */
static cairn_word cairn_write_slots(cairn_word at) {
    cairn_word site, used = 0;
    struct cairn_slot *slots = cairn_trace->slots;
    for (site = 0; site < CAIRN_SITES; site++) {
        if (!slots[site].hits) continue;
        slots[site].flags |= site << 32;
        slots[used++] = slots[site];
    }
    if (used) cairn_pwrite(1, slots, used * sizeof *slots, at);
    __builtin_memset(cairn_trace, 0, sizeof *cairn_trace);
    return used;
}

/* Returns only in a child, which goes on to the program's own start. */
__attribute__((constructor(101))) static void cairn_start(void) {
    char name[] = ".cairn-XXXXXX";
    cairn_word batch[4], run[3], from = sizeof batch, at = 0, spent = 0;
    if (cairn_dup2(0, CAIRN_BATCH_FD) < 0 || cairn_dup2(cairn_mkstemp(name), 0) < 0) cairn_exit(1);
    if (cairn_pread(CAIRN_BATCH_FD, batch, sizeof batch, 0) != sizeof batch) cairn_exit(1);
    cairn_max_steps = batch[1];
    cairn_trace = (struct cairn_trace *)cairn_mmap(0, sizeof *cairn_trace, 3, CAIRN_SHARED_MEMORY, -1, 0);
#if CAIRN_STREAMS && defined __cplusplus && defined __linux__
    /* The streams are set up once for all children. Their last user flushes them, so this one leaves. */
    cairn_start_streams(name);
    cairn_leave_streams(name);
#endif
    while (spent < batch[2] && at < batch[3] && cairn_pread(CAIRN_BATCH_FD, run, sizeof run, from) == sizeof run) {
        cairn_word usage[18], record[7], output = at + CAIRN_RECORD_BYTES, end;
        int status, child;
        cairn_load_input(from + sizeof run, run[0]);
        from += sizeof run + run[0];
        cairn_mutant_site = run[1];
        cairn_slip = run[2];
        cairn_lseek(1, output, 0);
        child = cairn_fork();
        if (child == 0) {
            cairn_word timer[4] = {0, 0, 0, 0};
            timer[2] = batch[0] / 1000000;
            timer[3] = batch[0] % 1000000;
            cairn_setitimer(CAIRN_PROFILE_TIMER, timer, 0);
            return;
        }
        if (child < 0 || cairn_wait4(child, &status, 0, usage) < 0) cairn_exit(1);
        end = cairn_lseek(1, 0, 2);
        if (end < output) end = output;
        record[0] = 0x6e72696163;
        record[1] = status;
        record[2] = (usage[0] + usage[2]) * 1000000 + (int)usage[1] + (int)usage[3];
        record[3] = usage[4] / CAIRN_RSS_UNIT;
        record[4] = cairn_trace->steps;
        record[5] = end - output;
        record[6] = cairn_write_slots(end);
        cairn_pwrite(1, record, sizeof record, at);
        at = end + record[6] * sizeof(struct cairn_slot);
        spent += record[2];
    }
    cairn_exit(0);
}

#if CAIRN_SITES
/* A type is its size in bytes, plus one of these; 0 is no number. */
enum { CAIRN_SIGNED = 16, CAIRN_UNSIGNED = 32, CAIRN_REAL = 64 };
enum { CAIRN_WHOLE_NUMBER, CAIRN_REAL_NUMBER, CAIRN_NO_NUMBER };
struct cairn_number { cairn_word whole; double real; int kind; };
static struct cairn_number cairn_operands[CAIRN_SITES][2];

static __inline__ struct cairn_slot *cairn_hit(int site) {
    if (++cairn_trace->steps > cairn_max_steps) cairn_exit(0);
    cairn_trace->slots[site].hits++;
    return &cairn_trace->slots[site];
}

static __inline__ __attribute__((always_inline)) struct cairn_number cairn_read(const void *at, int type) {
    struct cairn_number number = {0, 0, CAIRN_WHOLE_NUMBER};
    switch (type) {
    case CAIRN_SIGNED + 1: number.whole = *(const signed char *)at; break;
    case CAIRN_SIGNED + 2: number.whole = *(const short *)at; break;
    case CAIRN_SIGNED + 4: number.whole = *(const int *)at; break;
    case CAIRN_UNSIGNED + 1: number.whole = *(const unsigned char *)at; break;
    case CAIRN_UNSIGNED + 2: number.whole = *(const unsigned short *)at; break;
    case CAIRN_UNSIGNED + 4: number.whole = *(const unsigned *)at; break;
    case CAIRN_SIGNED + 8: case CAIRN_UNSIGNED + 8:
        __builtin_memcpy(&number.whole, at, 8);
        if (type == CAIRN_UNSIGNED + 8 && number.whole < 0) number.whole = __LONG_MAX__;
        break;
    case CAIRN_REAL + 4: case CAIRN_REAL + 8: case CAIRN_REAL + 16:
        number.kind = CAIRN_REAL_NUMBER;
        number.real = type == CAIRN_REAL + 4 ? *(const float *)at
                    : type == CAIRN_REAL + 8 ? *(const double *)at : (double)*(const long double *)at;
        number.whole = number.real > 9e18 ? __LONG_MAX__ : number.real > -9e18 ? (cairn_word)number.real : -__LONG_MAX__;
        return number;
    default: number.kind = CAIRN_NO_NUMBER;
    }
    number.real = (double)number.whole;
    return number;
}

/* Slips: 1 adds one, 2 takes one away, 3 keeps 32 bits. Whole numbers are little-endian. */
static __attribute__((noinline)) void cairn_mutate(void *at, int type) {
    struct cairn_number number = cairn_read(at, type);
    int step = cairn_slip == 1 ? 1 : -1;
    if (number.kind == CAIRN_WHOLE_NUMBER) {
        unsigned long whole = cairn_slip == 3 ? (cairn_word)(int)number.whole : (unsigned long)number.whole + step;
        __builtin_memcpy(at, &whole, type & 15);
    } else if (type == CAIRN_REAL + 8) {
        *(double *)at = cairn_slip == 3 ? (float)number.real : number.real + step;
    }
}

static __attribute__((noinline)) void cairn_value(int site, void *at, int type) {
    struct cairn_slot *slot;
    struct cairn_number number;
    if (!type) return;
    if (site == cairn_mutant_site) cairn_mutate(at, type);
    number = cairn_read(at, type);
    slot = cairn_hit(site);
    if (slot->hits == 1 || number.whole < slot->x) slot->x = number.whole;
    if (slot->hits == 1 || number.whole > slot->y) slot->y = number.whole;
    if (number.whole >= 0 && number.whole < 16) slot->flags |= 1 << number.whole;
    if (number.kind == CAIRN_REAL_NUMBER) {
        double part = __builtin_fabs(number.real - (double)number.whole);
        slot->flags |= 1 << (part == 0 ? 16 : part < 1e-9 ? 17 : part > 1 - 1e-9 ? 18 : part == 0.5 ? 19 : 20);
    }
}

static __attribute__((noinline)) void cairn_operand(int site, int side, const void *at, int type) {
    cairn_operands[site][side] = cairn_read(at, type);
}

/* Slips: 1, 2 and 3 turn the outcome where the left side is less, equal and greater. */
static __inline__ int cairn_outcome(int site, int outcome, int order) {
    if (site == cairn_mutant_site && order == cairn_slip) outcome = !outcome;
    cairn_hit(site)->trues += outcome;
    return outcome;
}

static __attribute__((noinline)) int cairn_branch(int site, int outcome) {
    return cairn_outcome(site, outcome, outcome ? 1 : 3);
}

static __inline__ unsigned long cairn_distance(cairn_word x, cairn_word y) {
    return x < y ? (unsigned long)y - x : (unsigned long)x - y;
}

static __attribute__((noinline)) int cairn_compared(int site, int outcome) {
    struct cairn_number *left = &cairn_operands[site][0], *right = left + 1;
    struct cairn_slot *slot = &cairn_trace->slots[site];
    unsigned long distance = cairn_distance(left->whole, right->whole);
    int order = left->whole < right->whole ? 1 : distance ? 3 : 2, is_near = distance == 1;
    if (left->kind == CAIRN_NO_NUMBER || right->kind == CAIRN_NO_NUMBER) return cairn_branch(site, outcome);
    if (left->kind == CAIRN_REAL_NUMBER || right->kind == CAIRN_REAL_NUMBER) {
        order = left->real < right->real ? 1 : left->real == right->real ? 2 : 3;
        is_near = __builtin_fabs(left->real - right->real) < 1e-6;
    }
    if (slot->x == slot->y || (distance && distance < cairn_distance(slot->x, slot->y))) {
        slot->x = left->whole;
        slot->y = right->whole;
    }
    slot->flags |= order == 2 ? 4 : order == 1 ? (is_near ? 2 : 1) : (is_near ? 8 : 16);
    return cairn_outcome(site, outcome, order);
}
#endif

#ifdef __cplusplus
}
#endif

#if CAIRN_SITES
#define CAIRN_HIT(site) cairn_hit(site)
#define CAIRN_BRANCH(site, ...) (cairn_branch(site, (__VA_ARGS__) ? 1 : 0) != 0)
#define CAIRN_COMPARED(site, ...) (cairn_compared(site, (__VA_ARGS__) ? 1 : 0) != 0)

#ifdef __cplusplus
/* Numbers pass by value, so that bit-fields do; anything else passes through untouched. */
template <class T> struct cairn_type { typedef T other; };
template <class T> struct cairn_type<const T> : cairn_type<T> {};
template <class T> struct cairn_type<T &> : cairn_type<T> {};
template <> struct cairn_type<bool> { typedef bool number; enum { code = 0 }; };
#define CAIRN_NUMBERS(with) \
    with(char, CAIRN_SIGNED) with(signed char, CAIRN_SIGNED) with(short, CAIRN_SIGNED) with(int, CAIRN_SIGNED) \
    with(long, CAIRN_SIGNED) with(long long, CAIRN_SIGNED) with(unsigned char, CAIRN_UNSIGNED) \
    with(unsigned short, CAIRN_UNSIGNED) with(unsigned, CAIRN_UNSIGNED) with(unsigned long, CAIRN_UNSIGNED) \
    with(unsigned long long, CAIRN_UNSIGNED) with(float, CAIRN_REAL) with(double, CAIRN_REAL) with(long double, CAIRN_REAL)
#define CAIRN_TYPE(T, kind) template <> struct cairn_type<T> { typedef T number; enum { code = kind + sizeof(T) }; };
CAIRN_NUMBERS(CAIRN_TYPE)
template <class T> typename cairn_type<T>::number cairn_see(int site, T value) {
    cairn_value(site, &value, cairn_type<T>::code);
    return value;
}
template <class T, class = typename cairn_type<T>::other> T cairn_see(int, T &&value) {
    return static_cast<T &&>(value);
}
template <class T> typename cairn_type<T>::number cairn_side(int site, int side, T value) {
    cairn_operand(site, side, &value, cairn_type<T>::code);
    return value;
}
template <class T, class = typename cairn_type<T>::other> T &&cairn_side(int site, int side, T &&value) {
    cairn_operand(site, side, 0, 0);
    return static_cast<T &&>(value);
}
#define CAIRN_VALUE(site, ...) cairn_see(site, (__VA_ARGS__))
#define CAIRN_SIDE(site, side, ...) cairn_side(site, side, (__VA_ARGS__))
#else
/* Names for the types, which a later `#define int long long` can't change. */
typedef char cairn_c; typedef unsigned char cairn_uc; typedef short cairn_s; typedef int cairn_i;
typedef unsigned cairn_u; typedef unsigned long cairn_ul; typedef long long cairn_ll;
typedef unsigned long long cairn_ull; typedef float cairn_f; typedef double cairn_d; typedef long double cairn_ld;
#define CAIRN_TYPE(value) _Generic(value, cairn_c: CAIRN_SIGNED + 1, cairn_s: CAIRN_SIGNED + 2, \
    cairn_i: CAIRN_SIGNED + 4, cairn_word: CAIRN_SIGNED + 8, cairn_ll: CAIRN_SIGNED + 8, cairn_uc: CAIRN_UNSIGNED + 1, \
    cairn_u: CAIRN_UNSIGNED + 4, cairn_ul: CAIRN_UNSIGNED + 8, cairn_ull: CAIRN_UNSIGNED + 8, cairn_f: CAIRN_REAL + 4, \
    cairn_d: CAIRN_REAL + 8, cairn_ld: CAIRN_REAL + sizeof(cairn_ld), default: 0)
#define CAIRN_VALUE(site, ...) (__extension__({ __auto_type cairn_seen = ((void)0, (__VA_ARGS__)); \
    cairn_value(site, &cairn_seen, CAIRN_TYPE(cairn_seen)); cairn_seen; }))
#define CAIRN_SIDE(site, side, ...) (__extension__({ __auto_type cairn_seen = ((void)0, (__VA_ARGS__)); \
    cairn_operand(site, side, &cairn_seen, CAIRN_TYPE(cairn_seen)); cairn_seen; }))
#endif
#endif
