//! What a test's checker arguments mean to a testlib checker, which takes none of its own.

#[derive(Default)]
pub struct TestlibArgs {
    /// The points that `quitp` gives for a perfect output: 100 where they are a percentage.
    pub full_points: Option<f64>,
    /// `--group` and `--testset` with their values, which testlib reads itself.
    pub options: Vec<String>,
    /// Whether an uncaught exception is the program's own failure, though it exits with 1.
    pub crashes_fail: bool,
    pub unused: Vec<String>,
}

impl TestlibArgs {
    pub const CRASHES_FAIL: &str = "crashes_fail";

    pub fn parse(mut words: &[String]) -> Self {
        let mut args = Self::default();
        while let [word, rest @ ..] = words {
            let number = rest.first().and_then(|value| value.parse::<f64>().ok());
            let points = number.filter(|points| points.is_finite() && *points > 0.0);
            words = match (word.as_str(), rest) {
                ("full_points", [_, rest @ ..]) if points.is_some() => {
                    args.full_points = points;
                    rest
                }
                (Self::CRASHES_FAIL, _) => {
                    args.crashes_fail = true;
                    rest
                }
                ("--group" | "--testset", [value, rest @ ..]) => {
                    args.options.extend([word.clone(), value.clone()]);
                    rest
                }
                _ => {
                    args.unused.push(word.clone());
                    rest
                }
            };
        }
        args
    }
}
