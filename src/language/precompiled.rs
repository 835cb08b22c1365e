//! Precompiles `<bits/stdc++.h>`, which is most of what compiling a C++ solution costs.
//!
//! It is used only where a source starts by including that header, with nothing
//! before it but comments and standard headers, which it contains anyway. A
//! macro, a pragma or any other code there could change what the header means,
//! so such a source is compiled the slow way.
//!
//! Precompiling takes longer than two whole compiles, so a missing header is put
//! off: see [`Postponed`].

use std::sync::Mutex;

use super::imports;
use super::source::{DEBUG_HOOKS, Source};
use crate::base::threads::lock;

const EVERYTHING: &str = "bits/stdc++.h";
pub(super) const HEADER: &str = "cairn-stdc++.h";
/// Headers that [`EVERYTHING`] includes in every standard since C++11.
const CONTAINED: &str = "algorithm array assert.h atomic bitset cassert cctype cfloat chrono climits cmath complex \
    cstddef cstdint cstdio cstdlib cstring ctime ctype.h deque float.h forward_list fstream functional iomanip ios \
    iostream istream iterator limits limits.h list map memory numeric ostream queue random set sstream stack \
    stdexcept stdint.h stdio.h string string.h time.h tuple type_traits unordered_map unordered_set utility \
    valarray vector";

/// What a precompiled header is built from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeaderRecipe {
    pub language: String,
    pub flags: Vec<String>,
}

/// When a header that is not in the cache gets built.
#[derive(Clone, Copy, Debug, Default)]
pub enum HeaderTiming {
    BeforeFirstSource,
    /// A class repays the wait many times, and a single source never does.
    #[default]
    BeforeSecondSource,
    /// The caller builds it once its results are out.
    Afterwards,
}

/// The headers that sources were compiled without.
#[derive(Default)]
pub(super) struct Postponed {
    pub timing: Mutex<HeaderTiming>,
    pub recipes: Mutex<Vec<HeaderRecipe>>,
}

impl Postponed {
    /// Whether a source is to be compiled without this missing header.
    pub fn accepts(&self, recipe: HeaderRecipe) -> bool {
        let mut recipes = lock(&self.recipes);
        let is_first = !recipes.contains(&recipe);
        let accepted = match *lock(&self.timing) {
            HeaderTiming::BeforeFirstSource => false,
            HeaderTiming::BeforeSecondSource => is_first,
            HeaderTiming::Afterwards => true,
        };
        if accepted && is_first {
            recipes.push(recipe);
        }
        accepted
    }
}

/// Whether putting the header first can't change what `source` means.
pub(super) fn is_safe_for(source: &Source, flags: &[String]) -> bool {
    let shadowed = source
        .files
        .keys()
        .any(|name| name.ends_with("stdc++.h") || is_contained(name));
    let forced = flags
        .iter()
        .any(|flag| flag.starts_with("-include") || flag.starts_with("-imacros"));
    let fits = source
        .units
        .iter()
        .all(|unit| unit == DEBUG_HOOKS || starts_with_everything(source.text_of(unit)));
    fits && !shadowed && !forced
}

pub(super) fn header_text() -> String {
    format!("#include <{EVERYTHING}>\n")
}

/// Whether a compiler's message is about the precompiled header itself.
pub(super) fn is_blamed(message: &str) -> bool {
    [
        "PCH",
        "precompiled header",
        ".gch",
        "internal compiler error",
    ]
    .iter()
    .any(|words| message.contains(words))
}

fn is_contained(header: &str) -> bool {
    CONTAINED.split(' ').any(|known| known == header)
}

/// Errs on the side of `false`: a line splice or a trigraph ends the search.
fn starts_with_everything(text: &str) -> bool {
    let mut rest = text;
    loop {
        rest = rest.trim_ascii_start();
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let is_spliced =
            |line: &str| line.trim_end().ends_with('\\') || line.trim_end().ends_with("??/");
        if let Some((comment, after)) = rest
            .strip_prefix("/*")
            .and_then(|rest| rest.split_once("*/"))
        {
            if comment.lines().any(|line| {
                is_spliced(line) && line.trim_end().trim_end_matches('\\').ends_with('*')
            }) {
                return false;
            }
            rest = after;
            continue;
        }
        let ends_plainly =
            |tail: &str| tail.trim().is_empty() || tail.trim_start().starts_with("//");
        match imports::include_on(line).filter(|(_, tail)| ends_plainly(tail)) {
            _ if is_spliced(line) => return false,
            Some((EVERYTHING, _)) => return true,
            Some((header, _)) if is_contained(header) => rest = after,
            None if line.starts_with("//") => rest = after,
            _ => return false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_and_standard_headers_may_come_first() {
        let fits = |start: &str| {
            starts_with_everything(&format!("{start}#include <bits/stdc++.h>\nint main() {{}}"))
        };
        for start in [
            "",
            "\n // a\n/* b\n c */ ",
            "#include<vector> // d\n# include \"cstdio\"\n",
        ] {
            assert!(fits(start), "{start}");
        }
        let changes = [
            "#define NDEBUG\n",
            "#pragma GCC target(\"avx2\")\n",
            "#include \"mine.h\"\n",
            "#if 0\n",
        ];
        for start in changes.into_iter().chain([
            "// a \\\n",
            "/* ",
            "int y1;\n",
            "#include <map> /*\n",
            "//",
        ]) {
            assert!(!fits(start), "{start}");
        }
    }
}
