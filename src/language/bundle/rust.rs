//! Joins a Rust source with its modules, and with the crates that no judge has.

use std::collections::BTreeSet;
use std::path::Path;

use super::model::Bundle;
use super::rust_paths::{self, HOME, Neighbours, Placed};
use super::{rust_modules, rust_pruning};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::language::cargo::call::CargoCall;
use crate::language::cargo::graph::Graph;
use crate::language::cargo::project::{Project, Role};
use crate::language::definition::Language;
use crate::language::source::{MAX_BYTES, Source};
use crate::language::syntax::Syntax;
use crate::language::tool::Tool;
use crate::language::{cargo, lexer};

/// A crate that goes into the bundle.
struct Library {
    id: String,
    package: String,
    module: String,
    text: String,
}

struct Joiner<'a> {
    graph: &'a Graph,
    /// The registry's packages that are to go in too.
    asked: &'a [String],
}

pub fn bundles(
    source: &Source,
    language: &Language,
    tool: &Tool,
    asked: &[String],
) -> Result<Vec<Bundle>> {
    let read = |path: &Path| Some(source.files.get(path.to_str()?)?.text().to_owned());
    let modules = source.files.keys().filter(|file| **file != source.main);
    let alone = Bundle {
        inlined: modules.cloned().collect(),
        project: source.local.project.clone().map(|project| Project {
            role: Role::Bundled(Vec::new()),
            ..project
        }),
        ..Bundle::of_text(rust_modules::join(source.main.as_ref(), &read)?)
    };
    let Some(project) = cargo::project_for(language, source) else {
        return match asked.first() {
            Some(name) => Err(not_a_dependency(name)),
            None => Ok(vec![alone]),
        };
    };
    let graph = &CargoCall::new(&project, tool)?.graph()?;
    let is_known = |name: &&String| graph.packages().iter().any(|it| is_called(it, name));
    if let Some(name) = asked.iter().find(|name| !is_known(name)) {
        return Err(not_a_dependency(name));
    }
    let joiner = Joiner { graph, asked };
    let libraries = joiner.libraries(&alone.text)?;
    let whole: Vec<String> = libraries.iter().map(|it| it.text.clone()).collect();
    let mut choices = vec![rust_pruning::prune(&alone.text, &whole), whole];
    choices.dedup();
    let join = |texts: Vec<String>| joiner.join(&alone, &libraries, &texts, &project);
    Ok(choices.into_iter().map(join).collect())
}

fn not_a_dependency(name: &str) -> Diagnostic {
    Diagnostic::input(format!("the source has no crate `{name}` to inline"))
        .fix("give --inline a package's name from Cargo.toml")
}

fn is_called(package: &cargo::Package, name: &str) -> bool {
    package.name == name || package.library().is_some_and(|it| it.name == name)
}

/// Those of `crates`, each a name and an id, that `text` names.
fn named_in(text: &str, mut crates: Vec<(String, String)>) -> Vec<(String, String)> {
    let masked = lexer::mask(text, Syntax::Rust);
    let tokens = lexer::tokens(&masked);
    let is_named = |name: &str| {
        let is_root = |at| cargo::names::starts_path(&tokens, at);
        lexer::find(&tokens, &[name]).any(is_root)
            || lexer::has(&tokens, &["use", name])
            || lexer::has(&tokens, &["extern", "crate", name])
    };
    crates.retain(|(name, _)| is_named(name));
    crates
}

impl Joiner<'_> {
    /// The crates to inline that `program` leads to.
    fn libraries(&self, program: &str) -> Result<Vec<Library>> {
        let mut libraries: Vec<Library> = Vec::new();
        let mut pending = named_in(program, self.graph.crates_of_programs());
        while let Some((name, id)) = pending.pop() {
            let Some(package) = self.graph.package(&id) else {
                continue;
            };
            let is_asked = self.asked.iter().any(|name| is_called(package, name));
            let is_new = !libraries.iter().any(|library| library.id == id);
            let is_wanted = is_new && (is_asked || package.is_private());
            let Some(target) = package.library().filter(|_| is_wanted) else {
                continue;
            };
            if target.is_macro() {
                return Err(Diagnostic::input(format!("`{name}` can't be bundled"))
                    .cause("it is a procedural macro, which runs inside the compiler")
                    .fix("use `macro_rules!`, or write out what it expands to"));
            }
            let read = |path: &Path| text::read(path, MAX_BYTES).ok();
            let text = rust_modules::join(&target.src_path, &read)?;
            pending.extend(named_in(&text, self.graph.dependencies(&id)));
            let mut module = name;
            while libraries.iter().any(|library| library.module == module) {
                module.push('_');
            }
            libraries.push(Library {
                id,
                package: package.name.clone(),
                module,
                text: rust_paths::without_documentation(&text),
            });
        }
        libraries.sort_by(|a, b| a.module.cmp(&b.module));
        Ok(libraries)
    }

    /// `texts` stand for the texts of `libraries`.
    fn join(
        &self,
        program: &Bundle,
        libraries: &[Library],
        texts: &[String],
        project: &Project,
    ) -> Bundle {
        let place = |(library, text): (&Library, &String)| Placed {
            module: library.module.clone(),
            macros: rust_paths::exported_macros(text),
        };
        let placed: Vec<Placed> = libraries.iter().zip(texts).map(place).collect();
        let mut needs = BTreeSet::new();
        let mut neighbours_of = |text: &str, crates| {
            let mut neighbours = Neighbours::new();
            for (name, id) in named_in(text, crates) {
                match libraries.iter().position(|library| library.id == id) {
                    Some(index) => _ = neighbours.insert(name, placed[index].clone()),
                    None => _ = needs.insert((name, id)),
                }
            }
            neighbours
        };
        let neighbours = neighbours_of(&program.text, self.graph.crates_of_programs());
        let mut text = rust_paths::rewrite_program(&program.text, &neighbours);
        let mut modules = String::new();
        for (index, library) in libraries.iter().enumerate() {
            let neighbours = neighbours_of(&texts[index], self.graph.dependencies(&library.id));
            let features = self.graph.features(&library.id);
            modules +=
                &rust_paths::rewrite_library(&texts[index], &placed[index], features, &neighbours);
        }
        if !modules.is_empty() {
            text += &format!("\n#[allow(warnings)]\npub mod {HOME} {{\n{modules}}}\n");
        }
        let crates = libraries.iter().map(|library| library.package.clone());
        let package_of = |(_, id): &(String, String)| Some(self.graph.package(id)?.name.clone());
        Bundle {
            text,
            inlined: program.inlined.iter().cloned().chain(crates).collect(),
            needs: needs.iter().filter_map(package_of).collect(),
            project: Some(Project {
                role: Role::Bundled(needs.into_iter().collect()),
                ..project.clone()
            }),
        }
    }
}
