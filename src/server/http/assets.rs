//! The pages' styles, scripts and icon, which are part of the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../templates/web/", $name)))),*]
    };
}

const ASSETS: &[(&str, &str)] = embed![
    "code-area.js",
    "divider.js",
    "drafts.js",
    "editor.js",
    "events.js",
    "forms.js",
    "highlight.js",
    "icon.svg",
    "listing.js",
    "live.js",
    "morph.js",
    "organiser.css",
    "statement.css",
    "status.js",
    "style.css",
];

pub fn routes<State: Clone + Send + Sync + 'static>() -> Router<State> {
    let mut routes = Router::new();
    for &(name, text) in ASSETS {
        let media = match name.rsplit('.').next() {
            Some("css") => "text/css",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript",
        };
        let headers = [
            (header::CONTENT_TYPE, media),
            (header::CACHE_CONTROL, "max-age=300"),
        ];
        routes = routes.route(
            &format!("/static/{name}"),
            get(async move || (headers, text)),
        );
    }
    routes
}
