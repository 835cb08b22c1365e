//! What differs between releases of a compiler. `scripts/toolchains` runs these on several.

use super::*;
use crate::common::{Reply, repository};

const ROOMY: [&str; 4] = ["--memory-limit", "256", "--time-limit", "20"];

fn jdk_release(desk: &Desk) -> u32 {
    let reply = Reply::of(desk.program("javac").arg("-version"));
    let said = reply.stdout + &reply.stderr;
    let (_, version) = said.split_once("javac ").unwrap();
    let mut numbers = version.trim().trim_start_matches("1.").split(['.', '-']);
    numbers.next().unwrap().parse().unwrap()
}

#[test]
fn java_with_a_new_form_of_main_runs_or_is_refused_by_name() {
    let desk = desk();
    let can_start = jdk_release(&desk) >= 25;
    for (name, text) in [
        (
            "my answer.java",
            "void main() { IO.println(IO.readln().length() + 2); }",
        ),
        (
            "a.java",
            "import module java.base;\npublic record Main(int a) {}\n\
             public static void main(String[] a) { IO.println(new Main(List.of(5).get(0)).a()); }",
        ),
        (
            "b.java",
            "class Task { int a = 5; void main() { System.out.println(a); } }",
        ),
        (
            "c.java",
            "class Task { static void main() { System.out.println(5); } }",
        ),
    ] {
        desk.write(name, text);
        let reply = desk.cairn(&["judge", "tests", name]);
        if can_start {
            reply.exits(0);
        } else {
            reply.exits(2).says("Java 25 is not installed").says(name);
        }
    }
    if can_start {
        let message = judge(
            &desk,
            "RTE",
            "d-1.java",
            "int a;\nvoid main() { a /= a; }",
            &[],
        );
        assert_holds(&message, "at d-1.java:2");
    }
}

#[test]
fn java_with_a_stray_brace_or_a_method_called_main_is_judged_as_ever() {
    let desk = desk();
    let main = "public static void main(String[] a) { System.out.println(5); }";
    judge(
        &desk,
        "CE",
        "a.java",
        format!("public class Task {{ }}\n{main} }}"),
        &[],
    );
    let helper = "public class Main { void main(String[] a) {} }";
    judge(
        &desk,
        "AC",
        "b.java",
        format!("{helper}\nclass Task {{ {main} }}"),
        &[],
    );
}

#[test]
fn c_in_the_old_style_compiles() {
    let desk = desk();
    let old = "main() { int *a = malloc(8); long *b = a; long c = b; printf(\"%d\", add(2, 3)); return !c; }\n\
               add(a, b) { return a + b; }";
    judge(&desk, "AC", "a.c", old, &[]);
    let message = judge(&desk, "CE", "b.c", format!("{old}\nint z = y;"), &[]);
    assert_holds(&message, "b.c:");
}

#[test]
fn javascript_has_the_sites_helpers() {
    let desk = desk();
    desk.write("tests/problem.yaml", "name: Sum\n")
        .write("tests/generators/signature", "add(a: int, b: int) -> int")
        .test("data/secret/1", "2 3\n", "5\n");
    for file in ["tests/1.in", "tests/1.ans"] {
        std::fs::remove_file(desk.path(file)).unwrap();
    }
    let source = "function add(a, b) {\n\
        const got = [_.cloneDeep([new Map([[a, b]])]), _.countBy([a, a, b]), _.groupBy([b])[b], _.range(b, 0),\n\
          new Deque([0]).popBack(), new Deque().front(), new MinPriorityQueue().front()];\n\
        return _.isEqual(got, [[new Map([[2, 3]])], { 2: 2, 3: 1 }, [3], [3, 2, 1], 0, null, null]) ? a + b : 0; }";
    judge(&desk, "AC", "a.js", source, &[]);
}

#[test]
fn a_runtime_that_is_too_old_is_refused_by_name() {
    let desk = desk();
    let javac = script(&desk, "javac", "echo javac 1.7.0_80");
    let node = script(&desk, "node", "echo v8.10.0");
    configure(
        &desk,
        &format!(
            "[languages.java]\ntools = ['{javac}']\n[languages.javascript]\ntools = ['{node}']"
        ),
    );
    for (name, words) in [
        ("a.java", "needs 8 or later"),
        ("a.js", "needs 10 or later"),
    ] {
        desk.write(name, "class A {}");
        desk.cairn(&["judge", "tests", name])
            .exits(2)
            .says("is too old")
            .says(words);
    }
}

#[test]
fn a_tool_in_a_conda_environment_finds_the_rest_of_it() {
    let desk = desk();
    desk.write("env/conda-meta/history", "")
        .write("env/lib/answer", "5\n");
    let tool = script(
        &desk,
        "env/lib/tool/bin/tool",
        "cat \"$CONDA_PREFIX/lib/answer\"",
    );
    configure(
        &desk,
        &format!(
            "[languages.x]\nextensions = ['x']\ntools = ['{tool}']\nrun = ['{{tool}}', '{{entry}}']"
        ),
    );
    judge(&desk, "AC", "a.x", "x", &[]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_autograder_replaces_an_old_node_or_removes_it() {
    let desk = Desk::new();
    desk.write("site/node-v22/bin/node", "new")
        .write("prefix/bin/node", "old");
    let pack = "cd site && for machine in x64 arm64; do tar czf node-linux-$machine.tar.gz node-v22; done && \
                sha256sum *.gz > SHASUMS256.txt";
    Reply::of(desk.program("sh").args(["-c", pack])).exits(0);
    script(&desk, "source/cairn", "");
    script(&desk, "bin/node", "echo 12");
    script(&desk, "bin/apt-get", "echo \"$@\"");
    script(
        &desk,
        "bin/curl",
        r#"if [ "$2" = -o ]; then cp "site/${4##*/}" "$3"; else cat "site/${2##*/}"; fi"#,
    );
    let set_up = || {
        let path = format!("{}:/usr/bin:/bin", desk.path("bin").display());
        let mut command = desk.program("bash");
        command
            .arg(repository("templates/grade/setup.sh"))
            .env("PATH", path);
        command
            .env("AUTOGRADER_ROOT", desk.path(""))
            .env("TMPDIR", desk.path(""));
        Reply::of(command.env("NODE_PREFIX", desk.path("prefix")))
    };
    set_up().exits(0).never_says("remove");
    assert_eq!(desk.read("prefix/bin/node"), "new");
    for machine in ["x64", "arm64"] {
        desk.write(format!("site/node-linux-{machine}.tar.gz"), "damaged");
    }
    set_up()
        .exits(0)
        .says("remove -y nodejs")
        .says("No current Node.js");
}

/// Judges one program, which does what each test's first number says.
fn gives_each_verdict(name: &str, source: &str, faulty: &str) {
    let desk = Desk::new();
    for case in ["1", "2", "3", "4"] {
        desk.test(case, format!("{case}\n"), "5\n");
    }
    desk.write(name, source);
    let json = desk.expect("RTE", &[&ROOMY[..], &["--all", "tests", name]].concat());
    let tests = json["tests"].as_array().unwrap();
    let verdicts = Vec::from_iter(tests.iter().map(|test| test["verdict"].as_str().unwrap()));
    assert_eq!(verdicts, ["AC", "AC", "RTE", "MLE"], "{json}");
    assert_holds(
        tests[2]["message"].as_str().unwrap(),
        &format!("at {name}:"),
    );
    // C# writes `sol.cs(2,5)`.
    let refusal = judge(&desk, "CE", name, faulty, &[]).replace('(', ":");
    assert_holds(&refusal, &format!("{name}:2"));
    let (_, extension) = name.split_once('.').unwrap();
    let starter = desk.cairn(&["show", "tests", "--starter", extension]);
    judge(&desk, "WA", name, &starter.exits(0).stdout, &[]);
}

#[test]
#[ignore = "needs Go: scripts/toolchains go"]
fn go_recurses_collects_garbage_crashes_and_fills_its_heap() {
    let source = r#"package main
import "fmt"
func f(n int) int { if n == 0 { return 5 }; return f(n - 1) }
func main() {
    var which int
    fmt.Scan(&which)
    live := make([][]int, 400)
    fill := func() []int { a := make([]int, 10000); for i := range a { a[i] = i }; return a }
    switch which {
    case 1: fmt.Println(f(1000000))
    case 2: for i := 0; i < 8000; i++ { live[i%400] = fill() }; fmt.Println(live[7][5])
    case 3: fmt.Println(live[0][which])
    case 4: for { live = append(live, fill()) }
    }
}"#;
    gives_each_verdict("my sol.go", source, "package main\nfunc main() { a = b }");
}

#[test]
#[ignore = "needs Mono: scripts/toolchains mono"]
fn csharp_recurses_collects_garbage_crashes_and_fills_its_heap() {
    let source = r#"using System;
using System.Collections.Generic;
class Solution {
    static int F(int n) { return n == 0 ? 5 : Math.Abs(F(n - 1)); }
    static void Main() {
        var live = new List<long[]>(new long[400][]);
        switch (int.Parse(Console.ReadLine())) {
        case 1: Console.WriteLine(new System.Numerics.BigInteger(F(1000000))); break;
        case 2: for (int i = 0; i < 8000; i++) live[i % 400] = new long[10000]; Console.WriteLine(5); break;
        case 3: Console.WriteLine(live[0][3]); break;
        case 4: while (true) live.Add((long[])new long[10000].Clone());
        }
    }
}"#;
    gives_each_verdict(
        "my sol.cs",
        source,
        "class A {\nstatic void Main() { a = b; } }",
    );
}

#[test]
#[ignore = "needs GHC: scripts/toolchains ghc"]
fn haskell_recurses_collects_garbage_crashes_and_fills_its_heap() {
    let source = r#"import qualified Data.Map as Map
f :: Int -> Int
f n = if n == 0 then 5 else abs (f (n - 1))
main = do
  which <- readLn :: IO Int
  print $ case which of
    1 -> f 1000000
    2 -> 5 `min` sum [Map.size (Map.fromList (zip [i .. i + 9999] [0 ..])) | i <- [1 .. 300 :: Int]]
    3 -> error "three"
    _ -> let xs = [1 .. which * 10 ^ 9] in sum xs + length (reverse xs)"#;
    gives_each_verdict("my sol.hs", source, "\nmain = b");
}

#[test]
#[ignore = "needs Kotlin: scripts/toolchains kotlin"]
fn kotlin_recurses_collects_garbage_crashes_and_fills_its_heap() {
    let source = "fun f(n: Int): Int = if (n == 0) 5 else f(n - 1) + 0
fun main() {
    val live = MutableList(400) { LongArray(0) }
    when (readLine()!!.toInt()) {
        1 -> println(f(1000000))
        2 -> { for (i in 0 until 8000) live[i % 400] = LongArray(10000); println(5) }
        3 -> println(live[0][3])
        4 -> while (true) live.add(LongArray(10000))
    }
}";
    gives_each_verdict("my sol.kt", source, "\nfun main() { a = b }");
}
