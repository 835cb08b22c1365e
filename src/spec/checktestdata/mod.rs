//! Runs Checktestdata scripts, the `.ctd` input validators of ICPC packages.
//!
//! A script can only read its input, so it runs in this process. Its time, its nesting and the
//! size of its values are bounded instead.

mod lexer;
mod parser;
mod pattern;
mod run;
mod syntax;
mod value;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::text;

pub struct Script(syntax::Program);

impl Script {
    pub fn load(path: &Path, constants: &BTreeMap<String, String>) -> Result<Self> {
        let source = text::fill_in(text::read(path, MIB)?, constants);
        Self::parse(&source).map_err(|error| error.in_file(path))
    }

    fn parse(source: &str) -> Result<Self> {
        let program = lexer::tokens(source).and_then(parser::parse);
        program.map(Self).map_err(|(line, cause)| {
            Diagnostic::judge("the Checktestdata script can't be read")
                .on_line(line)
                .cause(cause)
        })
    }

    /// Why the script refuses `input`, if it does.
    pub fn refusal(&self, input: &[u8], time: Duration) -> Option<String> {
        run::check(&self.0, input, time).err()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(script: &str, input: &str) -> Option<String> {
        let script = Script::parse(script).unwrap_or_else(|error| panic!("{script}: {error}"));
        script.refusal(input.as_bytes(), Duration::from_secs(60))
    }

    #[test]
    fn each_command_takes_what_the_language_says_and_nothing_else() {
        let pairs = "INT(1,9,n) NEWLINE REPI(i,n,SPACE) INT(0,9,a[i]) STRING(\"-\") INT(0,9,b[i]) END \
            ASSERT(UNIQUE(a,b) && INARRAY(7,b) && i == n)";
        let cases: &[(&str, &[&str], &[&str])] = &[
            (
                "INT(-5,10^20)",
                &["-5", "0", "100000000000000000000"],
                &["-6", "-0", "01", "+1", "", "1 ", "100000000000000000001"],
            ),
            (
                "FLOAT(0,0.3)",
                &["0.3", "3e-1", "0", "0.030E+1"],
                &["0.30000000000000000001", ".1", "0.", "00.1", "1e-01"],
            ),
            ("FLOAT(0,9,x,FIXED)", &["1.5"], &["1e0"]),
            (
                "FLOATP(0,99,1,2,x,SCIENTIFIC)",
                &["1.5e1"],
                &["1.5", "15.0e0", "0.5e1", "1e1", "1.555e1"],
            ),
            (
                pairs,
                &["2\n1-7 1-2"],
                &["2\n1-7 1-7", "2\n1-2 1-3", "2\n1-7 1-2 "],
            ),
            (
                "WHILE(!ISEOF) IF(MATCH(\"ab\")) REGEX(\".\") ELSE NEWLINE END END",
                &["", "a\nb"],
                &["ac"],
            ),
            (
                "WHILEI(i,i<2,SPACE) INT(i,i) END # two\nEOF",
                &["0 1"],
                &["0", "0 1 2"],
            ),
            (
                "REGEX(\"a|ab|abc\",s) ASSERT(STRLEN(s)==3 && s<\"b\")",
                &["abc"],
                &["ab"],
            ),
            (
                r#"REGEX("[]\\[:digit:]&&-]+\.\101{2}")"#,
                &["]\\7&-.AA"],
                &["7xAA", "7.A"],
            ),
            (
                "INT(0,9,x[1,2]) UNSET(x) ASSERT(!INARRAY(1,x))",
                &["1"],
                &[],
            ),
            (
                "SET(a=-7/2,b=-7%2,c=1/2.0,d=-2^2,e=2^3^2) ASSERT((a)==-3 && (b==-1) && c==0.5 && d==-4 && e==64)",
                &[""],
                &[],
            ),
            ("INT(0,1,a) ASSERT(!a==0 && a==5)", &["0", "1"], &[]),
        ];
        for (script, valid, invalid) in cases {
            for input in *valid {
                assert_eq!(refusal(script, input), None, "{script} on {input:?}");
            }
            for input in *invalid {
                assert!(refusal(script, input).is_some(), "{script} on {input:?}");
            }
        }
    }

    #[test]
    fn a_refusal_names_the_place_in_the_input_and_in_the_script() {
        assert_eq!(
            refusal("INT(1,9,n) NEWLINE\nINT(1,9) SPACE INT(1,n)", "3\n1 4").unwrap(),
            "line 2, column 3: 4 is not from 1 to 3 (line 2 of the script)"
        );
    }

    #[test]
    fn a_broken_or_endless_script_is_stopped() {
        for script in [
            "INT(1)",
            "REP(2) SPACE",
            "END",
            "int(1,2)",
            "STRING(\"a",
            &"IF(1<2) ".repeat(9999),
            &format!("SET(a={})", "1+".repeat(99_999)),
        ] {
            assert!(Script::parse(script).is_err(), "{script}");
        }
        for (script, input, words) in [
            ("INT(1,n)", "1", "`n` has no value"),
            ("SET(a=1/0)", "", "division by zero"),
            ("SET(a=9^999999999)", "", "too large"),
            ("SET(a=9) REP(99) SET(a=a*a) END", "", "too large"),
            ("FLOAT(0,1)", "1e999999999999", "too large"),
            ("REGEX(\"(\")", "", "regular expression"),
        ] {
            assert!(refusal(script, input).unwrap().contains(words), "{script}");
        }
        let endless = Script::parse("WHILE(ISEOF) END").unwrap();
        assert!(
            endless
                .refusal(b"", Duration::ZERO)
                .unwrap()
                .contains("time")
        );
    }
}
