//! Shows the draft that a command is about to draw from.

use super::app::App;
use crate::base::style::{self, DIM};
use crate::base::text;
use crate::testset::drafts::DraftReport;

/// Said before the work starts, so that an error that the draft causes follows it too.
pub fn announce(app: &App, draft: &DraftReport) {
    let place = draft
        .saved
        .as_ref()
        .map(|path| format!(", `{path}`"))
        .unwrap_or_default();
    if draft.edited {
        return app.warn(&format!(
            "there is no spec, so inputs come from the draft that you edited{place}"
        ));
    }
    app.warn(&format!(
        "there is no spec, so inputs come from a draft{place}"
    ));
    if !app.json() {
        let lines = draft
            .spec
            .lines()
            .skip(1)
            .map(|line| format!("    {}\n", style::paint(DIM, text::escape(line.as_bytes()))));
        app.print(&lines.collect::<String>());
    }
}

/// What to make of a failure that was found with it.
pub fn caution(draft: &DraftReport) -> String {
    let place = draft.saved.as_deref().unwrap_or("a spec for --input");
    format!("this input comes from a draft; if the statement rules it out, say so in {place}")
}
