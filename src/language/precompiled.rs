//! Precompiles `<bits/stdc++.h>`, which is most of what compiling a C++ solution costs.
//!
//! It is used only where a source starts by including that header, with nothing
//! before it but comments and standard headers, which it contains anyway. A
//! macro, a pragma or any other code there could change what the header means,
//! so such a source is compiled the slow way.

use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::compile::{self, Job, OUT, Refusal};
use super::program::Blanks;
use super::{DEFAULT_COMPILE_LIMITS, Source, imports};

const EVERYTHING: &str = "bits/stdc++.h";
const HEADER: &str = "cairn-stdc++.h";
/// Headers that [`EVERYTHING`] includes in every standard since C++11.
const CONTAINED: &str = "algorithm array assert.h atomic bitset cassert cctype cfloat chrono climits cmath complex \
    cstddef cstdint cstdio cstdlib cstring ctime ctype.h deque float.h forward_list fstream functional iomanip ios \
    iostream istream iterator limits limits.h list map memory numeric ostream queue random set sstream stack \
    stdexcept stdint.h stdio.h string string.h time.h tuple type_traits unordered_map unordered_set utility \
    valarray vector";

/// The header to name with `-include`, where that can't change what `source` means.
pub(super) fn header_for(builder: &Builder, source: &Source, flags: &[String]) -> Option<PathBuf> {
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
        .all(|unit| starts_with_everything(source.text_of(unit)));
    if builder.language.precompile.is_empty()
        || builder.tool.version.contains("clang")
        || shadowed
        || forced
        || !fits
    {
        return None;
    }
    let key = flags.iter().fold(builder.key(), |key, flag| key.with(flag));
    // A failure costs only time: the source is then compiled without it.
    let folder = builder
        .cache
        .get_or_fill("header", &key, |entry| precompile(builder, flags, entry))
        .ok()?;
    Some(folder.join(HEADER))
}

fn precompile(builder: &Builder, flags: &[String], entry: &Path) -> Result<(), Refusal> {
    let text = format!("#include <{EVERYTHING}>\n");
    let mut blanks = Blanks::new(builder.language, builder.tool)
        .with("out", OUT)
        .with("entry", HEADER);
    blanks.flags = flags.to_vec();
    let command = blanks.command(&builder.language.precompile, DEFAULT_COMPILE_LIMITS);
    let (readable, files) = (
        builder.tool.readable.clone(),
        vec![(HEADER, text.as_bytes())],
    );
    Job {
        cache: builder.cache,
        sandbox: builder.sandbox,
        readable,
        files,
        primed: None,
        command,
        keep: OUT,
    }
    .run(entry)?;
    // The compiler falls back on this if it finds the precompiled form unfit.
    Ok(compile::store(entry, HEADER, text.as_bytes())?)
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
