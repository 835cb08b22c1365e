//! The claims that a sentence makes in words alone: alphabets, orders, kinds of graph, decimals.

use super::claims::{Claim, Reading};
use super::math;
use super::tokens::{DOTS, Kind, is_among, text_at};
use super::vocabulary::{DISTINCT, GRAPH_FAULTS, GRAPHS, ORDERS};
use crate::spec::draft::formula::{Formula, Name, Relation};

pub fn read(reading: &mut Reading) {
    let mut names: Vec<Name> = Vec::new();
    for name in reading.tokens.iter().filter_map(|token| token.name()) {
        if !names.contains(name) && names.len() < 16 {
            names.push(name.clone());
        }
    }
    decimals(reading, &names);
    occurrences(reading, &names);
    symbols(reading, &names);
    strings(reading);
    // "The graph may not be simple" promises nothing.
    if !has(
        reading,
        "may not|may be|may have|may contain|can be|necessarily|possibly|might|could",
    ) {
        lists(reading, &names);
        graphs(reading);
    }
}

fn has(reading: &Reading, phrases: &str) -> bool {
    (0..reading.tokens.len()).any(|at| reading.phrase(at, phrases).is_some())
}

/// Marks each unused occurrence of `phrases` as used, and tells whether there was one.
fn take(reading: &mut Reading, phrases: &str) -> bool {
    let mut found = false;
    for at in 0..reading.tokens.len() {
        if let Some(end) = reading.phrase(at, phrases).filter(|_| !reading.used[at]) {
            reading.used[at..end].fill(true);
            found = true;
        }
    }
    found
}

fn decimals(reading: &mut Reading, names: &[Name]) {
    for at in 0..reading.tokens.len() {
        if let Some((Formula::Whole(places @ 1..=18), next)) = math::amount(reading.tokens, at)
            && let Some(end) = reading.phrase(
                next,
                "decimal places|decimal place|decimal digits|decimals|digits after|digit after",
            )
        {
            reading.used[at..end].fill(true);
            take(reading, "decimal point|at most|exactly|up to");
            reading
                .claims
                .push(Claim::Decimals(names.to_vec(), places as u32));
        }
    }
}

/// Reads "contains exactly one `S`" and "`n` occurrences of `a`".
fn occurrences(reading: &mut Reading, names: &[Name]) {
    let tokens = reading.tokens;
    for at in 0..tokens.len() {
        let Some((amount, next)) = math::amount(tokens, at) else {
            continue;
        };
        let next = reading
            .phrase(next, "occurrences of|occurrence of|character|letter")
            .unwrap_or(next);
        let Some(Kind::Quoted(letter)) = tokens.get(next).map(|token| &token.kind) else {
            continue;
        };
        let before = |phrase| reading.phrase(at.wrapping_sub(2), phrase).is_some();
        let is_counted =
            text_at(tokens, next - 1) == "of" || text_at(tokens, at.wrapping_sub(1)) == "exactly";
        let owner = names
            .iter()
            .find(|name| !amount.names().contains(name))
            .cloned()
            .unwrap_or_default();
        let count = Formula::Call(
            "count",
            vec![Formula::Name(owner), Formula::Quoted(letter.clone())],
        );
        let claim = match () {
            _ if before("at least") => Claim::Compare(amount, Relation::AtMost, count),
            _ if before("at most") => Claim::Compare(count, Relation::AtMost, amount),
            _ if is_counted => Claim::Compare(count, Relation::Equal, amount),
            _ => continue,
        };
        reading.claims.push(claim);
        reading.used[at.saturating_sub(2)..=next].fill(true);
    }
}

fn symbols(reading: &mut Reading, names: &[Name]) {
    let tokens = reading.tokens;
    let mut symbols: Vec<String> = Vec::new();
    let mut listed = Vec::new();
    let mut is_listing = false;
    for (at, token) in tokens.iter().enumerate() {
        is_listing |= is_among(
            token.text(),
            "= is are either consists consist consisting ∈ characters letters only each be one",
        );
        let symbol = match &token.kind {
            Kind::Quoted(text) if !text.contains(' ') && !reading.used[at] => text.clone(),
            Kind::Number(digits)
                if !reading.used[at] && text_at(tokens, at.wrapping_sub(1)) == "-" =>
            {
                format!("-{digits}")
            }
            Kind::Number(digits) if !reading.used[at] => digits.clone(),
            // "each either A, T, G or C"
            Kind::Name(name)
                if name.index.is_empty()
                    && tokens[..at]
                        .iter()
                        .rev()
                        .find(|it| it.name().is_none() && !is_among(it.text(), ", or"))
                        .is_some_and(|it| it.text() == "either") =>
            {
                name.base.clone()
            }
            _ => continue,
        };
        let is_in_list = [at.wrapping_sub(1), at + 1]
            .iter()
            .any(|&at| is_among(text_at(tokens, at), ", or and"));
        if !is_listing || matches!(token.kind, Kind::Number(_)) && !is_in_list {
            continue;
        }
        let follows_dash = is_among(text_at(tokens, at.wrapping_sub(1)), "- to through")
            || text_at(tokens, at.wrapping_sub(2)) == DOTS;
        let range = match symbols.last().filter(|_| follows_dash) {
            Some(last) => letter_range(&format!("{last}-{symbol}")),
            None => letter_range(&symbol),
        };
        symbols.extend(range.unwrap_or_else(|| vec![symbol]));
        listed.push(at);
    }
    if symbols.len() < 2 {
        symbols.clear();
        listed.clear();
    }
    let is_spelt_out = symbols
        .iter()
        .any(|symbol| symbol.starts_with(char::is_alphabetic));
    let is_of_letters = has(
        reading,
        "letters|letter|characters|character|alphabet|alphabets",
    );
    let lower = is_of_letters && take(reading, "lowercase|lower case|small|lower");
    let upper = is_of_letters && take(reading, "uppercase|upper case|capital|upper");
    let both = !lower && !upper && has(reading, "english letters|latin letters");
    let digits = symbols.is_empty()
        && has(
            reading,
            "of digits|and digits|or digits|only digits|a digit|decimal digits",
        )
        && take(reading, "digits|digit");
    for (is_allowed, range) in [
        (lower || both, "a-z"),
        (upper || both, "A-Z"),
        (digits, "0-9"),
    ] {
        // In "lowercase letters `a` and `b`" the list is the whole alphabet.
        let is_narrowed = is_spelt_out
            && symbols
                .iter()
                .filter(|it| (&range[..1]..=&range[2..]).contains(&it.as_str()))
                .count()
                > 1;
        if is_allowed && !is_narrowed {
            symbols.extend(letter_range(range).unwrap_or_default());
        }
    }
    if symbols.is_empty() || has(reading, "permutation") {
        return;
    }
    if has(reading, "and spaces|or spaces|or space|and space") {
        take(reading, "spaces");
        symbols.push(" ".into());
    }
    for at in listed {
        reading.used[at] = true;
    }
    take(reading, "one of|digits|digit|=");
    let names = names
        .iter()
        .filter(|name| !symbols.contains(&name.base) || !has(reading, "either"))
        .cloned()
        .collect();
    reading.claims.push(Claim::Symbols(names, symbols));
}

fn letter_range(text: &str) -> Option<Vec<String>> {
    let &[first, b'-', last] = text.as_bytes() else {
        return None;
    };
    let range = (first..=last).map(char::from);
    (first < last && range.clone().all(|letter| letter.is_ascii_alphanumeric()))
        .then(|| range.map(String::from).collect())
}

/// Reads "the string `s`" and "`s` is a string".
fn strings(reading: &mut Reading) {
    for (at, token) in reading.tokens.iter().enumerate() {
        let is_string = text_at(reading.tokens, at.wrapping_sub(1)) == "string"
            || reading.phrase(at + 1, "is a string|are strings").is_some();
        if let Some(name) = token.name().filter(|_| is_string) {
            reading.claims.push(Claim::IsString(name.clone()));
        }
    }
}

fn lists(reading: &mut Reading, names: &[Name]) {
    if has(reading, "a permutation|are permutations")
        && take(reading, "permutation|permutations|set|to|through")
    {
        // Its range, as in "of 1, 2, ..., n", shows in the samples.
        for (used, token) in reading.used.iter_mut().zip(reading.tokens) {
            *used |= matches!(token.kind, Kind::Number(_));
        }
        let is_unnamed = |side: &Formula| side.names().iter().any(|name| name.base.is_empty());
        reading.claims.retain(|claim| !matches!(claim, Claim::Compare(left, _, right) if is_unnamed(left) || is_unnamed(right)));
        reading
            .claims
            .push(Claim::List(names.to_vec(), "permutation"));
    }
    if take(reading, DISTINCT) {
        let is_of_rows = take(
            reading,
            "pair|pairs|points|point|coordinates|positions|locations|same",
        ) || reading
            .tokens
            .windows(3)
            .any(|it| it[0].text() == "(" && it[1].name().is_some() && it[2].text() == ",")
            && !reading.tokens.iter().any(|it| it.text() == DOTS);
        take(reading, "each other|one another|no|appears|occurs|listed");
        reading.claims.push(if is_of_rows {
            Claim::DistinctRows(names.to_vec())
        } else {
            Claim::List(names.to_vec(), "distinct")
        });
    }
    if let Some((order, _)) = ORDERS.iter().find(|(_, phrases)| take(reading, phrases)) {
        take(reading, "sorted|order");
        reading.claims.push(Claim::List(names.to_vec(), order));
    }
}

fn graphs(reading: &mut Reading) {
    let denies = has(reading, "no|not|neither|without|doesn");
    let mut options = Vec::new();
    if denies {
        options.extend(
            GRAPH_FAULTS
                .iter()
                .filter(|(_, phrases)| take(reading, phrases))
                .map(|(option, _)| *option),
        );
    }
    if !denies || !options.is_empty() {
        let is_of_graph = has(reading, "graph|tree|forest|is connected");
        options.extend(
            GRAPHS
                .iter()
                .filter(|(_, phrases)| is_of_graph && take(reading, phrases))
                .map(|(option, _)| *option),
        );
        if is_of_graph && take(reading, "simple") {
            options.push("simple");
        }
    }
    if has(reading, "any|every|each")
        && take(reading, "reachable|reached|reach|travel|get from")
        && !denies
    {
        options.push("connected");
    }
    if !options.is_empty() {
        take(
            reading,
            "no|not|neither|nor|without|there|edges|form|forms|represents|undirected|directed",
        );
    }
    reading.claims.extend(
        options
            .into_iter()
            .map(|option| Claim::Graph(Vec::new(), option)),
    );
}
