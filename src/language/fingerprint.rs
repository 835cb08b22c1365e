//! The text that stands for a language's definition in hashes.
//!
//! Stored marks hold such hashes, so a change to these bytes rejudges every class.
//! Never rename or reorder a field. Add one at the end, with `skip_serializing_if`
//! for its default value.

use std::collections::BTreeMap;

use serde::Serialize;

use super::definition::Language;
use super::syntax::Syntax;

#[derive(Serialize)]
struct LanguageFields<'a> {
    name: &'a str,
    extensions: &'a [String],
    install_hint: &'a str,
    self_test: &'a str,
    syntax: Syntax,
    extends: &'a Option<String>,
    aliases: &'a [String],
    package_code: &'a Option<String>,
    tools: &'a [String],
    helpers: &'a [String],
    locate: Option<LocateFields<'a>>,
    selectors: &'a [String],
    version_args: &'a Option<Vec<String>>,
    readable: &'a [String],
    compile: &'a [String],
    precompile: &'a [String],
    primer: &'a str,
    flags: &'a [String],
    extra_flags: &'a [String],
    choices: &'a [Vec<String>],
    retries: Vec<RetryFields<'a>>,
    sanitize: &'a [String],
    run: &'a [String],
    env: &'a BTreeMap<String, String>,
    overhead_mib: u64,
    out_of_memory: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    crates: Option<&'a str>,
}

#[derive(Serialize)]
struct LocateFields<'a> {
    args: &'a [String],
    after: &'a str,
    join: &'a Option<String>,
}

#[derive(Serialize)]
struct RetryFields<'a> {
    when: &'a [String],
    drop: &'a Option<String>,
    add: &'a [String],
}

impl Language {
    /// Everything in the definition but its id, and `debug` and `include`, on which no mark rests.
    pub fn fingerprint(&self) -> String {
        let fields = LanguageFields {
            name: &self.name,
            extensions: &self.extensions,
            install_hint: &self.install_hint,
            self_test: &self.self_test,
            syntax: self.syntax,
            extends: &self.extends,
            aliases: &self.aliases,
            package_code: &self.package_code,
            tools: &self.tools,
            helpers: &self.helpers,
            locate: self.locate.as_ref().map(|locate| LocateFields {
                args: &locate.args,
                after: &locate.after,
                join: &locate.join,
            }),
            selectors: &self.selectors,
            version_args: &self.version_args,
            readable: &self.readable,
            compile: &self.compile,
            precompile: &self.precompile,
            primer: &self.primer,
            flags: &self.flags,
            extra_flags: &self.extra_flags,
            choices: &self.choices,
            retries: self
                .retries
                .iter()
                .map(|retry| RetryFields {
                    when: &retry.when,
                    drop: &retry.drop,
                    add: &retry.add,
                })
                .collect(),
            sanitize: &self.sanitize,
            run: &self.run,
            env: &self.env,
            overhead_mib: self.overhead_mib,
            out_of_memory: &self.out_of_memory,
            crates: self.crates.as_deref(),
        };
        serde_json::to_string(&fields).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use crate::language::catalogue::Catalogue;

    #[test]
    fn a_fingerprint_keeps_its_released_bytes() {
        let config = "version = 1\n[languages.x]\ntools = ['t']\nrun = ['r']\n\
                      locate = { after = 'a' }\nretries = [{ when = ['w'] }]";
        let released = concat!(
            r#"{"name":"x","extensions":[],"install_hint":"install `t`","self_test":"","#,
            r#""syntax":"other","extends":null,"aliases":[],"package_code":"x","tools":["t"],"#,
            r#""helpers":[],"locate":{"args":[],"after":"a","join":null},"selectors":[],"#,
            r#""version_args":null,"readable":[],"compile":[],"precompile":[],"primer":"","#,
            r#""flags":[],"extra_flags":[],"choices":[],"#,
            r#""retries":[{"when":["w"],"drop":null,"add":[]}],"sanitize":[],"run":["r"],"#,
            r#""env":{},"overhead_mib":0,"out_of_memory":[]}"#,
        );
        let catalogue = Catalogue::with_changes(config).unwrap();
        assert_eq!(catalogue.named("x").unwrap().fingerprint(), released);
    }
}
