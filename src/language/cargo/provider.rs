//! Decides which project's crates a source gets, remembers them for a while, and explains a missing one.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::call::CargoCall;
use super::crates::{CargoFailure, Crates};
use super::names;
use super::project::{Project, Role};
use crate::base::cache::Cache;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::base::threads::lock;
use crate::language::definition::Language;
use crate::language::source::Source;
use crate::language::syntax::Syntax;
use crate::language::tool::{self, Tool};

/// A server outlives edits of its crates, so it asks Cargo again this often.
const LIFETIME: Duration = Duration::from_secs(10);

type Built = Result<Arc<Crates>, CargoFailure>;

pub struct Cargo {
    cache: Cache,
    built: Mutex<HashMap<String, (Instant, Built)>>,
}

fn named_crates(source: &Source) -> BTreeSet<String> {
    let code = source
        .texts()
        .filter(|(name, _)| name.ends_with(".rs") || *name == source.main_name());
    names::possible_crates(code.map(|(_, text)| text))
}

/// `None` for a source that has no project, or no use for one.
pub fn project_for(language: &Language, source: &Source) -> Option<Project> {
    if language.syntax != Syntax::Rust {
        return None;
    }
    let provided = || {
        let path = language.crates.as_deref()?;
        Some(Project::provided(
            &tool::expand(path).unwrap_or(path.into()),
        ))
    };
    let project = source.local.project.clone().or_else(provided)?;
    let tests_features = || source.texts().any(|(_, text)| text.contains("(feature"));
    let is_used =
        !named_crates(source).is_empty() || (project.role == Role::Own && tests_features());
    is_used.then_some(project)
}

impl Cargo {
    pub fn new(cache: Cache) -> Self {
        Self {
            cache,
            built: Mutex::default(),
        }
    }

    pub fn crates(
        &self,
        language: &Language,
        tool: &Tool,
        source: &Source,
        checked: bool,
    ) -> Result<Option<Arc<Crates>>, CargoFailure> {
        let Some(project) = project_for(language, source) else {
            return Ok(None);
        };
        // A contest's manifest may list a hundred crates, and a solution waits only for its own.
        let named = (project.role != Role::Provided).then(|| named_crates(source));
        let request = format!("{project:?} {named:?} {checked} {}", tool.stamp);
        let mut built = lock(&self.built);
        built.retain(|_, (at, crates)| {
            let is_lost = |it: &Arc<Crates>| self.cache.stamp_if_whole(&it.folder).is_none();
            at.elapsed() < LIFETIME && !crates.as_ref().is_ok_and(is_lost)
        });
        let (_, crates) = built.entry(request).or_insert_with(|| {
            let crates = Crates::build(&self.cache, tool, &project, named.as_ref(), checked);
            (Instant::now(), crates.map(Arc::new))
        });
        crates.clone().map(Some)
    }

    pub fn local_folders(&self, project: &Project, tool: &Tool) -> Result<Vec<PathBuf>> {
        Ok(CargoCall::new(project, tool)?.graph()?.local_folders())
    }
}

/// Adds to a compiler's message what to do about a crate that it could not find.
pub fn with_advice(message: String, source: &Source, crates: Option<&Crates>) -> String {
    if source.syntax() != Syntax::Rust {
        return message;
    }
    let is_unresolved = |name: &String| {
        let phrases = ["crate `", "crate for `", "crate named `"];
        let is_offered = crates.is_some_and(|crates| crates.offered.contains(name));
        !is_offered && (phrases.iter()).any(|start| message.contains(&format!("{start}{name}`")))
    };
    let Some(name) = named_crates(source).into_iter().find(is_unresolved) else {
        return message;
    };
    let advice = match crates.map(|crates| (crates, &crates.project.role)) {
        Some((crates, Role::Own)) => format!(
            "`{name}` is no dependency in {}; add its package there with `cargo add`",
            crates.project.manifest.display()
        ),
        Some((crates, _)) if !crates.offered.is_empty() => format!(
            "the crate `{name}` is not provided here; these are: {}",
            crates.offered.join(", ")
        ),
        _ => format!(
            "the crate `{name}` is not provided here. On your own machine, keep the source in a Cargo project \
             that depends on it; a teacher or organiser names such a project as `crates` in config.toml"
        ),
    };
    format!("{message}\nnote: {}", text::escape_line(advice.as_bytes()))
}
