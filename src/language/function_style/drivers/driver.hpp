// Reads a function's arguments and prints its result, in the plain form or as JSON.
// It comes before the solution. Names used after it start with `cairn`, clear of the solution's macros.
#include <unistd.h>

#include <cassert>  // Newer versions of <bits/stdc++.h> leave it out.

#ifdef __cpp_explicit_this_parameter
#define CAIRN_THIS this
#define cairn_recursive
#elif __cplusplus >= 201402L
#define CAIRN_THIS
// Passes itself to a lambda as its first argument.
template <class Lambda> struct cairn_recursion {
    mutable Lambda lambda;
    template <class... Arguments> decltype(auto) operator()(Arguments &&...arguments) const {
        return lambda(*this, std::forward<Arguments>(arguments)...);
    }
};
template <class Lambda> cairn_recursion<Lambda> cairn_recursive(Lambda lambda) { return {std::move(lambda)}; }
#endif

namespace cairn_driver {

// An array's length; -1 if it comes with the array; -2 - k if it is parameter k.
typedef const int *Sizes;

static const char *at;
static bool json;
static long long last_integer, earlier[4096];
static int parameters, result_file;
static char output[1 << 16];
static size_t output_length;

// Runs before the solution's own initialisers, which may print or read.
__attribute__((constructor(101))) static void take_over_streams() {
    size_t length = 0, room = 1 << 16;
    char *input = (char *)malloc(room);
    for (ssize_t got; (got = read(0, input + length, room - length - 1)) > 0;) {
        length += got;
        if (length + 1 == room) input = (char *)realloc(input, room *= 2);
    }
    input[length] = 0;
    at = input;
    result_file = dup(1);
    dup2(2, 1);
    setvbuf(stdout, nullptr, _IOLBF, 0);
}

static bool is_space(char c) { return c && (unsigned char)c <= ' '; }

static char peek() {
    while (is_space(*at) || (json && *at == ',')) ++at;
    return *at;
}

static char next() { return *at ? *at++ : 0; }

static const char *word() {
    peek();
    const char *start = at;
    next();
    while (*at && !is_space(*at) && !(json && (*at == ',' || *at == ']'))) ++at;
    return start;
}

static long long integer() { return last_integer = strtoll(word(), nullptr, 10); }

// Starts an array. JSON gives no length; there `more` looks for the bracket.
static long long open_array(int size) {
    if (json) return peek(), next();
    return size >= 0 ? size : size == -1 ? integer() : earlier[-2 - size];
}

static bool more(long long &left) {
    if (!json) return left-- > 0;
    return peek() && peek() != ']' ? true : (next(), false);
}

static unsigned code_unit() {
    char digits[5] = {next(), next(), next(), next(), 0};
    return strtoul(digits, nullptr, 16);
}

static void append_escape(std::string &text) {
    static const char letters[] = "bfnrt";
    char c = next();
    if (c != 'u') {
        const char *letter = strchr(letters, c);
        text += letter ? "\b\f\n\r\t"[letter - letters] : c;
        return;
    }
    unsigned code = code_unit();
    if (code >> 10 == 0x36) next(), next(), code = 0x10000 + ((code & 0x3ff) << 10) + (code_unit() & 0x3ff);
    int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += char("\x00\xc0\xe0\xf0"[tail] | code >> 6 * tail);
    while (tail--) text += char(0x80 | (code >> 6 * tail & 0x3f));
}

inline void get(int &value, Sizes) { value = integer(); }
inline void get(long long &value, Sizes) { value = integer(); }
inline void get(double &value, Sizes) { value = strtod(word(), nullptr); }
inline void get(bool &value, Sizes) { value = strchr("t1", *word()); }

inline void get(std::string &text, Sizes) {
    if (!json) {
        const char *start = word();
        text.assign(start, at - start);
        return;
    }
    peek(), next();
    for (char c; (c = next()) && c != '"';) c == '\\' ? append_escape(text) : text.push_back(c);
}

inline void get(char &value, Sizes sizes) {
    std::string text;
    value = json ? (get(text, sizes), text[0]) : (peek(), next());
}

// Nodes are known by their fields, since a solution may define them itself.
template <class Node> auto get(Node *&head, Sizes) -> decltype(void(head->next)) {
    Node **end = &head;
    for (long long left = open_array(-1); more(left); end = &(*end)->next) *end = new Node(int(integer()));
    *end = nullptr;
}

template <class Node> auto get(Node *&root, Sizes) -> decltype(void(root->left)) {
    std::vector<Node **> slots(1, &(root = nullptr));
    size_t filled = 0;
    for (long long left = open_array(-1); more(left);) {
        const char *value = word();
        if (filled == slots.size()) continue;
        Node **slot = slots[filled++];
        if (*value == 'n') continue;
        *slot = new Node(atoi(value));
        slots.push_back(&((*slot)->left = nullptr));
        slots.push_back(&((*slot)->right = nullptr));
    }
}

template <class T> void get(std::vector<T> &items, Sizes sizes) {
    for (long long left = open_array(*sizes); more(left);) {
        T item;
        get(item, sizes + 1);
        items.push_back(std::move(item));
    }
}

static void flush() {
    for (size_t done = 0; done < output_length;) {
        ssize_t wrote = write(result_file, output + done, output_length - done);
        if (wrote < 0) _exit(1);
        done += wrote;
    }
    output_length = 0;
}

static void emit(char c) {
    if (output_length == sizeof output) flush();
    output[output_length++] = c;
}

static void emit(const char *text) {
    while (*text) emit(*text++);
}

template <class T> void emit_as(const char *format, T value) {
    char text[400];
    snprintf(text, sizeof text, format, value);
    emit(text);
}

inline void put(long long value, Sizes) { emit_as("%lld", value); }
inline void put(long value, Sizes) { emit_as("%ld", value); }
inline void put(int value, Sizes) { emit_as("%d", value); }
inline void put(double value, Sizes) { emit_as(json ? "%.5f" : "%.9f", value); }
inline void put(bool value, Sizes) { emit(value ? "true" : "false"); }

inline void put(const std::string &text, Sizes) {
    static const char escaped[] = "\"\\\b\f\n\r\t";
    if (json) emit('"');
    for (char c : text) {
        const char *special = json && c ? strchr(escaped, c) : nullptr;
        if (special) emit('\\'), emit("\"\\bfnrt"[special - escaped]);
        else if (json && (unsigned char)c < ' ') emit_as("\\u%04x", int(c));
        else emit(c);
    }
    if (json) emit('"');
}

inline void put(char value, Sizes sizes) { put(std::string(1, value), sizes); }

inline void begin_array(int size, size_t length) {
    if (json) emit('[');
    else if (size == -1) emit_as("%zu\n", length);
}

inline void before_item(size_t index, const char *gap) { emit(index == 0 ? "" : json ? "," : gap); }
inline void end_array() { emit(json ? "]" : ""); }

template <class Node> auto put(Node *head, Sizes) -> decltype(void(head->next)) {
    std::vector<int> values;
    for (; head; head = head->next) values.push_back(head->val);
    begin_array(-1, values.size());
    for (size_t i = 0; i < values.size(); i++) before_item(i, " "), put(values[i], nullptr);
    end_array();
}

template <class Node> auto put(Node *root, Sizes) -> decltype(void(root->left)) {
    std::vector<Node *> order(1, root);
    for (size_t i = 0; i < order.size(); i++) {
        if (Node *node = order[i]) order.push_back(node->left), order.push_back(node->right);
    }
    while (!order.empty() && !order.back()) order.pop_back();
    begin_array(-1, order.size());
    for (size_t i = 0; i < order.size(); i++) before_item(i, " "), order[i] ? put(order[i]->val, nullptr) : emit("null");
    end_array();
}

template <class T> void put(const std::vector<T> &items, Sizes sizes) {
    const char *gap = std::is_same<T, char>::value ? "" : std::is_arithmetic<T>::value ? " " : "\n";
    begin_array(*sizes, items.size());
    for (size_t i = 0; i < items.size(); i++) before_item(i, gap), put(static_cast<const T &>(items[i]), sizes + 1);
    end_array();
}

inline void cairn_start(int index, int opener) {
    const char *start = at;
    for (int i = 0; i < index; i++) word();
    json = index < 0 ? opener : peek() == opener;
    at = start;
}

inline void cairn_size() { earlier[parameters++] = json ? 0 : integer(); }

template <class T> void cairn_read(T &value, std::initializer_list<int> sizes) {
    get(value, sizes.begin());
    earlier[parameters++] = last_integer;
}

template <class T> void cairn_finish(const T &value, std::initializer_list<int> sizes) {
    put(value, sizes.begin());
    emit('\n');
    flush();
}

// For a class, a test holds the names of the calls and then the arguments of each.
static std::vector<std::string> calls;
static size_t current_call;

inline void pass_bracket() { peek(), next(); }

// Stops at the arguments of the constructor.
inline void cairn_start_calls() {
    const int sizes[] = {-1};
    json = true;
    get(calls, sizes);
    pass_bracket(), pass_bracket();
    emit('[');
}

// Stops at the arguments of the next call; after the last, ends the output.
inline bool cairn_next_call() {
    pass_bracket(), pass_bracket();
    if (++current_call < calls.size()) return emit(','), true;
    emit("]\n");
    flush();
    return false;
}

inline bool cairn_is_call(const char *name) { return calls[current_call] == name; }
inline void cairn_no_result() { emit("null"); }
template <class T> void cairn_argument(T &value, std::initializer_list<int> sizes) { get(value, sizes.begin()); }
template <class T> void cairn_give(const T &value, std::initializer_list<int> sizes) { put(value, sizes.begin()); }

}  // namespace cairn_driver
