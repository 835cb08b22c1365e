//! The English that statements use. Words are parted by spaces, and phrases by `|`.

use super::tokens::is_among;

/// Longer phrases come first, since `less than` is a part of `not less than`.
pub const BOUNDS: [(&str, &str); 5] = [
    (
        "<=",
        "at most|no more than|not more than|not greater than|no greater than|no larger than|not larger than|no longer than|not longer than|\
            not exceed|not exceeding|doesn t exceed|don t exceed|won t exceed|never exceeds|up to|less than or equal to|bounded by|not have more than|doesn t have more than",
    ),
    (
        ">=",
        "at least|no less than|not less than|no fewer than|not smaller than|greater than or equal to",
    ),
    ("<", "less than|smaller than|fewer than"),
    (">", "greater than|larger than"),
    (
        "=",
        "is equal to|are equal to|equals|is exactly|exactly|are both|is|are",
    ),
];

pub const FUNCTIONS: [(&str, &str); 3] = [
    ("len", "length of|lengths of|length|lengths"),
    ("sum", "sum of|total of"),
    (
        "abs",
        "absolute value of|absolute values of|absolute value|absolute values",
    ),
];

pub const LETTERS: &str = "characters character letters letter digits symbols chars";
pub const VALUES: &str = "integers numbers values words strings elements tokens";
/// What may follow a count. The count is then not what the sentence is about.
pub const COUNTED: &str =
    "lines rows integers numbers words strings characters letters digits times occurrences";

pub const DISTINCT: &str = "distinct|different|unique|no two|occur twice|appear twice|no duplicate|no duplicates|at most once|no pair";
pub const ORDERS: [(&str, &str); 4] = [
    ("sorted", "non decreasing|nondecreasing"),
    ("descending", "non increasing|nonincreasing"),
    ("increasing", "strictly increasing|increasing|ascending"),
    ("decreasing", "strictly decreasing|decreasing|descending"),
];
pub const GRAPHS: [(&str, &str); 3] = [
    ("tree", "a tree"),
    ("acyclic", "a forest|acyclic|dag"),
    ("connected", "connected"),
];
/// What a graph is said to lack.
pub const GRAPH_FAULTS: [(&str, &str); 3] = [
    ("loopless", "self loops|self loop|loops|self edges"),
    (
        "simple",
        "multiple edges|multi edges|parallel edges|double edges|multiedges|duplicate edges",
    ),
    ("acyclic", "directed cycles|directed cycle|cycles|cycle"),
];

/// Words that say nothing of their own about what is valid.
const FILLER: &str = "a an the is are be will all each every any both of in on and or that it its this these their they \
    input inputs given value values integer integers number numbers string strings sequence array element elements \
    character characters letter letters english latin alphabet consist consists consisting contain contains containing \
    composed made only either inclusive guaranteed satisfy satisfies satisfying such where which with for has have \
    you can may assume here also does do long over across test tests case cases from standard following format follows as \
    constraints conditions th if then holds pairwise graph real single space separated word whole floating point file";

/// Words that the rules for alphabets and lists account for.
const PROPERTIES: &str =
    "lowercase uppercase lower upper small capital distinct different unique digits";

/// Words by which a sentence that describes a line shows that it also restricts it.
const RESTRICTIONS: &str = "guaranteed assume distinct different unique exactly least most must never always no not \
    sorted order exceed between numeral < <= != > >=";

pub fn is_filler(word: &str) -> bool {
    is_among(word, FILLER)
}

pub fn is_property(word: &str) -> bool {
    is_among(word, PROPERTIES)
}

pub fn restricts(word: &str) -> bool {
    is_among(word, RESTRICTIONS)
}
