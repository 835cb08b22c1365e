//! Trial runs and starter code, through the API.

use serde_json::{Value, json};

use super::server::{HIDDEN, Person, RIGHT, Server, contest};
use crate::common::Desk;

fn start_run(person: &Person, request: Value) -> String {
    format!("/api/runs/{}", person.post("/api/runs", request).ok()["id"])
}

fn run(person: &Person, request: Value) -> Value {
    person.wait(&start_run(person, request), |it| it["status"] == "done")
}

fn python(source: &str) -> Value {
    json!({ "problem": "A", "language": "python", "source": source })
}

fn python_on(source: &str, input: &str) -> Value {
    json!({ "problem": "A", "language": "python", "source": source, "input": input })
}

#[test]
fn a_trial_run_shows_its_output_counts_for_nothing_and_has_its_own_limit() {
    let desk = contest("limits: {runs_per_minute: 1, submissions_per_minute: 1, source_kib: 1}");
    let server = Server::start(&desk);
    let [otter, heron, crane] = ["Otter", "Heron", "Crane"].map(|name| server.join(name));
    otter.post("/api/runs", python(RIGHT)).is(403);
    server.stranger().post("/api/runs", python(RIGHT)).is(401);
    let organiser = server.organiser();
    organiser.clock("start");

    let route = start_run(
        &otter,
        python("import sys\nprint(4)\nsys.stderr.write('why')"),
    );
    otter.wait(&route, |it| it["status"] == "done");
    let wrong = otter.get(&route).hides(&[HIDDEN, "telling-name"]).ok();
    assert_eq!(wrong["verdict"], "WA");
    let [sample] = &wrong["tests"].as_array().unwrap()[..] else {
        panic!("{wrong}");
    };
    assert_eq!(sample["output"]["text"], "4\n");
    assert_eq!(sample["stderr"]["text"], "why");
    assert_eq!(sample["failure"]["difference"]["expected"]["token"], "3");
    heron.get(&route).is(404);
    organiser.get(&route).is(404);

    let flood = "import sys\nprint(repr(sys.stdin.read()), 'x' * 99999)";
    let large = python_on(flood, &"1".repeat(1025));
    heron.post("/api/runs", large).is(413).says("An input");
    let own = run(&heron, python_on(flood, "5\r\n6"));
    let output = &own["tests"][0]["output"];
    assert_eq!(
        (&own["verdict"], &output["cut"]),
        (&json!("AC"), &json!(true))
    );
    assert!(
        output["text"]
            .as_str()
            .unwrap()
            .starts_with(r"'5\n6\n' xxx")
    );

    // The first is charged when it is taken, so no wait can let the second through.
    let crash = start_run(&crane, python_on(RIGHT, ""));
    crane.post("/api/runs", python(RIGHT)).is(429);
    let crashed = crane.wait(&crash, |it| it["status"] == "done");
    assert_eq!(crashed["verdict"], "RTE");
    crane
        .post("/api/runs", python(RIGHT))
        .is(429)
        .says("1 run a minute");

    assert_eq!(otter.get("/api/submissions").ok()["submissions"], json!([]));
    assert_eq!(otter.solve("A", RIGHT)["verdict"], "AC");
    let board = otter.get("/api/scoreboard").ok();
    assert_eq!(board["rows"][0]["cells"][0]["tries"], 1);
}

#[test]
fn a_manager_never_gets_a_contestants_own_input() {
    let desk = contest("");
    crate::olympiad::communication::write_task(&desk);
    let rules = desk.read("contest.yaml").replace("pebbles", "task");
    desk.write("contest.yaml", rules);
    let server = Server::start(&desk);
    let otter = server.join("Otter");
    server.organiser().clock("start");
    let request = python_on(&desk.read("right.py"), "7");
    otter.post("/api/runs", request).is(422);
}

#[test]
fn a_verdict_does_not_wait_for_a_trial_run_on_the_only_core() {
    let desk = contest("");
    let yaml = "problem_format_version: 2025-09\nname: Slow\nlimits: {time_limit: 300}\n";
    desk.write("pebbles/problem.yaml", yaml);
    let server = Server::start(&desk);
    let otter = server.join("Otter");
    server.organiser().clock("start");
    // One that is stopped for a submission begins again, and does not fail for it.
    let route = start_run(
        &otter,
        python(&format!("import time\ntime.sleep(1)\n{RIGHT}")),
    );
    assert_eq!(otter.solve("A", RIGHT)["verdict"], "AC");
    let resumed = otter.wait(&route, |it| it["status"] == "done");
    assert_eq!(resumed["verdict"], "AC");

    let route = start_run(&otter, python("import time\ntime.sleep(290)"));
    otter.wait(&route, |it| it["status"] == "running");
    assert_eq!(otter.solve("A", RIGHT)["verdict"], "AC");
    assert_ne!(otter.get(&route).ok()["status"], "done");
}

/// What a contestant writes in place of the starter's comment. None of them flushes.
fn two_ropes_moves(language: &str) -> &'static str {
    match language {
        "python" | "pypy" | "python2" => {
            "wins = lambda a, b: b > 0 and (a == b or a * a > a * b + b * b)
    b, a = sorted([int(next(tokens)), int(next(tokens))])
    mine = wins(a, b)
    print('first' if mine else 'second')
    while b > 0:
        cut = a - a % b - (b if wins(b, a % b) else 0) if mine else int(next(tokens))
        if mine: print(cut)
        (b, a), mine = sorted([a - cut, b]), not mine"
        }
        "javascript" => {
            "const wins = (a, b) => b > 0n && (a === b || a * a > a * b + b * b);
            const sorted = (a, b) => (a < b ? [b, a] : [a, b]);
            let [a, b] = sorted(BigInt(next()), BigInt(next())), mine = wins(a, b);
            for (say(mine ? 'first' : 'second'); b > 0n; mine = !mine) {
                const cut = mine ? a - a % b - (wins(b, a % b) ? b : 0n) : BigInt(next());
                if (mine) say(cut);
                [a, b] = sorted(a - cut, b);
            }"
        }
        "rust" => {
            r#"let wins = |a: u128, b: u128| b > 0 && (a == b || a * a > a * b + b * b);
            let mut read = || tokens.next().unwrap().parse::<u128>().unwrap();
            let sorted = |a: u128, b: u128| (a.max(b), a.min(b));
            let (mut a, mut b) = sorted(read(), read());
            let mut mine = wins(a, b);
            println!("{}", if mine { "first" } else { "second" });
            while b > 0 {
                let cut = if mine { a - a % b - if wins(b, a % b) { b } else { 0 } } else { read() };
                if mine { println!("{cut}"); }
                ((a, b), mine) = (sorted(a - cut, b), !mine);
            }"#
        }
        "c" => {
            r#"#define WINS(a, b) ((b) > 0 && ((a) == (b) || (__int128)(a) * ((a) - (b)) > (__int128)(b) * (b)))
            long long a, b, cut;
            scanf("%lld %lld", &a, &b);
            int mine = a < b ? WINS(b, a) : WINS(a, b);
            for (puts(mine ? "first" : "second"); a && b; a -= cut, mine = !mine) {
                if (a < b) cut = a, a = b, b = cut;
                if (mine) printf("%lld\n", cut = a - a % b - (WINS(b, a % b) ? b : 0));
                else scanf("%lld", &cut);
            }"#
        }
        "cpp" => {
            r#"auto wins = [](__int128 a, __int128 b) { return b > 0 && (a == b || a * a > a * b + b * b); };
            long long a, b, cut;
            cin >> a >> b;
            bool mine = wins(max(a, b), min(a, b));
            for (cout << (mine ? "first\n" : "second\n"); a && b; a -= cut, mine = !mine) {
                if (a < b) swap(a, b);
                if (mine) cout << (cut = a - a % b - (wins(b, a % b) ? b : 0)) << '\n';
                else cin >> cut;
            }"#
        }
        "java" => {
            r#"class Game { boolean wins(long a, long b) { return b > 0 && (a % b == 0 || a / b > 1 || !wins(b, a % b)); } }
            Scanner words = new Scanner(in);
            long a = words.nextLong(), b = words.nextLong(), cut = 0;
            boolean mine = new Game().wins(Math.max(a, b), Math.min(a, b));
            for (out.println(mine ? "first" : "second"); a > 0 && b > 0; a -= cut, mine = !mine) {
                if (a < b) { cut = a; a = b; b = cut; }
                cut = mine ? a - a % b - (new Game().wins(b, a % b) ? b : 0) : words.nextLong();
                if (mine) out.println(cut);
            }"#
        }
        "go" => {
            r#"var wins func(a, b int64) bool
            wins = func(a, b int64) bool { return b > 0 && (a%b == 0 || a/b > 1 || !wins(b, a%b)) }
            var a, b, cut int64
            read(&a, &b)
            if a < b { a, b = b, a }
            mine := wins(a, b)
            fmt.Println(map[bool]string{true: "first", false: "second"}[mine])
            for ; b > 0; mine = !mine {
                if cut = a - a%b; wins(b, a%b) { cut -= b }
                if mine { fmt.Println(cut) } else { read(&cut) }
                if a -= cut; a < b { a, b = b, a }
            }"#
        }
        "kotlin" => {
            r#"fun wins(a: Long, b: Long): Boolean = b > 0 && (a % b == 0L || a / b > 1 || !wins(b, a % b))
            var ropes = readLine()!!.trim().split(" ").map { it.toLong() }.sorted()
            var mine = wins(ropes[1], ropes[0])
            println(if (mine) "first" else "second")
            while (ropes[0] > 0) {
                val (b, a) = ropes
                val cut = if (mine) a - a % b - (if (wins(b, a % b)) b else 0) else readLine()!!.trim().toLong()
                if (mine) println(cut)
                ropes = listOf(a - cut, b).sorted()
                mine = !mine
            }"#
        }
        "csharp" => {
            r#"Func<long, long, bool> wins = null;
            wins = (x, y) => y > 0 && (x % y == 0 || x / y > 1 || !wins(y, x % y));
            var ropes = Array.ConvertAll(Console.ReadLine().Trim().Split(), long.Parse);
            Array.Sort(ropes);
            bool mine = wins(ropes[1], ropes[0]);
            Console.WriteLine(mine ? "first" : "second");
            for (; ropes[0] > 0; mine = !mine) {
                long b = ropes[0], a = ropes[1];
                long cut = mine ? a - a % b - (wins(b, a % b) ? b : 0) : long.Parse(Console.ReadLine());
                if (mine) Console.WriteLine(cut);
                ropes[1] -= cut;
                Array.Sort(ropes);
            }"#
        }
        "haskell" => {
            r#"[x, y] <- map read . words <$> getLine :: IO [Integer]
  let wins a b = b > 0 && (a `mod` b == 0 || a `div` b > 1 || not (wins b (a `mod` b)))
      play a b mine
        | a < b = play b a mine
        | b == 0 = return ()
        | mine = let cut = a - a `mod` b - (if wins b (a `mod` b) then b else 0) in print cut >> play (a - cut) b False
        | otherwise = readLn >>= \cut -> play (a - cut) b True
      first = wins (max x y) (min x y)
  putStrLn (if first then "first" else "second")
  play x y first"#
        }
        other => panic!("write the moves in {other}"),
    }
}

#[test]
fn two_ropes_is_solved_from_the_starter_of_every_language_that_is_installed() {
    let desk = Desk::new();
    let server = Server::with(&desk, &[]);
    let visitor = server.stranger();
    let languages = visitor.get("/api/languages").ok()["languages"].clone();
    let languages = languages.as_array().unwrap();
    assert!(languages.len() >= 7, "{languages:?}");
    for language in languages.iter().map(|it| it["id"].as_str().unwrap()) {
        let route = format!("/api/problems/two-ropes/starter?language={language}");
        let starter = visitor.get(&route).ok()["source"].clone();
        let starter = starter.as_str().unwrap();
        let comment = starter.lines().find(|line| line.contains("your moves"));
        let source = starter.replace(comment.unwrap().trim(), two_ropes_moves(language));
        let request = json!({ "problem": "two-ropes", "language": language, "source": source });
        let result = visitor.result(&visitor.post("/api/submissions", request.clone()).ok()["id"]);
        assert_eq!(result["verdict"], "AC", "{language}: {result}");
        if language == "python" {
            let trial = run(&visitor, request);
            let transcript = trial["tests"][0]["transcript"].as_str().unwrap();
            assert!(
                trial["verdict"] == "AC" && transcript.contains("first"),
                "{trial}"
            );
        }
    }
}

#[test]
fn compiler_errors_of_each_language_are_put_on_their_lines() {
    let desk = Desk::new();
    let server = Server::with(&desk, &[]);
    let visitor = server.stranger();
    for (language, source) in [
        ("c", "int main(void) {\n  int unused;\n  return oops;\n}\n"),
        ("cpp", "int main() {\n\n  return oops;\n}\n"),
        (
            "java",
            "public class Sum {\n  public static void main(String[] a) {\n    oops();\n  }\n}\n",
        ),
        ("javascript", "let a;\n\nlet = = 1;\n"),
        ("python", "a = 1\n\nb = = 2\n"),
        ("rust", "fn main() {\n\n    oops();\n}\n"),
    ] {
        let request = json!({ "problem": "a-plus-b", "language": language, "source": source });
        let trial = run(&visitor, request);
        assert_eq!(trial["verdict"], "CE", "{trial}");
        let page = visitor.get("/problems/a-plus-b").text.replace("&#34;", "'");
        let marked = Vec::from_iter(page.split("{'line':").skip(1).map(|rest| &rest[..1]));
        assert_eq!(marked, ["3"], "{trial}");
    }
}
