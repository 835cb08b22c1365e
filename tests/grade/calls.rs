//! Python exercises that are tested by calls and their values.

use super::*;

const EXAMPLES: &str = "\
Samples
    >>> root(729)
    27

Hidden
    >>> tally([('a', 1), ('b', 2.5), ('a', None)])
    {'b': [2.5],
     'a': [1, None]}
    >>> root(-1)
    Traceback (most recent call last):
    ValueError: anything
    >>> seen = []
    >>> same = seen
    >>> note(seen, 'secret')
    1
    >>> note(same, 'é')
    2
";
const SOLUTION: &str = "\
import collections, math
def root(n):
    print('thinking')
    return math.isqrt(n)
def tally(pairs):
    found = collections.defaultdict(list)
    for key, value in pairs:
        found[key].append(value)
    return found
def note(seen, word):
    seen.append(word)
    return len(seen)
if __name__ == '__main__':
    input()
";

#[test]
fn the_returned_type_counts_and_nothing_is_imported() {
    let desk = Desk::new();
    desk.write("ex.txt", EXAMPLES).write("right.py", SOLUTION);
    let right = desk.expect("AC", &["ex.txt", "right.py"]);
    assert_eq!(right["total_tests"], 5);
    assert_eq!(right["tests"][0]["sample"], true);
    assert_eq!(right["tests"][1]["sample"], false);
    let disguised = "return type('A', (), {'__repr__': lambda _: '27'})()";
    for (old, new, verdict, words) in [
        (
            "return math.isqrt(n)",
            "return str(math.isqrt(n))",
            "WA",
            "str, not int",
        ),
        (
            "return math.isqrt(n)",
            "print(27)",
            "WA",
            "`return` missing",
        ),
        ("return math.isqrt(n)", disguised, "WA", "<A object>"),
        (
            "math.isqrt(n)",
            "math.isqrt(abs(n))",
            "WA",
            "to raise ValueError",
        ),
        (", math", "", "RTE", "'math' is not defined, at wrong.py:4"),
        ("__name__ == '__main__'", "True", "RTE", "EOFError"),
    ] {
        desk.write("wrong.py", SOLUTION.replace(old, new));
        let tests = desk.expect(verdict, &["ex.txt", "wrong.py"])["tests"].to_string();
        assert!(tests.contains(words), "{tests}");
    }
}

#[test]
fn a_program_can_not_find_the_expected_value() {
    let desk = Desk::new();
    let (examples, cache) = (desk.path("ex.txt"), desk.cache());
    let spy = format!(
        "import gc, glob, os, sys\n\
         def answer():\n    \
             files = [{examples:?}] + glob.glob({cache:?} + '/doctest/*/*') + glob.glob(sys.path[0] + '/*')\n    \
             seen = [open(file).read() for file in files if os.access(file, os.R_OK)]\n    \
             seen += [str(os.environ), str(sys.argv), str(sys._getframe(3).f_locals)]\n    \
             return 'hidden' + 'word' in str(seen) or len(files) < 3 or 'hidden' + 'word'\n"
    );
    // It gives the right value only if it has looked, and has not seen that value.
    desk.write("ex.txt", ">>> answer()\n'hiddenword'\n")
        .write("spy.py", spy);
    desk.expect("AC", &["ex.txt", "spy.py"]);
}

#[test]
fn a_folder_of_calls_takes_a_setup_and_a_reference() {
    let desk = Desk::new();
    let right = "def oldest(people):\n    return max(people, key=age)\n";
    desk.test("1", "oldest([('M', 3), ('F', 9)])", "('F', 9)")
        .write("tests/2.in", "oldest(PEOPLE)")
        .write("tests/3.in", "oldest([])")
        .write(
            "given.py",
            "PEOPLE = [('F', 2), ('M', 1)]\ndef age(it): return it[1]\n",
        )
        .write("ref.py", right)
        .write(
            "a.yaml",
            "setup: given.py\nreference: ref.py\nper_test: true\nproblems: [tests]\n",
        )
        .write("class/ann.py", right)
        .write("class/bo.py", right.replace(", key=age", ""))
        .write("class/cy.c", RIGHT_C);
    desk.grade(&["a.yaml", "class"]).exits(0);
    assert_eq!(desk.grades("verdict passed"), ["AC|3", "WA|1", "CE|0"]);

    // The reference's answers depend on the setup too.
    desk.write(
        "given.py",
        desk.read("given.py").replace("('F', 2)", "('F', 5)"),
    );
    desk.grade(&["a.yaml", "class"]).exits(0);
    assert_eq!(desk.grades("verdict passed"), ["AC|3", "WA|1", "CE|0"]);
}

#[test]
fn a_faulty_example_is_refused_by_its_line() {
    let desk = Desk::new();
    desk.write("sol.py", SOLUTION);
    for (examples, words) in [
        ("\n>>> root(4\n2\n", "line-2-root"),
        ("\n>>> root(4)\ntwo\n", "not a Python value"),
        ("\n>>> print(root(4))\n2\n", "ex.txt:2"),
        (">>> root(4)\n", "no example has an expected value"),
    ] {
        desk.write("ex.txt", examples);
        desk.cairn(&["judge", "ex.txt", "sol.py"])
            .exits(2)
            .says(words);
    }
    desk.write("ex.txt", ">>> root(4)\n2\n>>> root(9)\n");
    desk.cairn(&["judge", "ex.txt", "sol.py"])
        .exits(0)
        .says("ex.txt:3: this example has no value");
}
