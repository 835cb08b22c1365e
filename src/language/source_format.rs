//! A source as it travels to a worker. Workers of other releases read these names.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::content::Content;
use super::source::Source;
use super::syntax::{Syntax, is_header};

#[derive(Serialize, Deserialize)]
struct SourceRecord {
    name: String,
    language: String,
    syntax: Syntax,
    files: BTreeMap<String, FileRecord>,
    units: BTreeSet<String>,
    main: String,
    entry: String,
    class: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum FileRecord {
    Text(String),
    Data(Vec<u8>),
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Source {
            name,
            language,
            syntax,
            files,
            units,
            main,
            entry,
            class,
            local: _,
            is_jurys: _,
        } = self.clone();
        let files = files.into_iter().map(|(name, content)| match content {
            Content::Text(text) => (name, FileRecord::Text(text)),
            Content::Verbatim { bytes, .. } | Content::Data(bytes) => {
                (name, FileRecord::Data(bytes))
            }
        });
        let record = SourceRecord {
            name,
            language,
            syntax,
            files: files.collect(),
            units,
            main,
            entry,
            class,
        };
        record.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Source {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let record = SourceRecord::deserialize(deserializer)?;
        let is_code =
            |name: &String| record.units.contains(name) || *name == record.main || is_header(name);
        let files = record.files.into_iter().map(|(name, file)| match file {
            FileRecord::Text(text) => (name, Content::Text(text)),
            FileRecord::Data(bytes) if is_code(&name) => {
                (name, Content::verbatim(bytes, record.syntax))
            }
            FileRecord::Data(bytes) => (name, Content::Data(bytes)),
        });
        let files = files.collect();
        Ok(Self {
            name: record.name,
            language: record.language,
            syntax: record.syntax,
            files,
            units: record.units,
            main: record.main,
            entry: record.entry,
            class: record.class,
            local: Default::default(),
            is_jurys: false,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_keeps_its_released_json() {
        let released = concat!(
            r#"{"name":"x","language":"c","syntax":"c","files":{"a.c":"text","b":[255]},"#,
            r#""units":["a.c"],"main":"a.c","entry":"a.c","class":null}"#,
        );
        let source: Source = serde_json::from_str(released).unwrap();
        assert_eq!(source.main_text(), "text");
        assert_eq!(serde_json::to_string(&source).unwrap(), released);
    }
}
