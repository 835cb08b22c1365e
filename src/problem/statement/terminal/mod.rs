//! Renders a problem for a terminal: its limits, statement, subtasks and samples.
//!
//! Markdown, LaTeX and HTML all become wrapped text with Unicode formulas. A
//! statement is never refused for its markup: what isn't understood is shown.

mod html;
mod latex;
mod macros;
mod markdown;
mod math;
mod page;
mod sheet;
mod tex;

use self::page::Page;
pub use self::sheet::Sheet;
use self::sheet::{Document, Sample};
use crate::base::style::{self, BOLD, DIM, paint};
use crate::base::text;
use crate::problem::StatementFormat;

pub fn render(sheet: &Sheet, width: usize) -> String {
    let mut parts = vec![header(sheet)];
    parts.push(
        sheet
            .statement
            .as_ref()
            .map_or("This problem has no statement.\n".into(), |it| {
                document(it, width)
            }),
    );
    if !sheet.subtasks.is_empty() {
        let rows = sheet.subtasks.iter().map(|subtask| {
            let points = subtask
                .max_score
                .map(|points| format!("{} points", text::number(points, 2)));
            let condition = subtask.condition.replace("<=", "≤").replace(">=", "≥");
            vec![
                format!("  {}", style::name(&subtask.name)),
                points.unwrap_or_default(),
                style::name(condition),
            ]
        });
        parts.push(format!(
            "{}\n\n{}",
            paint(BOLD, "Subtasks"),
            style::table(&rows.collect::<Vec<_>>())
        ));
    }
    parts.extend(
        sheet
            .samples
            .iter()
            .zip(1..)
            .map(|(it, number)| sample(it, number)),
    );
    parts.join("\n")
}

pub fn render_editorial(sheet: &Sheet, editorial: &Document, width: usize) -> String {
    format!(
        "{}\n\n{}",
        paint(BOLD, format!("{}: editorial", style::name(&sheet.name))),
        document(editorial, width)
    )
}

fn header(sheet: &Sheet) -> String {
    let time = match sheet.time_limit_ms {
        Some(limit) => style::duration(limit as f64),
        None => "time limit set by the jury's solutions".into(),
    };
    let mut facts = vec![
        style::name(&sheet.problem),
        time,
        text::size(sheet.memory_limit_mib << 20),
    ];
    facts.extend(sheet.difficulty.clone());
    for (holds, words) in [
        (sheet.interactive, "interactive"),
        (sheet.signature.is_some(), "function style allowed"),
    ] {
        facts.extend(holds.then(|| words.into()));
    }
    format!(
        "{}\n{}\n",
        paint(BOLD, style::name(&sheet.name)),
        paint(DIM, facts.join(" · "))
    )
}

fn document(document: &Document, width: usize) -> String {
    let source = document.source.as_deref().unwrap_or_default();
    let mut page = Page::new(width);
    match document.format {
        StatementFormat::Markdown => markdown::write(source, &mut page),
        StatementFormat::Latex => latex::write(source, &mut page),
        StatementFormat::Html => html::write(source, &mut page),
        StatementFormat::Text => return text::escape(source.trim_end().as_bytes()) + "\n",
        StatementFormat::Pdf => {
            return format!(
                "This is a PDF: {}\n",
                style::name(document.path.to_string_lossy())
            );
        }
    }
    page.finish()
}

fn sample(sample: &Sample, number: usize) -> String {
    let lines = |text: &str| text::escape(text.as_bytes());
    let mut out = paint(BOLD, format_args!("Sample {number}")) + "\n\n";
    if let Some(interaction) = &sample.interaction {
        for line in lines(interaction).lines() {
            out += &match line.split_at_checked(1) {
                Some(("<", said)) => style::field("judge", said),
                Some((">", said)) => style::field("you", &paint(BOLD, said)),
                _ => style::field("", line),
            };
        }
        return out;
    }
    // Data stands on lines of its own, at the margin, so that it can be copied.
    for (label, data) in [("input", &sample.input), ("output", &sample.answer)] {
        if let Some(data) = data {
            out += &format!(
                "{}\n{}\n",
                paint(DIM, format_args!("── {label} ──")),
                lines(data).trim_end_matches('\n')
            );
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;

    fn plain(format: StatementFormat, source: &str) -> String {
        let shown = document(
            &Document {
                path: "p".into(),
                format,
                source: Some(source.into()),
            },
            40,
        );
        anstream::adapter::strip_str(&shown).to_string()
    }

    #[test]
    fn markdown_is_wrapped_with_its_lists_tables_and_formulas() {
        let source = "Read the *many* numbers, all of them ($1 \\le n$), `x`.\n\n## Input\n\n\
            1. one item that is long enough to wrap around\n   - inner\n2. two\n\n\
            | a | b |\n|---|---|\n| $x^2$ | &lt; |\n\n$$a_i$$\n\n```\n 1  2\n```\n";
        let shown = "Read the many numbers, all of them\n(1 ≤ n), `x`.\n\nInput\n\n\
            1. one item that is long enough to wrap\n   around\n   • inner\n2. two\n\n  \
            a   b\n  ──  ─\n  x²  <\n\n    aᵢ\n\n     1  2\n";
        assert_eq!(plain(StatementFormat::Markdown, source), shown);
    }

    #[test]
    fn latex_loses_its_commands_and_keeps_its_words() {
        let source = r#"\problemname{T} % a comment
            \newcommand{\most}[1]{10^{#1}}
            G\"{o}ta's ``\texttt{a\_b}''---50\% of \verb|%x|.
            \begin{Input} Up to $\most{9}$:
            \begin{itemize} \item one \item[2] two \end{itemize}
            \end{Input}
            \begin{tabular}{|l|l|} \hline Group & Points \\ \hline 1 & $n \le 5$ \\ \end{tabular}
            \includegraphics[width=2cm]{map.png}"#;
        let shown = "Göta's “a_b”—50% of %x.\n\nInput\n\nUp to 10⁹:\n\n• one\n• 2 two\n\n  \
            Group  Points\n  ─────  ──────\n  1      n ≤ 5\n\n[picture: map.png]\n";
        assert_eq!(plain(StatementFormat::Latex, source), shown);
    }

    #[test]
    fn html_keeps_its_outline() {
        let source =
            "<style>p{}</style><h2>Input</h2><p>1 &le; n < $$$10^5$$$ &amp; more<pre>1\n2</pre>";
        assert_eq!(
            plain(StatementFormat::Html, source),
            "Input\n\n1 ≤ n < 10⁵ & more\n\n    1\n    2\n"
        );
    }

    #[test]
    fn endless_nesting_and_recursion_come_to_an_end() {
        for start in [
            "{",
            "$\\frac{",
            "\\emph{",
            "> - ",
            "\\def\\a{\\a\\a x}\\a",
            "\\def\\b#1{\\b{#1#1}}\\b x",
        ] {
            for format in [StatementFormat::Markdown, StatementFormat::Latex] {
                assert!(
                    plain(format, &(start.repeat(200) + " end")).contains("end"),
                    "{start}"
                );
            }
        }
    }

    #[test]
    fn no_jumble_of_markup_panics_or_reaches_the_terminal_raw() {
        let pieces: Vec<&str> = "\\ { } $ $$ ^ _ & # [ ] % é 漢 \x07 &#7; \n\n \\\\ \\item \\verb \\frac \\sqrt \\\" \
            \\begin{tabular} \\end{tabular} \\begin{itemize} \\end{itemize} \\def\\a \\a #1 < > <pre> <table> </td> ` * |"
            .split(' ')
            .collect();
        let mut rng = Rng::new(1, "markup");
        for _ in 0..2000 {
            let source: String = (0..rng.index(25))
                .map(|_| pieces[rng.index(pieces.len())])
                .collect();
            for format in [
                StatementFormat::Markdown,
                StatementFormat::Latex,
                StatementFormat::Html,
            ] {
                let shown = document(
                    &Document {
                        path: "p".into(),
                        format,
                        source: Some(source.clone()),
                    },
                    40,
                );
                assert!(!shown.contains('\x07'), "{source:?}");
            }
        }
    }
}
