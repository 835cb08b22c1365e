//! Reads the lines of the input out of prose: "Each of the next m lines contains two integers u and v".

use super::format_block::listed_extent;
use super::lines::{DescribedLine, Extent, Mention};
use super::math;
use super::tokens::{Token, is_among, text_at};
use super::vocabulary::{LETTERS, VALUES};
use crate::spec::draft::formula::{Formula, Name};

const MAX_LINES: usize = 24;
const MAX_MENTIONS: usize = 16;
const ORDINALS: &str =
    "first second third fourth fifth last final next following single only one another subsequent";

/// The lines, and for each sentence the last line that it speaks of and whether it introduced one.
pub fn lines(sentences: &[Vec<Token>]) -> (Vec<DescribedLine>, Vec<(Option<usize>, bool)>) {
    let names = sentences.iter().flatten().filter_map(Token::name);
    let subscripts = names
        .flat_map(|name| name.index.split(','))
        .filter(|index| is_among(index, "i j"));
    let mut reader = Reader {
        lines: Vec::new(),
        known: Vec::new(),
        subscripts: subscripts.map(String::from).collect(),
    };
    let places = sentences.iter().map(|tokens| {
        let introduces = reader.sentence(tokens);
        (reader.lines.len().checked_sub(1), introduces)
    });
    let places = places.collect();
    (reader.lines, places)
}

struct Reader {
    lines: Vec<DescribedLine>,
    known: Vec<Name>,
    subscripts: Vec<String>,
}

impl Reader {
    fn sentence(&mut self, tokens: &[Token]) -> bool {
        let mut introduces = false;
        let mut at = 0;
        while at < tokens.len() {
            let word = text_at(tokens, at);
            let count =
                math::formula(tokens, at).filter(|(count, _)| word != "(" && self.is_count(count));
            let noun = count
                .as_ref()
                .and_then(|(_, end)| counted_noun(tokens, *end));
            if let (Some((count, _)), Some(noun_at)) = (count, noun) {
                let noun = text_at(tokens, noun_at);
                if is_among(noun, "lines rows") {
                    introduces |= self.open(Some(Extent::of(count)));
                    if text_at(tokens, at.wrapping_sub(1)) == "another"
                        && let [.., before, last] = &mut self.lines[..]
                    {
                        last.mentions.clone_from(&before.mentions);
                    }
                } else {
                    if !introduces && text_at(tokens, 0) == "then" {
                        introduces = self.open(None);
                    }
                    if introduces || self.lacks_names() {
                        self.add_list(count, is_among(noun, LETTERS));
                    }
                }
                at = noun_at;
            } else if is_among(word, "line lines") && starts_line(tokens, at)
                || is_among(word, "second third")
                    && is_among(text_at(tokens, at + 1), "contains holds has")
            {
                introduces |= self.open(None);
            } else if let Some(name) = tokens[at].name() {
                let is_ordinal = (1..3).any(|ahead| text_at(tokens, at + ahead) == "th");
                if self.lines.is_empty()
                    && tokens
                        .iter()
                        .any(|token| is_among(token.text(), "input given"))
                {
                    introduces |= self.open(None);
                }
                let length = listed_extent(tokens, at);
                // A list is named by `a_i`, or right after its noun, and not by any later letter.
                let is_list = self
                    .lines
                    .last()
                    .and_then(|line| line.mentions.last())
                    .is_some_and(|last| last.name.base.is_empty() && last.length.is_some());
                let noun = text_at(tokens, at.wrapping_sub(1));
                let may_name_list =
                    length.is_some() || is_among(&name.index, "i j i,j") || is_among(noun, VALUES);
                if !is_ordinal && (introduces || self.lacks_names()) && (may_name_list || !is_list)
                {
                    self.add_name(name, length);
                }
            } else if is_among(word, "string word")
                && introduces
                && let Some(line) = self
                    .lines
                    .last_mut()
                    .filter(|line| line.mentions.is_empty())
            {
                line.mentions.push(Mention::default());
            }
            at += 1;
        }
        introduces
    }

    fn is_count(&self, count: &Formula) -> bool {
        let names = count.names();
        !names.is_empty()
            && names
                .iter()
                .all(|name| self.known.iter().any(|known| known.base == name.base))
    }

    fn lacks_names(&self) -> bool {
        self.lines.last().is_some_and(|line| {
            line.mentions
                .iter()
                .all(|mention| mention.name.base.is_empty())
        })
    }

    /// Starts a line, unless the last one is still to be described.
    fn open(&mut self, rows: Option<Extent>) -> bool {
        let is_full = self.lines.len() >= MAX_LINES;
        match self.lines.last_mut() {
            Some(line)
                if line.mentions.is_empty()
                    && (rows.is_none() || line.rows.is_none() || line.rows == rows) =>
            {
                line.rows = line.rows.take().or(rows)
            }
            _ if is_full => return false,
            _ => self.lines.push(DescribedLine {
                rows,
                mentions: Vec::new(),
            }),
        }
        true
    }

    fn add_list(&mut self, count: Formula, is_joined: bool) {
        let Some(line) = self
            .lines
            .last_mut()
            .filter(|line| line.mentions.len() < MAX_MENTIONS)
        else {
            return;
        };
        let is_count = |mention: &Mention| count.names().contains(&&mention.name);
        let length = Some(Extent::of(count.clone()));
        match line.mentions.last_mut() {
            // "a string s of n letters"
            Some(last) if is_joined && last.length.is_none() && !is_count(last) => {
                (last.length, last.is_joined) = (length, true)
            }
            Some(last) if last.length == length => {}
            _ => line.mentions.push(Mention {
                name: Name::default(),
                length,
                is_joined,
            }),
        }
    }

    fn add_name(&mut self, name: &Name, length: Option<Extent>) {
        let name = if length.is_none() && name.has_numeric_index() {
            name.clone()
        } else {
            Name::plain(&name.base)
        };
        let is_known = self.known.iter().any(|known| {
            known.base == name.base
                && (known.index == name.index || known.index.is_empty() || name.index.is_empty())
        });
        let Some(line) = self
            .lines
            .last_mut()
            .filter(|line| line.mentions.len() < MAX_MENTIONS)
        else {
            return;
        };
        if is_known || self.subscripts.contains(&name.base) {
            return;
        }
        self.known.push(name.clone());
        match line
            .mentions
            .last_mut()
            .filter(|last| last.name.base.is_empty())
        {
            Some(last) => (last.name, last.length) = (name, length.or(last.length.take())),
            None => line.mentions.push(Mention {
                name,
                length,
                is_joined: false,
            }),
        }
    }
}

/// Where the noun is that a count ending at `from` counts, past a few adjectives.
fn counted_noun(tokens: &[Token], from: usize) -> Option<usize> {
    for at in from..from + 6 {
        let word = text_at(tokens, at);
        if is_among(word, "lines rows")
            || is_among(word, VALUES)
            || is_among(word, LETTERS) && word.ends_with('s')
        {
            return Some(at);
        }
        let is_adjective = word.starts_with(char::is_alphabetic)
            && !is_among(word, "the of is and are th a an in with")
            || word == "-" && at > from;
        is_adjective.then_some(())?;
    }
    None
}

fn starts_line(tokens: &[Token], at: usize) -> bool {
    let before = &tokens[at.saturating_sub(3)..at];
    let refers_back = before
        .iter()
        .any(|token| is_among(token.text(), "these those this same"))
        || at > 4 && before.iter().any(|token| token.text() == "on");
    !refers_back
        && before.iter().any(|token| {
            is_among(token.text(), ORDINALS)
                || is_among(token.text(), "follows follow followed with a two three")
        })
}
