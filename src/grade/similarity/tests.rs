use super::*;
use crate::base::rng::Rng;

/// A function of random arithmetic, its variables named from `stem`.
fn function(seed: u64, stem: &str, gap: &str) -> String {
    let mut rng = Rng::new(seed, "function");
    let mut line = |_| {
        let [a, b, c] = [(); 3].map(|()| rng.below(4));
        let sign = ["+", "-", "*", "^"][rng.index(4)];
        format!(
            "{stem}{a}{gap}={gap}{stem}{b}{sign}{stem}{c} % {};{gap}",
            rng.below(50)
        )
    };
    format!(
        "int {stem}f{seed}() {{{gap}{}}}\n",
        (0..8).map(&mut line).collect::<String>()
    )
}

fn functions(seeds: std::ops::Range<u64>) -> String {
    seeds.map(|seed| function(seed, "v", " ")).collect()
}

fn strangers(count: u64) -> Vec<String> {
    (0..count).map(|at| functions(2 * at..2 * at + 2)).collect()
}

fn in_family(family: &str, text: &str) -> Vec<SourceText> {
    vec![SourceText {
        family: family.into(),
        text: text.into(),
        ..SourceText::default()
    }]
}

fn code(text: &str) -> Vec<SourceText> {
    in_family("c", text)
}

fn search(programs: &[String], archived: usize, starter: &str) -> Found {
    let search = Search {
        current: programs.len() - archived,
        archived,
        starter: &code(starter),
        threshold: DEFAULT_THRESHOLD,
        blobs: &BlobStore::new_in(std::env::temp_dir()).unwrap(),
    };
    search.run(|at| Ok(code(&programs[at]))).unwrap()
}

fn close(found: &Found) -> Vec<[usize; 2]> {
    let pairs = found.pairs.iter();
    let close = pairs.filter(|pair| pair.likeness.strength >= DEFAULT_THRESHOLD);
    close.map(|pair| pair.programs).collect()
}

fn pairs(programs: &[String], starter: &str) -> Vec<[usize; 2]> {
    close(&search(programs, 0, starter))
}

/// The solution's words, with every name as `_`.
fn solution(family: &str, text: &str) -> String {
    let sources = in_family(family, text);
    let mut words = normal_form::words(&sources);
    words.retain(|word| word.role.is_solution);
    let shown = words.iter().map(|word| match word.kind {
        normal_form::WordKind::Name => "_",
        _ => word.text,
    });
    Vec::from_iter(shown).join(" ")
}

#[test]
fn renaming_layout_comments_and_order_hide_nothing() {
    for size in [4, 20, 150] {
        let mut class = strangers(size);
        class.push(
            function(7, "other", "\n /* mine */ ") + "// really\n" + &function(6, "names", ""),
        );
        assert_eq!(pairs(&class, ""), [[3, size as usize]]);
    }
}

#[test]
fn the_usual_ways_to_declare_count_and_print_are_one() {
    let plain = "int main() { for (int i = 0; i < n; i++) t++; printf(\"%d\", t); }";
    let reworded = "#include <x.h>\nstatic long main() { long k, u = 0;\n\
        for (k = 0; k < m; ++k) { u += 1; } printf(\"%d\", u); }";
    assert_eq!(solution("c", plain), "_ ( for _ _ _ + + print ( \"%d\" , _");
    assert_eq!(solution("c", reworded), solution("c", plain));
    assert_eq!(
        solution("c", "int main() { std::map<int, ll> a(n); a < b; }"),
        "_ ( _ a ( _ _ < _"
    );
}

#[test]
fn braces_around_single_statements_change_no_fingerprint() {
    let prints = |open: &str, close: &str| {
        let text = format!(
            "int main() {{ if (a) {open} puts(\"x\"); {close} else {open} b = 1; {close} }}"
        );
        fingerprints::of(
            &normal_form::words(&code(&text)),
            fingerprints::Length::Long,
        )
    };
    assert_eq!(prints("{", "}"), prints("", ""));
}

#[test]
fn unused_code_and_input_helpers_are_no_part_of_a_solution() {
    let cases = [
        (
            "c",
            "#define UNUSED(x) \\\n x + 1\nint gcd(int a) { return a % 7; }\n\
             struct Tree { int sum() { return 8; } };\nint get() { return getchar() - 9; }\n\
             int used() { return 5; }\nint main() { return used() + get(); }",
        ),
        (
            "java",
            "class A { static int gcd(int a) { return a % 7; }\n\
             static class FastReader { int skip() { return 9; } }\n\
             static class P { public int compareTo(P o) { return 5; } int spare() { return 8; } }\n\
             public static void main(String[] a) { new P(); new FastReader().skip(); } }",
        ),
        (
            "python",
            "def gcd(a):\n    return a % 7\nclass P:\n    def __lt__(s, o):\n        return 5\n\
             \x20   def spare(s):\n        return 8\ndef get():\n    return f.readline(9)\nP(get())\n",
        ),
    ];
    for (family, text) in cases {
        let numbers = solution(family, text).replace(|it: char| !it.is_ascii_digit(), "");
        assert_eq!(numbers, "5", "{family}");
    }
}

#[test]
fn a_shared_template_is_no_copy_and_a_copy_in_another_template_is_one() {
    let program = |template: u64, own: u64| {
        let main = format!("int main() {{ vf{own}(); vf{}(); }}", own + 1);
        functions(template..template + 12) + &functions(own..own + 2) + &main
    };
    assert!(pairs(&[program(100, 0), program(100, 2)], "").is_empty());
    assert_eq!(pairs(&[program(100, 0), program(200, 0)], ""), [[0, 1]]);
}

#[test]
fn a_copy_is_found_inside_much_padding() {
    for size in [10, 150] {
        let mut class = strangers(size);
        class.push(functions(1000..1060) + &class[4]);
        assert_eq!(pairs(&class, ""), [[4, size as usize]]);
    }
}

#[test]
fn starter_code_and_what_most_share_are_discounted() {
    let given = functions(100..108);
    let with_given = |count: usize| {
        let mut class = strangers(10);
        for program in &mut class[..count] {
            program.insert_str(0, &given);
        }
        class
    };
    assert_eq!(pairs(&with_given(2), ""), [[0, 1]]);
    assert!(pairs(&with_given(2), &given).is_empty());
    assert!(pairs(&with_given(6), "").is_empty());
    assert!(pairs(&with_given(10), "").is_empty());
}

#[test]
fn a_ring_is_found_even_where_it_is_most_of_the_class() {
    for (size, copies) in [(10, 3), (10, 6), (10, 9), (200, 60), (200, 150)] {
        let mut class = strangers(size);
        class[..copies].fill(functions(900..902));
        assert_eq!(search(&class, 0, "").rings, [Vec::from_iter(0..copies)]);
    }
}

#[test]
fn on_a_short_task_with_one_usual_solution_only_equal_programs_are_close() {
    let with_own_line = |usual: &str, own: u64| format!("{usual}int own = {own};");
    let class = |usual: &str| Vec::from_iter((0..12).map(|own| with_own_line(usual, own.min(10))));
    let (short, long) = (functions(0..2), functions(0..5));
    assert_eq!(pairs(&class(&short), ""), [[10, 11]]);
    assert_eq!(pairs(&class(&long), "").len(), 66);

    let mut varied = strangers(12);
    varied.push(with_own_line(&varied[0], 0));
    assert_eq!(pairs(&varied, ""), [[0, 12]]);
}

#[test]
fn a_rare_match_outranks_one_that_many_share() {
    let mut class = strangers(30);
    class.extend(vec![class[0].clone(); 8]);
    class.push(class[9].clone() + "int extra() { return 1; }");
    assert_eq!(pairs(&class, "")[0], [9, 38]);
}

#[test]
fn archived_programs_are_not_compared_with_each_other() {
    for size in [10, 150] {
        let mut class = strangers(size);
        class.extend([class[2].clone(), functions(900..902), functions(900..902)]);
        assert_eq!(close(&search(&class, 3, "")), [[2, size as usize]]);
    }
}

#[test]
fn only_the_copied_part_is_marked() {
    let own = "void mine() { while (1) puts(\"hi\"); }\n";
    let text = format!("{own}{}", function(1, "v", " "));
    let matches = CommonCode::default().matches(&code(&text), &code(&function(1, "w", "")));
    let span = own.len()..text.trim_end().len();
    assert_eq!(matches, [FileSpan { file: 0, span }]);
}

#[test]
fn any_jumble_of_tokens_is_read_and_marked_in_order() {
    let pieces: Vec<&str> = "for|(|)|{|}|;|<|>|=|+|1|0|int|a|main|class|def|#|define|\\|\n|\n  |\
        System|.|throws|[|]|in|range|:|,|print|import |é|\""
        .split('|')
        .collect();
    let mut rng = Rng::new(1, "jumble");
    for _ in 0..5000 {
        let jumble = Vec::from_iter((0..rng.index(24)).map(|_| pieces[rng.index(pieces.len())]));
        for family in ["c", "python"] {
            let sources = in_family(family, &jumble.join(" "));
            let matches = CommonCode::default().matches(&sources, &sources);
            let is_ordered = |pair: &[FileSpan]| pair[0].span.end <= pair[1].span.start;
            assert!(matches.windows(2).all(is_ordered), "{jumble:?}");
        }
    }
}
