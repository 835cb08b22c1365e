//! Renders a statement as HTML that is safe to put in a page.
//!
//! Packages come from strangers, so whatever the format, the result goes through
//! one sanitiser. Only pictures that the statement names can be fetched, by number.

mod mathml;
mod memo;
mod pictures;
mod writer;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde::Serialize;

use self::memo::Memo;
pub use self::pictures::media_type;
use super::Statement;
use super::assets::Assets;
use super::document::Document;
use crate::base::diagnostic::Result;

const CLASSES: [&str; 6] = [
    "prose",
    "centred",
    "aside",
    "missing",
    "footnote",
    "footnote-definition",
];
const LINK_SCHEMES: [&str; 3] = ["http://", "https://", "mailto:"];

/// A statement as the HTTP API gives it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Rendered {
    pub html: Option<String>,
    /// The address of the statement, where it is a PDF.
    pub pdf: Option<String>,
    /// The file at `{address}/{index}`.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

pub fn render(statement: &Statement, address: &str) -> Result<Rendered> {
    static RENDERED: Memo<Rendered> = Memo::new();
    RENDERED.get_or(statement, address, || render_afresh(statement, address))
}

/// Shows the picture at `picture` wherever `html` links to or shows the PDF at `pdf`.
pub fn with_picture(html: &str, pdf: &str, picture: &str) -> String {
    let link = format!(
        "<a href=\"{pdf}\" rel=\"noopener noreferrer\">{}</a>",
        writer::PDF_FIGURE
    );
    html.replace(&link, &format!("<img src=\"{picture}\" alt=\"Figure\">"))
        .replace(&format!("src=\"{pdf}\""), &format!("src=\"{picture}\""))
}

fn render_afresh(statement: &Statement, address: &str) -> Result<Rendered> {
    let html = match statement.parse()? {
        Document::Markup(nodes) => writer::write(&nodes, &statement.assets),
        Document::PlainText(text) => {
            format!("<pre class=\"prose\">{}</pre>", writer::escape(&text))
        }
        Document::Pdf(path) => {
            return Ok(Rendered {
                html: None,
                pdf: Some(format!("{address}/0")),
                files: vec![path],
            });
        }
    };
    Ok(sanitise(
        &html,
        statement.assets.clone(),
        address.to_owned(),
    ))
}

fn sanitise(html: &str, assets: Assets, address: String) -> Rendered {
    let files = Arc::new(Mutex::new(Vec::new()));
    let found = Arc::clone(&files);
    let mut cleaner = ammonia::Builder::default();
    cleaner
        .add_tags(mathml::TAGS)
        .add_generic_attributes(mathml::ATTRIBUTES)
        .add_generic_attributes(["class"])
        .add_clean_content_tags(["title"]);
    cleaner.attribute_filter(move |_, attribute, value| match attribute {
        "class" => {
            let known = value
                .split(' ')
                .filter(|class| CLASSES.contains(class) || class.starts_with("math-"));
            Some(known.collect::<Vec<_>>().join(" ").into())
        }
        "href" if LINK_SCHEMES.iter().any(|scheme| value.starts_with(scheme)) => {
            Some(Cow::Borrowed(value))
        }
        "href" | "src" => {
            let mut found = found.lock().ok()?;
            found.push(pictures::find(&assets, value)?);
            Some(format!("{address}/{}", found.len() - 1).into())
        }
        _ => Some(Cow::Borrowed(value)),
    });
    let html = cleaner.clean(html).to_string().replace("<p></p>", "");
    let files = files.lock().map(|files| files.clone()).unwrap_or_default();
    Rendered {
        html: Some(html),
        pdf: None,
        files,
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::problem::{StatementFormat, empty_problem};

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
        let mut problem = empty_problem("p");
        problem.constants.insert("max".into(), "77".into());
        problem.root = root;
        let statement = Statement::new(&problem.root.join("statement/problem"), format, &problem);
        let result = render(&statement, "/f").unwrap();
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
    fn brackets_and_stops_stay_on_the_line_of_their_formula() {
        let (html, _) = rendered(StatementFormat::Markdown, "Two ($a$), and $b$ too");
        let joined = "Two <span class=\"math-joined\">(<math><mi>a</mi></math>),</span> and <math>";
        assert!(html.contains(joined), "{html}");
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
            "Say “<code>a_b--c</code>” or <code>%&lt;{</code> – 5% of (x, y), <strong>naïve</strong> café.",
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
    fn polygon_markup_loses_its_header_and_keeps_its_formulas() {
        let source =
            r"\begin{problem}{Title}{stdin}{stdout}{1 s}{256 MB} Up to $$$n^2$$$. \end{problem}";
        let square = "<msup><mi>n</mi><mn>2</mn></msup>";
        let (html, _) = rendered(StatementFormat::Latex, source);
        assert!(html.contains(square) && !html.contains("stdin"), "{html}");
        let (html, _) = rendered(StatementFormat::Html, "<p>$$$n^2$$$<pre>$$$x$$$</pre>");
        assert!(
            html.contains(square) && html.contains("<pre>$$$x$$$"),
            "{html}"
        );
    }

    #[test]
    fn broken_or_endless_latex_still_gives_a_page() {
        let (braces, roots) = ("{".repeat(90), format!("${}$", "\\sqrt{".repeat(90)));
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
