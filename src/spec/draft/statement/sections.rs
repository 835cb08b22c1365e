//! Finds the parts of a statement by their headings, with or without markup.

use super::tokens::{Kind, tokens};
use crate::spec::draft::notation::list_item;

const MAX_SENTENCES: usize = 150;
const MAX_SENTENCE_BYTES: usize = 1500;
const MAX_BLOCK_LINES: usize = 60;

#[derive(Default)]
pub struct Sections {
    pub legend: Vec<String>,
    pub input: Vec<String>,
    pub constraints: Vec<String>,
    pub subtasks: Vec<String>,
    /// The lines of each block that shows the format.
    pub blocks: Vec<Vec<String>>,
    pub samples: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Legend,
    Input,
    Constraints,
    Output,
    Examples,
    Sample,
    Subtasks,
    Other,
}

pub fn split(text: &str) -> Sections {
    let mut parts = vec![(Section::Legend, Vec::new())];
    let (mut in_fence, mut is_past_input) = (false, false);
    for line in text.lines() {
        in_fence ^= line.trim_start().starts_with("```");
        let heading = if in_fence {
            None
        } else {
            heading(line, is_past_input)
        };
        match heading {
            Some(section) => {
                is_past_input |= matches!(
                    section,
                    Section::Output | Section::Examples | Section::Sample
                );
                parts.push((section, Vec::new()));
            }
            None => parts.last_mut().expect("never empty").1.push(line),
        }
    }
    let has_input = parts.iter().any(|(section, _)| *section == Section::Input);
    let mut sections = Sections::default();
    for (section, lines) in parts {
        match section {
            Section::Legend if has_input => {
                add_sentences(&mut sections.legend, &lines.join("\n"), false)
            }
            Section::Legend | Section::Input => sections.add_input(&lines),
            Section::Constraints => {
                add_sentences(&mut sections.constraints, &lines.join("\n"), true)
            }
            Section::Sample => sections.samples.extend(sample(&lines)),
            Section::Subtasks => add_sentences(
                &mut sections.subtasks,
                &lines.join("\n").replace(" |", " ;").replace("\n| ", "\n"),
                true,
            ),
            Section::Output | Section::Examples | Section::Other => {}
        }
    }
    sections
}

fn heading(line: &str, is_past_input: bool) -> Option<Section> {
    if line.len() > 60 {
        return None;
    }
    let lower = line.to_lowercase();
    let words = lower.split(|letter: char| !letter.is_alphabetic());
    let words = words.map(|word| word.trim_end_matches("copy").trim_end_matches('s'));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let is_marked = line.starts_with("# ")
        || line.starts_with("##")
            && line.trim_start_matches('#').starts_with(' ')
            && !words.is_empty();
    if line.contains(['=', '[']) && !is_marked {
        return None;
    }
    Some(match words[..] {
        ["input"] if is_past_input => Section::Sample,
        ["sample" | "example", "input"] | ["input", "example" | "sample"] => Section::Sample,
        ["input"]
        | ["input", "format" | "specification" | "data" | "description"]
        | ["the", "input"]
        | ["input", "and", "output"] => Section::Input,
        ["constraint" | "limit" | "restriction"]
        | ["input", "constraint"]
        | ["constraint", "and", _]
        | [_, "and", "constraint"] => Section::Constraints,
        ["output"]
        | ["output", "format" | "specification" | "data"]
        | ["sample" | "example", "output"] => Section::Output,
        ["output", "for", ..] if words.contains(&"sample") => Section::Output,
        ["example" | "sample"] => Section::Examples,
        ["scoring" | "subtask"] => Section::Subtasks,
        ["note" | "explanation" | "hint"] | ["partial", "score" | "point"] => Section::Other,
        ["problem" | "statement" | "description" | "task"] | ["problem", "statement"] => {
            Section::Legend
        }
        _ if is_marked && (is_past_input || line.starts_with("##")) && !words.is_empty() => {
            Section::Other
        }
        _ => return None,
    })
}

fn sample(lines: &[&str]) -> Option<String> {
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    let is_padding = |line: &&str| matches!(line.trim(), "" | "Copy");
    let lines: Vec<_> = match lines.iter().position(is_fence) {
        Some(start) => lines[start + 1..]
            .iter()
            .copied()
            .take_while(|line| !is_fence(line))
            .collect(),
        None => lines.to_vec(),
    };
    let lines: Vec<_> = lines.into_iter().skip_while(is_padding).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

impl Sections {
    fn add_input(&mut self, lines: &[&str]) {
        let (mut prose, mut block) = (String::new(), Vec::new());
        let (mut in_fence, mut format_is_due) = (false, false);
        for line in lines
            .iter()
            .take(20 * MAX_SENTENCES)
            .copied()
            .chain(["```"])
        {
            let is_fence = line.trim_start().starts_with("```");
            in_fence ^= is_fence;
            if !is_fence && (in_fence || format_is_due && shows_format(line)) {
                if !line.trim().is_empty()
                    && line.len() < MAX_SENTENCE_BYTES
                    && block.len() < MAX_BLOCK_LINES
                {
                    block.push(line.replace('$', ""));
                }
                continue;
            }
            if !block.is_empty() && self.blocks.len() < MAX_BLOCK_LINES {
                self.blocks.push(std::mem::take(&mut block));
            }
            prose.extend([if is_fence { "" } else { line }, "\n"]);
            format_is_due = line.contains("format") || format_is_due && line.trim().is_empty();
        }
        add_sentences(&mut self.input, &prose, false);
    }
}

/// Pasted text has no fence around the format, whose lines hold names and no words.
fn shows_format(line: &str) -> bool {
    let is_word = |kind: &Kind| {
        matches!(kind, Kind::Word(word) if word.len() > 2) || matches!(kind, Kind::Mark("<=" | "<"))
    };
    !line.trim().is_empty()
        && line.len() < 200
        && !tokens(line).iter().any(|token| is_word(&token.kind))
}

fn add_sentences(sentences: &mut Vec<String>, text: &str, line_by_line: bool) {
    let mut paragraphs = vec![String::new()];
    // A table's rows are subtasks, whose bounds are not the problem's.
    let is_row = |line: &str| line.starts_with("| ") && line.ends_with(" |");
    for line in text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("```") && !is_row(line))
    {
        let item = list_item(line);
        if line_by_line || line.is_empty() || item.is_some() {
            paragraphs.push(String::new());
        }
        paragraphs
            .last_mut()
            .expect("never empty")
            .extend([item.unwrap_or(line), " "]);
    }
    for paragraph in &paragraphs {
        let mut start = 0;
        let stops = paragraph.match_indices(' ').map(|(at, _)| at);
        for end in stops.filter(|&at| {
            at + 1 == paragraph.len() || ends_sentence(&paragraph[..at], &paragraph[at + 1..])
        }) {
            let sentence = paragraph[start..end].trim();
            if !sentence.is_empty() && sentences.len() < MAX_SENTENCES {
                sentences
                    .push(sentence[..sentence.floor_char_boundary(MAX_SENTENCE_BYTES)].to_owned());
            }
            start = end;
        }
    }
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let is_abbreviation = ["..", "i.e.", "e.g.", " ."]
        .iter()
        .any(|end| before.ends_with(end));
    (before.ends_with('.') || before.ends_with(".)"))
        && !is_abbreviation
        && after.starts_with(|next: char| next.is_alphanumeric() || "$(`".contains(next))
}
