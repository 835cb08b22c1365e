//! Stacks, heaps and crash reports, language by language.

use super::*;

const ROOMY: [&str; 4] = ["--memory-limit", "256", "--time-limit", "20"];

fn java(members: &str, body: &str) -> String {
    format!(
        "import java.util.*;\npublic class Main {{ {members}\npublic static void main(String[] a) {{ {body} }} }}"
    )
}

#[test]
fn recursion_may_go_a_million_deep() {
    let desk = desk();
    let cpp = "#include <cstdio>\nint f(int n) { volatile int a[8] = {5}; return n ? f(n - 1) + a[1] : a[0]; }\n\
               int main() { printf(\"%d\", f(1000000)); }";
    let rust = "fn f(n: u32) -> u32 { let a = std::hint::black_box([0; 8]); \
                if n == 0 { 5 } else { f(n - 1) + std::hint::black_box(&a)[1] } }\n\
                fn main() { println!(\"{}\", f(1_000_000)); }";
    let java = java(
        "static int f(int n) { return n == 0 ? 5 : f(n - 1); }",
        "System.out.println(f(1000000));",
    );
    let javascript = "const f = (n) => (n ? f(n - 1) + 0 : 5);\nconsole.log(f(1e6));";
    for (name, text) in [
        ("a.cpp", cpp),
        ("a.rs", rust),
        ("a.java", &java),
        ("a.js", javascript),
    ] {
        judge(&desk, "AC", name, text, &ROOMY);
    }
}

#[test]
fn a_full_heap_is_mle() {
    let desk = desk();
    let hoard = java(
        "",
        "List<long[]> all = new ArrayList<>(); while (true) all.add(new long[10000]);",
    );
    let in_thread = java(
        "",
        "new Thread(() -> System.out.println(new long[1 << 28].length)).start();",
    );
    for (name, text) in [
        ("a.java", hoard.as_str()),
        ("b.java", &in_thread),
        (
            "a.js",
            "const all = [];\nfor (;;) all.push(new Array(10000).fill(1.5));",
        ),
        ("a.py", "print(len([0] * 10**13))"),
        (
            "a.cpp",
            "#include <vector>\nchar *volatile kept;\nint main() { std::vector<char> a(1ULL << 46, 1); kept = a.data(); }",
        ),
        (
            "a.c",
            "char a[3000000000], b[3000000000];\nint main(int n) { for (long i = 0; i < 400000000; i++) a[i * n] = b[i] + 1; }",
        ),
    ] {
        judge(&desk, "MLE", name, text, &ROOMY);
    }
}

#[test]
fn garbage_is_not_memory_in_use() {
    let desk = desk();
    // Each array lives long enough to reach the old generation.
    let churn = "long[][] live = new long[400][]; for (int i = 0; i < 12000; i++) live[i % 400] = new long[10000]; \
                 System.out.println(5);";
    judge(&desk, "AC", "a.java", java("", churn), &ROOMY);
    judge(
        &desk,
        "AC",
        "b.java",
        java("", "System.out.println(5 + (new int[42_000_000])[7]);"),
        &ROOMY,
    );
    let churn = "const live = [];\nfor (let i = 0; i < 8000; i++) live[i % 400] = new Array(10000).fill(1.5);\nconsole.log(5);";
    judge(&desk, "AC", "a.js", churn, &ROOMY);
}

#[test]
fn a_crash_names_the_exception_and_the_users_line() {
    let desk = desk();
    let java = java("", "new ArrayList<>().get(a.length);");
    for (name, text, what, place) in [
        (
            "a.py",
            "import json\njson.loads('')",
            "JSONDecodeError",
            "a.py:2",
        ),
        (
            "a.rs",
            "fn main() {\nNone::<u8>.unwrap(); }",
            "panic",
            "a.rs:2",
        ),
        ("a.js", "\nnull.x;", "TypeError", "a.js:2"),
        ("my.java", &java, "IndexOutOfBounds", "my.java:3"),
        (
            "a.c",
            "#include <assert.h>\nint main(int n) { assert(n == 7); }",
            "n == 7",
            "a.c:2",
        ),
    ] {
        let message = judge(&desk, "RTE", name, text, &[]);
        assert_holds(&message, what);
        assert_holds(&message, place);
    }
}

#[test]
fn sanitizers_show_the_faulty_line() {
    let desk = desk();
    for (name, text, what) in [
        (
            "a.c",
            "#include <stdlib.h>\nint main(int n) { int *a = malloc(4 * n); free(a);\nreturn a[0]; }",
            "use-after-free",
        ),
        (
            "b.c",
            "int main(int n) {\nint a = 2147483647;\nreturn a + n; }",
            "signed integer overflow",
        ),
        (
            "a.cpp",
            "#include <vector>\nint main(int n, char **) { std::vector<int> a(n);\nreturn a[n]; }",
            "size()",
        ),
    ] {
        let message = judge(&desk, "RTE", name, text, &["--sanitize"]);
        assert_holds(&message, what);
        assert_holds(&message, &format!("at {name}:3"));
    }
}

#[test]
fn py_files_can_run_on_pypy() {
    let desk = desk();
    let source = "import sys\nprint(5 if sys.implementation.name == 'pypy' else 0)";
    judge(&desk, "WA", "a.py", source, &[]);
    judge(&desk, "AC", "a.py", source, &["--lang", "pypy"]);
    configure(&desk, "[extensions]\npy = 'pypy'");
    judge(&desk, "AC", "a.py", source, &[]);
}

#[test]
fn sources_for_other_standards_compile() {
    let desk = desk();
    let old = "#include <cstdio>\n#include <iterator>\nusing namespace std;\nint size = 5;\nint main() { printf(\"%d\", size); }";
    judge(&desk, "AC", "a.cpp", old, &[]);
    judge(
        &desk,
        "AC",
        "a.rs",
        "fn main() { if let Some(a) = Some(5) && a > 0 { println!(\"{a}\"); } }",
        &[],
    );
}
