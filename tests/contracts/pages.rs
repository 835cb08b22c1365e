//! The address, status and content type of every page.

use super::contest::{Running, get, snapshot};

const PAGES: &str = "/ /problems/A /problems/A?from=1 /problems/Z /submissions /submissions/1
    /submissions/99 /scoreboard /scoreboard?unfrozen=true /clarifications /organiser
    /organiser/rejudges/1 /absent";

const ASSETS: &str = "/static/style.css /static/statement.css /static/live.js /static/forms.js
    /static/editor.js /static/icon.svg";

#[test]
fn pages_keep_their_addresses() {
    let (contest, mut snapshot) = (Running::start(""), snapshot());
    contest.rejudge();
    let stranger = contest.server.stranger();
    get(&mut snapshot, "stranger", &stranger, ASSETS);
    get(&mut snapshot, "stranger", &stranger, PAGES);
    get(&mut snapshot, "contestant", &contest.contestant, PAGES);
    get(&mut snapshot, "organiser", &contest.organiser, PAGES);
    snapshot.check("pages");
}
