//! The patterns of `submissions.yaml`: `*`, which stops at `/`, and `{a,b}`.

/// Braces multiply, so their alternatives are bounded.
const MAX_ALTERNATIVES: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Glob {
    pub text: String,
    alternatives: Vec<String>,
}

impl Glob {
    /// `None` if the braces give too many alternatives.
    pub fn new(text: &str) -> Option<Self> {
        let (mut alternatives, mut pending) =
            (Vec::new(), vec![text.trim_end_matches('/').to_owned()]);
        while let Some(pattern) = pending.pop() {
            // The first `}` closes an innermost pair.
            match pattern
                .find('}')
                .and_then(|close| Some((pattern[..close].rfind('{')?, close)))
            {
                Some((open, close)) => {
                    pending.extend((pattern[open + 1..close].split(',')).map(|choice| {
                        format!(
                            "{}{}{}",
                            &pattern[..open],
                            choice.trim(),
                            &pattern[close + 1..]
                        )
                    }))
                }
                None => alternatives.push(pattern),
            }
            if alternatives.len() + pending.len() > MAX_ALTERNATIVES {
                return None;
            }
        }
        Some(Self {
            text: text.to_owned(),
            alternatives,
        })
    }

    /// Whether it matches `path` itself.
    pub fn names(&self, path: &str) -> bool {
        let depth = path.matches('/').count();
        (self.alternatives.iter())
            .any(|pattern| pattern.matches('/').count() == depth && leads_to(pattern, path))
    }

    /// Whether it matches `path` or a folder above it.
    pub fn covers(&self, path: &str) -> bool {
        self.alternatives
            .iter()
            .any(|pattern| leads_to(pattern, path))
    }
}

fn leads_to(pattern: &str, path: &str) -> bool {
    let mut names = path.split('/');
    pattern
        .split('/')
        .all(|part| names.next().is_some_and(|name| fits(part, name)))
}

/// Whether `pattern`, in which `*` stands for any text, matches all of `name`.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name
        .strip_prefix(start)
        .and_then(|name| name.strip_suffix(end));
    inner
        .and_then(|inner| {
            middle
                .split('*')
                .try_fold(inner, |left, piece| Some(left.split_once(piece)?.1))
        })
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_stop_at_slashes_and_braces_multiply() {
        let cases = [
            ("secret", "secret/a/1", true),
            ("secret/*-easy", "secret/01-easy", true),
            ("*/x.py", "a/b/x.py", false),
            ("x.py", "a/x.py", false),
            ("a/x", "a/x.py", false),
            ("a*a", "a", false),
            ("*b*c*", "abxcd", true),
            ("s/{a,b{1,2}}{,x}", "s/b2x", true),
            ("s/{a,b{1,2}}{,x}", "s/b", false),
        ];
        for (pattern, path, expected) in cases {
            assert_eq!(
                Glob::new(pattern).unwrap().covers(path),
                expected,
                "{pattern} on {path}"
            );
        }
        assert!(Glob::new(&"{a,b}".repeat(40)).is_none());
    }
}
