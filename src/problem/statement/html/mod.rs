//! Turns a statement into HTML that is safe to put in a page.
//!
//! Packages come from strangers, so whatever the format, the result goes through
//! one sanitiser. Only pictures that the statement names can be fetched, by number.

mod latex;
mod math;
mod tex;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pulldown_cmark::{Event, Options, Parser};
use serde::Serialize;

use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::base::text;
use crate::problem::StatementFormat;
use crate::server::contest::service::Text;

/// What a statement may point to, in the order that LaTeX's bare names are tried.
const MEDIA: [(&str, &str); 7] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("svg", "image/svg+xml"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("pdf", "application/pdf"),
];

#[derive(Debug, Default, Serialize)]
pub struct Rendered {
    pub html: Option<String>,
    /// The address of the statement, where it is a PDF.
    pub pdf: Option<String>,
    /// The file at `{address}/{index}`.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

pub fn render(statement: &Text, address: &str) -> Result<Rendered> {
    let folder = Folder::of(statement);
    let source = || {
        text::read(&statement.file.path, MIB)
            .map(|it| text::fill_in_statement(it, &statement.constants))
    };
    let html = match statement.file.format {
        StatementFormat::Pdf => {
            let files = vec![statement.file.path.clone()];
            return Ok(Rendered {
                html: None,
                pdf: Some(format!("{address}/0")),
                files,
            });
        }
        StatementFormat::Markdown => markdown(&source()?),
        StatementFormat::Latex => latex::to_html(&source()?, &folder),
        StatementFormat::Html => source()?,
        StatementFormat::Text => format!("<pre class=\"prose\">{}</pre>", escape(&source()?)),
    };
    let (html, files) = sanitise(&html, folder, address);
    Ok(Rendered {
        html: Some(html),
        pdf: None,
        files,
    })
}

pub fn media_type(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?.to_str()?.to_lowercase();
    MEDIA
        .iter()
        .find(|(known, _)| *known == extension)
        .map(|&(_, media)| media)
}

/// Where a statement's pictures and included files are looked for.
#[derive(Clone, Default)]
struct Folder {
    path: PathBuf,
    root: PathBuf,
}

impl Folder {
    fn of(statement: &Text) -> Self {
        let root = statement
            .root
            .canonicalize()
            .unwrap_or_else(|_| statement.root.clone());
        Self {
            path: statement.file.path.with_file_name(""),
            root,
        }
    }

    /// The file, if it lies in the package and is no part of a hidden test.
    fn find(&self, name: &str) -> Option<PathBuf> {
        let path = self.path.join(name).canonicalize().ok()?;
        let public =
            path.starts_with(&self.root) && !path.starts_with(self.root.join("data/secret"));
        (public && path.is_file()).then_some(path)
    }

    fn picture(&self, name: &str) -> Option<PathBuf> {
        let name = name.trim().replace("%20", " ");
        let guesses = MEDIA
            .iter()
            .map(|(extension, _)| format!("{name}.{extension}"));
        [name.clone()]
            .into_iter()
            .chain(guesses)
            .find_map(|name| self.find(&name).filter(|it| media_type(it).is_some()))
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

fn markdown(source: &str) -> String {
    // The page shows all the samples after the text.
    let source = source
        .replace("{{nextsample}}", "")
        .replace("{{remainingsamples}}", "");
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_MATH
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES;
    let events = Parser::new_ext(&source, options).map(|event| match event {
        Event::InlineMath(tex) => Event::InlineHtml(math::to_mathml(&tex, false).into()),
        Event::DisplayMath(tex) => Event::InlineHtml(math::to_mathml(&tex, true).into()),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

fn sanitise(html: &str, folder: Folder, address: &str) -> (String, Vec<PathBuf>) {
    const CLASSES: [&str; 6] = [
        "prose",
        "centred",
        "aside",
        "missing",
        "footnote",
        "footnote-definition",
    ];
    let files = Arc::new(Mutex::new(Vec::<PathBuf>::new()));
    let (found, address) = (files.clone(), address.to_owned());
    let mut cleaner = ammonia::Builder::default();
    cleaner
        .add_tags(math::TAGS)
        .add_generic_attributes(math::ATTRIBUTES)
        .add_generic_attributes(["class"]);
    cleaner.add_clean_content_tags(["title"]);
    cleaner.attribute_filter(move |_, attribute, value| match attribute {
        "class" => {
            let known = value
                .split(' ')
                .filter(|class| CLASSES.contains(class) || class.starts_with("math-"));
            Some(known.collect::<Vec<_>>().join(" ").into())
        }
        "href"
            if ["http://", "https://", "mailto:"]
                .iter()
                .any(|scheme| value.starts_with(scheme)) =>
        {
            Some(Cow::Borrowed(value))
        }
        "href" | "src" => {
            let mut found = found.lock().ok()?;
            found.push(folder.picture(value)?);
            Some(format!("{address}/{}", found.len() - 1).into())
        }
        _ => Some(Cow::Borrowed(value)),
    });
    let html = cleaner.clean(html).to_string().replace("<p></p>", "");
    let files = files.lock().map(|files| files.clone()).unwrap_or_default();
    (html, files)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::problem::Statement;

    fn rendered(format: StatementFormat, source: &str) -> (String, Vec<String>) {
        let outer = tempfile::TempDir::new().unwrap();
        let root = outer.path().join("package");
        let files = [
            "statement/map.PNG",
            "statement/plan.png",
            "data/secret/1.png",
            "data/secret/1.in",
            "../far.png",
        ];
        for (name, text) in files
            .map(|name| (name, "secret"))
            .into_iter()
            .chain([("statement/problem", source)])
        {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text).unwrap();
        }
        let file = Statement {
            path: root.join("statement/problem"),
            format,
        };
        let result = render(
            &Text {
                file,
                root,
                constants: [("max".into(), "77".into())].into(),
            },
            "/f",
        )
        .unwrap();
        let names = result
            .files
            .iter()
            .map(|path| path.file_name().unwrap().to_string_lossy().into_owned());
        (result.html.unwrap(), names.collect())
    }

    #[test]
    fn markdown_keeps_its_mathematics_and_loses_its_scripts() {
        let source = "Up to $n^2 < {{max}}$.<script>go()</script> <b onclick=go() class=top>b</b> [x](javascript:go())";
        let (html, _) = rendered(StatementFormat::Markdown, source);
        assert!(
            html.contains("<msup><mi>n</mi><mn>2</mn></msup>") && html.contains("<mn>77</mn>"),
            "{html}"
        );
        assert!(!html.contains("go()") && !html.contains("top"), "{html}");
    }

    #[test]
    fn only_public_pictures_of_the_package_get_an_address() {
        let source = "![](map.PNG) ![](../data/secret/1.png) ![](../../far.png) ![](https://example.org/a.png) \
                      [in](../data/secret/1.in) [self](problem)";
        let (html, files) = rendered(StatementFormat::Markdown, source);
        assert_eq!(files, ["map.PNG"]);
        assert_eq!(
            (html.matches("src=").count(), html.matches("href=").count()),
            (1, 0),
            "{html}"
        );
    }

    #[test]
    fn the_usual_latex_becomes_html() {
        let source = r#"\problemname{Title} % a comment
            \newcommand{\maxn}{10\,000} \def\pair#1#2{(#1, #2)}
            \illustration{.4}{plan}{By \href{https://example.org/a%20b_c}{someone}}
            Say ``\texttt{a\_b--c}'' or \verb|%<{| -- 5\% of \pair{x}{y}, {\bf na\"ive} caf\'{e}.

            \begin{Input} \begin{itemize} \item $n \le \maxn$ \item two \end{itemize} \end{Input}
            \begin{tabular}{|l|l|} \hline a & $b$ \\ \hline \multicolumn{2}{c}{c \& d} \\ \hline \end{tabular}
            \input{../data/secret/1.in} \[ {m \choose k} \]"#;
        let (html, files) = rendered(StatementFormat::Latex, source);
        for wanted in [
            "<img src=\"/f/0\"",
            "href=\"https://example.org/a%20b_c\"",
            "Say “<code>a_b--c</code>” or <code>%&lt;{</code> – 5% of (x, y), <b>naïve</b> café.",
            "<h2>Input</h2>",
            "<li>two",
            "<mn>10</mn>",
            "<td colspan=\"2\">c &amp; d</td>",
            "<mfrac",
        ] {
            assert!(html.contains(wanted), "no {wanted} in {html}");
        }
        assert!(
            ["Title", "comment", "secret", "\\"]
                .iter()
                .all(|word| !html.contains(word)),
            "{html}"
        );
        assert_eq!(
            (html.matches("<tr>").count(), files),
            (2, vec!["plan.png".to_owned()])
        );
    }

    #[test]
    fn broken_or_endless_latex_still_gives_a_page() {
        let (braces, roots) = ("{".repeat(100_000), format!("${}$", "\\sqrt{".repeat(300)));
        for source in [
            r"\def\a{\a\a} \a",
            r"\begin{itemize} \item $x",
            "} \\",
            r"\verb",
            r"\'",
            &braces,
            &roots,
        ] {
            assert!(
                rendered(StatementFormat::Latex, &format!("start {source}"))
                    .0
                    .contains("start")
            );
        }
    }
}
