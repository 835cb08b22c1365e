use proptest::prelude::*;

use super::*;
use crate::language::SourceOptions;
use crate::language::catalogue::Catalogue;

fn source(files: &[(&str, &str)]) -> Source {
    let files = files.iter().map(|&(name, text)| (name.into(), text.into()));
    let catalogue = Catalogue::with_changes("").unwrap();
    Source::assemble(&catalogue, "x", files.collect(), &SourceOptions::default()).unwrap()
}

fn uses(files: &[(&str, &str)], name: &str) -> bool {
    let source = source(files);
    let is_use = |(_, it): &(&str, Mention)| it.role == Role::Used && it.is_of(name);
    mentions(&source).unwrap().iter().any(is_use)
}

#[track_caller]
fn check(file: &str, name: &str, using: &[&str], innocent: &[&str]) {
    for text in using {
        assert!(uses(&[(file, text)], name), "{name} is missed in {text}");
    }
    for text in innocent {
        assert!(!uses(&[(file, text)], name), "{name} is found in {text}");
    }
}

#[test]
#[cfg(feature = "analysis")]
fn python_follows_scopes_and_imports() {
    let using = [
        "sorted(x)",
        "s = sorted",
        "f'{sorted(x)}'",
        "sorted = sorted(x)",
        "def f():\n sorted = []\ndef g(x):\n return sorted(x)",
        "class A:\n def sorted(self): return sorted(self.x)",
        "import builtins\nbuiltins.sorted(x)",
        "def f(key=sorted): pass",
    ];
    let innocent = [
        "# sorted(x)\n'sorted(x)'",
        "def f(x):\n sorted = []\n sorted.append(x)\n return sorted",
        "def sorted(x): return x\nsorted([])",
        "def f(a, *sorted): return sorted",
        "for a, sorted in x: print(sorted)",
        "with f() as sorted: sorted.read()",
        "f(sorted=True)",
        "def f():\n global sorted\n sorted = 1\ndef g(): return sorted",
        "class A:\n def f(self):\n  self.sorted = 1\n  return self.sorted",
    ];
    check("a.py", "sorted", &using, &innocent);
    let using = ["def sort(x):\n x.sort()", "f().sort()", "list.sort(x)"];
    for name in ["sort", "list.sort"] {
        check(
            "a.py",
            name,
            &using,
            &["def sort(x): sort(x)", "x.sorter()"],
        );
    }
    let using = [
        "import math as m\nm.sqrt(2)",
        "from math import sqrt as s",
        "from math import *\nsqrt(2)",
    ];
    check("a.py", "math.sqrt", &using, &["import math\nmath.sin(1)"]);
    check(
        "a.py",
        "os",
        &["import os.path", "__import__('os')"],
        &["os = 1"],
    );
    for main in [
        "from util import sort\nsort()",
        "from util import *\nsort()",
    ] {
        let files = [("main.py", main), ("util.py", "def sort(): pass")];
        assert!(!uses(&files, "sort"), "{main}");
    }
    let files = [
        ("main.py", "import sort\nsort.run()"),
        ("sort.py", "def run(): pass"),
    ];
    assert!(!uses(&files, "sort"));
    assert!(uses(&[("sorted.py", "sorted([])")], "sorted"));
}

#[test]
fn c_and_cpp_tell_a_use_from_a_declaration() {
    let using = [
        "int main() { qsort(a, n, 4, f); }",
        "#define S qsort\nint main() { S(a); }",
        "#define N 4\nvoid f() {\n#ifdef A\nqsort(a);\n#endif\n}",
        "void f() { if (x) g(); else qsort(a); }",
        "void f() { run(1, qsort); }",
        "void qsort(void *);\nvoid f() { qsort(a); }",
    ];
    let innocent = [
        "/* qsort(a) */ char *s = \"qsort(a)\";",
        "static void *qsort(int *a) { qsort(a); }",
        "int a[2] = {1, 2}, qsort; int f() { return qsort; }",
        "int f(char *qsort) { return g(qsort); }",
        "void f() { p->qsort(a); my_qsort(a); }",
    ];
    check("a.c", "qsort", &using, &innocent);
    check(
        "a.c",
        "string.h",
        &["# include <string.h>"],
        &["// #include <string.h>"],
    );
    check(
        "a.c",
        "time",
        &["long t = time(0);"],
        &["#include <time.h>"],
    );
    let using = [
        "using namespace std; int f() { return n > count(a, b, 1); }",
        "int count(int a) { return std::count(a, b, 1); }",
        "using std::count;",
        "using namespace std; int f() { x = 1, count(a, b); }",
    ];
    let innocent = [
        "using namespace std; int f() { vector<int> a(n), count(n); return count[0]; }",
        "using namespace std; int f() { auto count = [&](int a) { return a; }; count(1); }",
        "using namespace std; int f(set<int> s) { return s.count(1); }",
    ];
    check("a.cpp", "std::count", &using, &innocent);
    check(
        "a.cpp",
        "map",
        &["const map<int, int> m;"],
        &["int map[3][3];"],
    );
}

#[test]
fn other_languages_follow_their_imports() {
    let using = [
        "import java.util.*; class A { void sort() { Arrays.sort(a); } }",
        "import java.util.Arrays; class A { void f() { Arrays.sort(a); } }",
        "import static java.util.Arrays.sort; class A {}",
    ];
    let innocent = ["import java.util.*; class A { void sort(int[] a) { this.sort(a); } }"];
    for name in ["sort", "Arrays.sort", "java.util.Arrays.sort"] {
        check("A.java", name, &using, &innocent);
    }
    let using = ["use std::{io::{self, Read}, collections::{BTreeMap as M}};"];
    check(
        "a.rs",
        "collections::BTreeMap",
        &using,
        &["struct BTreeMap;"],
    );
    check(
        "a.rs",
        "sort",
        &["fn f() { v.sort(); }"],
        &["fn sort() { sort() }"],
    );
    let using = ["const x = require('node:fs');", "import x from \"fs\";"];
    check("a.js", "fs", &using, &["const fs = 1; f('fs')"]);
    check(
        "a.js",
        "sort",
        &["a.sort()"],
        &["const sort = (a) => a; sort(1)"],
    );
    check(
        "a.go",
        "sort",
        &["import (\n\"fmt\"\n\"sort\"\n)"],
        &["func sort() {}"],
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
    #[test]
    fn broken_code_is_read_to_its_end(
        text in "(use |import |using |namespace |#include|#define |require|as |a|é|::|[ \n.,*=(){}<>'\"\\\\]){0,14}"
    ) {
        for syntax in [Syntax::C, Syntax::Cpp, Syntax::Java, Syntax::Rust, Syntax::JavaScript, Syntax::Other] {
            let lines = text.split('\n').count();
            let found = braces::mentions(&[&text], syntax).concat();
            prop_assert!(found.iter().all(|mention| mention.line <= lines));
        }
    }
}
