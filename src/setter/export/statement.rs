//! Writes the statement as LaTeX, the one form that every tool reads.

use super::context::{Export, Target};
use super::latex;
use crate::base::diagnostic::Result;
use crate::base::files::{files_under, name_of};
use crate::base::model::MIB;
use crate::base::text;
use crate::problem::{self, Statement, StatementFormat};

const PICTURES: [&str; 5] = ["png", "jpg", "jpeg", "pdf", "svg"];

pub fn write(export: &Export) -> Result<()> {
    let problem = export.problem;
    let folder = if export.is_current() {
        "statement"
    } else {
        "problem_statement"
    };
    let title = format!("\\problemname{{{}}}\n\n", latex::escape(&problem.name));
    let Some(statement) = problem::statement(problem) else {
        export
            .cx
            .warn("the problem has no statement, so the package gets an empty one");
        return export
            .staging
            .write(&format!("{folder}/problem.en.tex"), title);
    };
    document(export, &statement, &format!("{folder}/problem"), &title)?;
    if let Some(editorial) = problem::editorial(problem).filter(|_| export.is_current()) {
        export.copy_tree(
            &format!("solution/{}", name_of(&editorial.path)),
            &editorial.path,
        )?;
    }
    if export.target == Target::Domjudge {
        let extension = match statement.format {
            StatementFormat::Pdf => "pdf",
            StatementFormat::Html => "html",
            _ => "txt",
        };
        export.copy_tree(&format!("problem.{extension}"), &statement.path)?;
        // DOMjudge takes the PDF where there is one.
        if statement.format != StatementFormat::Pdf
            && let Err(error) = print(export, "problem.pdf")
        {
            export
                .cx
                .warn(&format!("the zip gets no problem.pdf: {error}"));
        }
    }
    Ok(())
}

/// Prints the statement to the exported file `name`.
#[cfg(feature = "web")]
pub fn print(export: &Export, name: &str) -> Result<()> {
    use crate::setter::booklet::{self, Entry};
    let entry = Entry {
        label: None,
        problem: problem::Problem {
            scored: export.scored,
            spec: None,
            ..export.problem.clone()
        },
        samples: problem::samples::samples(export.problem)?,
    };
    booklet::print(export.cx, None, &[entry], &export.staging.path_of(name))
}

#[cfg(not(feature = "web"))]
pub fn print(_: &Export, _: &str) -> Result<()> {
    Err(crate::base::diagnostic::Diagnostic::missing_feature("web"))
}

/// Writes `stem.LANGUAGE.tex`, and the files beside the original that it may include.
fn document(export: &Export, document: &Statement, stem: &str, title: &str) -> Result<()> {
    let own_name = name_of(&document.path);
    let language = match own_name.split('.').collect::<Vec<_>>()[..] {
        [_, language, _] if !export.is_current() => language,
        // `name` in problem.yaml is one string, which 2025-09 takes to be English.
        _ => "en",
    };
    if document.format == StatementFormat::Pdf {
        return export
            .staging
            .copy(&format!("{stem}.{language}.pdf"), &document.path);
    }
    export.staging.write(
        &format!("{stem}.{language}.tex"),
        as_latex(export, document, title)?,
    )?;
    copy_neighbours(
        export,
        document,
        stem.rsplit_once('/').map_or("", |(folder, _)| folder),
    )
}

/// For Polygon, whose statements are in sections: the whole text becomes the first, the legend.
pub fn write_section(export: &Export, folder: &str) -> Result<()> {
    let staging = &export.staging;
    staging.write(
        &format!("{folder}/name.tex"),
        latex::escape(&export.problem.name),
    )?;
    match problem::statement(export.problem) {
        None => Ok(()),
        Some(pdf) if pdf.format == StatementFormat::Pdf => {
            staging.copy("statements/.pdf/english/problem.pdf", &pdf.path)
        }
        Some(statement) => {
            copy_neighbours(export, &statement, folder)?;
            let text = as_latex(export, &statement, "")?;
            let lines = text
                .lines()
                .filter(|line| !line.starts_with("\\problemname"));
            staging.write(
                &format!("{folder}/legend.tex"),
                Vec::from_iter(lines).join("\n"),
            )
        }
    }
}

fn as_latex(export: &Export, document: &Statement, title: &str) -> Result<String> {
    let source = export.with_constants(text::read(&document.path, 4 * MIB)?);
    Ok(match document.format {
        StatementFormat::Latex if source.contains("\\problemname") => {
            source.replacen("\\problemname{}", title.trim_end(), 1)
        }
        StatementFormat::Latex => format!("{title}{source}"),
        StatementFormat::Text => format!("{title}{}", latex::escape(&source)),
        _ => format!("{title}{}", latex::from_markdown(&source)),
    })
}

/// Copies the files beside a document that it may include.
fn copy_neighbours(export: &Export, document: &Statement, folder: &str) -> Result<()> {
    let Some(home) = document
        .path
        .parent()
        .filter(|&home| home != export.problem.root)
    else {
        return Ok(());
    };
    for (name, path) in files_under(home)? {
        let is_picture = path
            .extension()
            .is_some_and(|end| PICTURES.iter().any(|known| end.eq_ignore_ascii_case(known)));
        let is_document = name.starts_with("problem.") || name.starts_with("solution.");
        if !is_document && (is_picture || document.format == StatementFormat::Latex) {
            export.staging.copy(&format!("{folder}/{name}"), &path)?;
        }
    }
    Ok(())
}
