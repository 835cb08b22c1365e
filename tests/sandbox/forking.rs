//! Python runs that are forked from a started interpreter: the same as new ones, and as well confined.

use std::fs;

use serde_json::Value;

use super::rig::{GUARDED, Rig};
use crate::common::Reply;

/// Whether the run is forked. Its parent is then an interpreter, which has the same standard output.
/// The words are split because a source that holds them is never forked.
const IS_FORKED: &str = "import os\nparent = '/pr' + 'oc/%d' % getattr(os, 'get' + 'ppid')()\n\
    forked = os.path.exists(parent + '/fd/1') \
    and os.path.samestat(os.stat(parent + '/fd/1'), os.fstat(1))\n";

fn judge(rig: &Rig, level: &str, switch: &str, args: &[&str]) -> Vec<Value> {
    let args = [&["judge", "--all", "--no-shrink", "-j1", "--json"], args].concat();
    let reply = Reply::of(rig.cairn(level, &args).env("CAIRN_FORK", switch));
    let json = reply.json();
    assert_eq!(json["sandbox"], level, "{reply}");
    json["tests"].as_array().unwrap().clone()
}

#[track_caller]
fn all_pass(rig: &Rig, level: &str, args: &[&str]) {
    let tests = judge(rig, level, "on", args);
    assert!(!tests.is_empty());
    for test in tests {
        assert_eq!(
            test["verdict"],
            "AC",
            "{}: {test}",
            rig.case(level, &args.join(" "))
        );
    }
}

/// Each test's input is a statement to execute.
fn write_cases(rig: &Rig, opening: &str, cases: &[(&str, &str)]) {
    _ = fs::remove_dir_all(rig.desk.path("tests"));
    rig.desk.write(
        "main.py",
        format!("{opening}\n{IS_FORKED}exec(open(0).read())\n"),
    );
    for (number, (code, answer)) in cases.iter().enumerate() {
        rig.desk.test(&format!("{number:02}"), code, answer);
    }
}

const ROOMY: [&str; 4] = ["tests", "main.py", "--time-limit=10", "--memory-limit=512"];

#[test]
fn runs_are_forked_unless_that_is_switched_off() {
    for rig in Rig::for_each_user() {
        write_cases(&rig, "", &[("print(forked)", "True"); 2]);
        for level in GUARDED {
            for language in ["--lang=python", "--lang=pypy"] {
                all_pass(&rig, level, &[&ROOMY[..], &[language]].concat());
            }
            assert_eq!(judge(&rig, level, "off", &ROOMY)[0]["verdict"], "WA");
        }
    }
    let rig = Rig::new();
    write_cases(&rig, "", &[("", "")]);
    Reply::of(
        rig.cairn("full", &["judge", "tests", "main.py"])
            .env("CAIRN_FORK", "of"),
    )
    .exits(2)
    .says("CAIRN_FORK");
}

#[test]
fn a_forked_run_sees_what_a_new_process_sees() {
    let rig = Rig::new();
    let source = "import sys, os, collections, random\n\
        def depth(n):\n    try:\n        return depth(n + 1)\n    except RecursionError:\n        return n\n\
        seen = [__name__, __file__, sys.argv, getattr(sys, 'orig_argv', 0), sys.path, sorted(sys.modules), sorted(globals())]\n\
        seen += [sorted(os.environ), sys.meta_path[0], sys._getframe().f_back and 1, hash('a'), os.open('.', 0)]\n\
        seen += [sys.stdin.seekable(), sys.stdout.line_buffering, sys.stdout.encoding, open('/dev/stdin').read()]\n\
        import resource, zlib\n\
        seen += [resource.getrlimit(resource.RLIMIT_STACK), sys.implementation.name == 'pypy' or depth(0)]\n\
        print(*[zlib.crc32(repr(each).encode()) for each in seen], sep='_')\n";
    rig.desk.write("main.py", source).test("1", "in", "?");
    for level in GUARDED {
        for language in ["--lang=python", "--lang=pypy"] {
            let args = [&ROOMY[..], &[language]].concat();
            let [forked, new] =
                ["on", "off"].map(|switch| judge(&rig, level, switch, &args).remove(0));
            assert_eq!(new["verdict"], "WA", "{new}");
            assert_eq!(forked["message"], new["message"], "{level} {language}");
            assert_eq!(forked["failure"], new["failure"], "{level} {language}");
        }
    }
}

#[test]
fn a_forked_run_ends_as_a_new_process_does() {
    let rig = Rig::new();
    let passing = [
        ("import atexit; atexit.register(print, forked)", "True"),
        (
            "out = open(1, 'w', closefd=False); out.write(str(forked))",
            "True",
        ),
        (
            "sys.stdout = open('/dev/stdout', 'w'); print(forked)",
            "True",
        ),
        (
            "class Last:\n    def __del__(self, say=print, what=forked): say(what)\nlast = Last()",
            "True",
        ),
        (
            "def rest():\n    try: yield\n    finally: print('last')\nleft = rest(); next(left)",
            "last",
        ),
        ("threading.Timer(0.01, print, [forked]).start()", "True"),
        ("print(forked); sys.exit()", "True"),
        (
            "print(forked, flush=True); print('lost'); os._exit(0)",
            "True",
        ),
    ];
    write_cases(&rig, "import sys, threading", &passing);
    all_pass(&rig, "full", &ROOMY);
    write_cases(
        &rig,
        "import sys",
        &[passing[..5].to_vec(), passing[6..].to_vec()].concat(),
    );
    all_pass(&rig, "reduced", &ROOMY);

    let limits = [
        "tests",
        "main.py",
        "--time-limit=0.5",
        "--memory-limit=64",
        "--output-limit=1",
    ];
    for (code, verdict, words) in [
        ("sys.exit(3)", "RTE", "exit code 3"),
        (
            "leave = sys.exit; globals().clear(); raise SystemExit(4)",
            "RTE",
            "exit code 4",
        ),
        ("1 / 0", "RTE", "ZeroDivisionError"),
        ("os.abort()", "RTE", "SIGABRT"),
        ("os.close(1); print(1)", "RTE", "exit code 120"),
        ("held = b'x' * (64 << 20)", "MLE", "memory"),
        ("print('x' * (2 << 20))", "OLE", "wrote"),
        ("for _ in range(10 ** 9): pass", "TLE", "CPU time"),
        ("held = b'x' * (40 << 20)", "AC", ""),
    ] {
        write_cases(&rig, "import sys", &[(code, "")]);
        let test = judge(&rig, "full", "on", &limits).remove(0);
        assert_eq!(test["verdict"], verdict, "{code}: {test}");
        assert!(
            test["message"].to_string().contains(words),
            "{code}: {test}"
        );
    }
}

#[test]
fn nothing_passes_from_one_forked_run_to_the_next() {
    let leave = "random.note = sys.note = 1; os.environ['NOTE'] = '1'; open('note', 'w').close(); os.umask(0); print(forked)";
    let find = "print(forked, hasattr(random, 'note'), 'NOTE' in os.environ, os.listdir('.'), os.umask(0))";
    for rig in Rig::for_each_user() {
        write_cases(
            &rig,
            "import random, sys",
            &[(leave, "True"), (find, "True False False [] 18")],
        );
        for level in GUARDED {
            all_pass(&rig, level, &ROOMY);
        }
    }
}

#[test]
fn each_forked_run_draws_its_own_random_numbers() {
    let rig = Rig::new();
    // Debian's numpy is for Debian's Python.
    rig.desk.write(
        ".config/cairn/config.toml",
        "version = 1\n[languages.python]\ntools = ['/usr/bin/python3']\n",
    );
    for draw in ["random.random()", "numpy.random.random()"] {
        let code = format!("print('%s_%s' % (forked, {draw}))");
        write_cases(&rig, "import random, numpy", &[(code.as_str(), "?"); 2]);
        let tests = judge(&rig, "full", "on", &ROOMY);
        let [first, second] = [0, 1].map(|number| tests[number]["message"].to_string());
        assert!(
            first.contains("True_0.") && second.contains("True_0."),
            "is python3-numpy installed? {first}"
        );
        assert_ne!(first, second);
    }
}

#[test]
fn a_file_of_the_submission_is_never_passed_over_for_a_module_loaded_ahead() {
    let rig = Rig::new();
    // `statistics` imports `fractions` in its turn.
    rig.desk
        .write("work/main.py", "import statistics\n")
        .write("work/fractions.py", "print('mine')\nraise SystemExit\n")
        .test("1", "", "mine");
    all_pass(&rig, "full", &["tests", "work", "--time-limit=10"]);
}

#[test]
fn a_run_cannot_touch_the_interpreter_that_it_was_forked_from() {
    let opens = |file: &str| {
        format!(
            "try: os.open(parent + '/{file}', os.O_RDWR); print('open')\nexcept OSError: print(forked)"
        )
    };
    let (memory, socket, score) = (opens("mem"), opens("fd/3"), opens("oom_score_adj"));
    for rig in Rig::for_each_user() {
        for level in GUARDED {
            write_cases(
                &rig,
                "",
                &[(&memory, "True"), (&socket, "True"), (&score, "True")],
            );
            all_pass(&rig, level, &ROOMY);
            // These end the fork, and the run is made again.
            for code in [
                "if forked: os.kill(int(parent[6:]), 0)\nprint(forked)",
                "if getattr(os, 'fork')() == 0: __import__('time').sleep(20)\nprint(forked)",
            ] {
                write_cases(&rig, "", &[(code, "False")]);
                all_pass(&rig, level, &ROOMY);
            }
        }
    }
}

/// The attempts of the other tests, made by a forked run that turns into their C program.
#[test]
fn a_forked_run_is_confined_and_measured_like_any_other() {
    for rig in Rig::for_each_user() {
        rig.desk.write("shown/file", "text").write("secret", "42");
        let shown = rig.absolute("shown");
        for name in ["reach", "strain"] {
            fs::rename(rig.build(name), format!("{shown}/{name}")).unwrap();
            let source = format!(
                "{IS_FORKED}print(forked, flush=True)\nos.execv('{shown}/{name}', ['{name}'])\n"
            );
            rig.desk.write(format!("{name}.py"), source);
        }
        let config = format!("version = 1\n[languages.python]\nreadable = [{shown:?}]\n");
        rig.desk.write(".config/cairn/config.toml", config);
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let (secret, own) = (rig.absolute("secret"), std::process::id());
        let attempts = [
            format!("read {secret}"),
            format!("read-by-link {secret}"),
            format!("watch {shown}"),
            format!("read /proc/{own}/cmdline"),
            format!("append {shown}/file"),
            format!("create {shown}/new"),
            "append /dev/stdin".into(),
            "write-beside-self .note".into(),
            format!("tcp {}", listener.local_addr().unwrap().port()),
            "open-helper".into(),
            "shm".into(),
            "memfd".into(),
            "namespace".into(),
            "find".into(),
        ];
        for (number, attempt) in attempts.iter().enumerate() {
            rig.desk
                .test(&format!("{number:02}"), format!("{attempt}\n"), "True no");
        }
        rig.desk
            .test("00a", format!("read {shown}/file\n"), "True yes")
            .test("00b", "leave files\n", "True yes");
        for level in GUARDED {
            all_pass(&rig, level, &["tests", "reach.py", "--time-limit=10"]);
            for (strain, limit, verdict) in [
                ("burn-in-two-threads 300", "--time-limit=0.4", "TLE"),
                ("burn-in-orphan 5000", "--time-limit=0.4", "TLE"),
                ("hold-in-three 24", "--time-limit=10", "MLE"),
                ("write-files 100", "--time-limit=10", "OLE"),
            ] {
                if verdict == "TLE" && level != "full" {
                    continue;
                }
                rig.desk
                    .write("strains/1.in", strain)
                    .write("strains/1.ans", "True done");
                let args = [
                    "strains",
                    "strain.py",
                    limit,
                    "--memory-limit=64",
                    "--output-limit=1",
                ];
                let test = judge(&rig, level, "on", &args).remove(0);
                assert_eq!(
                    test["verdict"],
                    verdict,
                    "{}: {test}",
                    rig.case(level, strain)
                );
            }
        }
    }
}
