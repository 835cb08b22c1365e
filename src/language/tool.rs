//! Finds a language's real compiler, behind any shim, and remembers it.
//!
//! Asking rustup or pyenv takes tens of milliseconds. The answer is kept with
//! the metadata of every file that it depends on, so that a later run starts no
//! process and a changed compiler is still noticed.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wait_timeout::ChildExt;

use super::definition::Language;
use crate::base::atomic_write::write_atomically;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::hash::Key;
use crate::base::text;

const VERSION_TIMEOUT: Duration = Duration::from_secs(120);
const SYSTEM_PATH: [&str; 3] = ["/usr/bin", "/bin", "/usr/local/bin"];
/// Conda's wrapper scripts find the real tool by this variable.
const CONDA_PREFIX: &str = "CONDA_PREFIX";
/// The oldest releases that the built-in flags and drivers work with, by the start of their version line.
const OLDEST_RELEASES: [(&str, u32); 2] = [("javac ", 8), ("JavaScript v", 10)];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tool {
    pub path: PathBuf,
    pub version: String,
    /// Other programs that it starts, by name.
    pub helpers: BTreeMap<String, PathBuf>,
    pub readable: Vec<PathBuf>,
    /// The metadata of `path` and the helpers when all this was learned.
    pub stamp: String,
}

impl Tool {
    pub fn resolve(cache: &Cache, language: &Language) -> Result<Self> {
        let mut first_error = None;
        for name in &language.tools {
            let Some(found) = search(name) else { continue };
            let tool = Self::cached_or_queried(cache, language, &found);
            match tool.and_then(|tool| tool.unless_too_old(language)) {
                Ok(tool) => return Ok(tool),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let names = language.tools.join("` or `");
        Err(first_error.unwrap_or_else(|| {
            not_installed(language, format!("there is no `{names}` on the PATH"))
        }))
    }

    /// The major version of a JDK or of Node. JDK 8 calls itself 1.8.
    pub fn release(&self) -> Option<u32> {
        let number = OLDEST_RELEASES
            .iter()
            .find_map(|(start, _)| self.version.strip_prefix(start))?;
        let number = number.strip_prefix("1.").unwrap_or(number);
        number
            .split(|each: char| !each.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    }

    fn unless_too_old(self, language: &Language) -> Result<Self> {
        let known = OLDEST_RELEASES
            .iter()
            .find(|(start, _)| self.version.starts_with(start));
        match (self.release(), known) {
            (Some(release), Some(&(_, oldest))) if release < oldest => {
                Err(Diagnostic::input(format!("{} is too old", language.name))
                    .cause(format!(
                        "`{}` is version {release}, and cairn needs {oldest} or later",
                        self.path.display()
                    ))
                    .fix(&language.install_hint))
            }
            _ => Ok(self),
        }
    }

    fn cached_or_queried(cache: &Cache, language: &Language, found: &Path) -> Result<Self> {
        let mut helpers = BTreeMap::new();
        for name in &language.helpers {
            let missing = || {
                not_installed(
                    language,
                    format!("it needs `{name}`, which is not on the PATH"),
                )
            };
            helpers.insert(name.clone(), search(name).ok_or_else(missing)?);
        }
        let mut key = Key::new().with(language.fingerprint()).with(stamp([found]));
        key = key.with(stamp(helpers.values().map(PathBuf::as_path)));
        for selector in language
            .selectors
            .iter()
            .filter_map(|selector| expand(selector))
        {
            key = key.with(stamp([selector.as_path()]));
        }
        // A folder may be made after the config file names it.
        if language.is_users("readable") {
            for path in existing_paths(&language.readable) {
                key = key.with(path.as_os_str().as_encoded_bytes());
            }
        }
        let memo = cache.root().join("tools").join(format!("{key}.json"));
        let remembered = fs::read(&memo)
            .ok()
            .and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        if let Some(tool) = remembered.filter(|tool| tool.stamp == tool.current_stamp()) {
            return Ok(tool);
        }
        let tool = Self::query(cache, language, found, helpers)?;
        // Failing to remember only means asking again.
        if let Ok(bytes) = serde_json::to_vec(&tool) {
            _ = write_atomically(&memo, &bytes);
        }
        Ok(tool)
    }

    fn query(
        cache: &Cache,
        language: &Language,
        found: &Path,
        helpers: BTreeMap<String, PathBuf>,
    ) -> Result<Self> {
        let mut path = found.to_owned();
        if let Some(locate) = &language.locate {
            let reply = output_of(cache, language, found, &locate.args)?;
            let places = reply
                .lines()
                .filter_map(|line| line.trim().strip_prefix(&locate.after));
            let mut places = places.map(|place| {
                // JDK 8 names the runtime inside it as its home.
                let place = place.strip_suffix("/jre").unwrap_or(place);
                locate
                    .join
                    .iter()
                    .fold(PathBuf::from(place), |to, part| to.join(part))
            });
            path = places
                .find(|place| place.is_absolute() && place.is_file())
                .unwrap_or(path);
        }
        let path = without_links(&path);
        let usual = vec!["--version".to_owned()];
        let reply = output_of(
            cache,
            language,
            &path,
            language.version_args.as_ref().unwrap_or(&usual),
        )?;
        let version = describe(&reply, &language.name);

        let helpers: BTreeMap<_, _> = helpers
            .into_iter()
            .map(|(name, path)| (name, helper_path(&path)))
            .collect();
        let programs = [&path].into_iter().chain(helpers.values());
        let programs = programs.flat_map(|path| {
            [
                path.clone(),
                path.canonicalize().unwrap_or_else(|_| path.clone()),
            ]
        });
        let mut readable: Vec<_> = programs.map(|path| installation(&path)).collect();
        readable.extend(existing_paths(&language.readable));
        readable.retain(|path| path != Path::new("/usr"));
        readable.sort();
        readable.dedup_by(|inner, outer| inner.starts_with(outer));
        let tool = Self {
            path,
            version,
            helpers,
            readable,
            stamp: String::new(),
        };
        Ok(Self {
            stamp: tool.current_stamp(),
            ..tool
        })
    }

    fn current_stamp(&self) -> String {
        stamp(
            [&self.path]
                .into_iter()
                .chain(self.helpers.values())
                .map(PathBuf::as_path),
        )
    }

    /// The folders that hold it and its helpers.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        [&self.path]
            .into_iter()
            .chain(self.helpers.values())
            .filter_map(|path| path.parent())
    }
}

/// The environment that every program gets, with `folders` first on its PATH.
pub(super) fn environment<'a>(folders: impl Iterator<Item = &'a Path>) -> Vec<(String, String)> {
    let folders: Vec<&Path> = folders.collect();
    let own = folders
        .iter()
        .filter_map(|folder| folder.to_str())
        .filter(|folder| !SYSTEM_PATH.contains(folder));
    let path: Vec<&str> = own.chain(SYSTEM_PATH).collect();
    let mut variables = vec![
        ("PATH".into(), path.join(":")),
        ("LANG".into(), "C.UTF-8".into()),
    ];
    if let Some(prefix) = folders.first().and_then(|folder| conda_prefix(folder)) {
        variables.push((CONDA_PREFIX.into(), prefix.to_string_lossy().into_owned()));
    }
    variables
}

/// The conda environment that holds `path`. Its tools use libraries from all over it.
fn conda_prefix(path: &Path) -> Option<&Path> {
    path.ancestors()
        .find(|folder| folder.join("conda-meta").is_dir())
}

fn not_installed(language: &Language, cause: String) -> Diagnostic {
    Diagnostic::input(format!("{} is not installed", language.name))
        .cause(cause)
        .fix(&language.install_hint)
}

/// Finds a program by its path, or on the PATH.
pub fn search(name: &str) -> Option<PathBuf> {
    let usable = |path: &PathBuf| {
        // A compiler cache poses as the compiler, and could not reach its files from a sandbox.
        let is_compiler_cache = || {
            path.read_link().is_ok_and(|to| {
                ["ccache", "sccache", "distcc"]
                    .iter()
                    .any(|n| to.ends_with(n))
            })
        };
        path.is_absolute()
            && path
                .metadata()
                .is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
            && !is_compiler_cache()
    };
    if name.contains('/') {
        return expand(name).filter(usable);
    }
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(usable)
}

/// Follows links, except where a program goes by the name it was started with.
fn without_links(path: &Path) -> PathBuf {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let is_cpp = |path: &Path| {
        path.file_name()
            .is_some_and(|name| name.to_string_lossy().contains("++"))
    };
    let in_venv = path
        .ancestors()
        .nth(2)
        .is_some_and(|prefix| prefix.join("pyvenv.cfg").exists());
    let is_multi_call_binary = real.file_name().is_some_and(|name| name == "busybox");
    if in_venv || is_multi_call_binary || (is_cpp(path) && !is_cpp(&real)) {
        path.to_owned()
    } else {
        real
    }
}

/// A helper is started by its name, so links are followed only if they keep it.
fn helper_path(path: &Path) -> PathBuf {
    Some(without_links(path))
        .filter(|real| real.file_name() == path.file_name())
        .unwrap_or_else(|| path.to_owned())
}

/// The folder that a program was installed in, unless that holds the user's own files too.
pub(super) fn installation(program: &Path) -> PathBuf {
    let home = std::env::home_dir()
        .map(|home| home.canonicalize().unwrap_or(home))
        .unwrap_or_default();
    let is_shared = |prefix: &&Path| {
        prefix.parent().is_none()
            || home.join(".local").starts_with(prefix)
            || !prefix.join("lib").is_dir()
    };
    let bin = program.parent().filter(|folder| folder.ends_with("bin"));
    [conda_prefix(program), bin.and_then(Path::parent)]
        .into_iter()
        .flatten()
        .find(|prefix| !is_shared(prefix))
        .unwrap_or(program)
        .to_owned()
}

/// Fills in a leading `~` or `$VARIABLE`.
pub(super) fn expand(pattern: &str) -> Option<PathBuf> {
    let (first, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    let start = match first.strip_prefix('$') {
        Some(variable) => std::env::var_os(variable)?.into(),
        None if first == "~" => std::env::home_dir()?,
        None => return Some(pattern.into()),
    };
    Some(if rest.is_empty() {
        start
    } else {
        start.join(rest)
    })
}

/// Where the language's tools seem to be installed, without asking any of them.
pub(super) fn installations(language: &Language) -> Vec<PathBuf> {
    let names = language.tools.iter().chain(&language.helpers);
    let found = names.filter_map(|name| search(name));
    found
        .flat_map(|path| [installation(&without_links(&path)), installation(&path)])
        .collect()
}

/// The paths that exist for these patterns, each of which may end in `*`.
pub(super) fn existing_paths(patterns: &[String]) -> Vec<PathBuf> {
    let expanded = patterns.iter().filter_map(|pattern| expand(pattern));
    let mut paths: Vec<_> = expanded.flat_map(matching_paths).collect();
    paths.sort();
    paths
}

fn matching_paths(pattern: PathBuf) -> Vec<PathBuf> {
    let Some(start) = pattern.to_str().and_then(|text| text.strip_suffix('*')) else {
        return Vec::from_iter(pattern.exists().then_some(pattern));
    };
    let siblings = pattern
        .parent()
        .and_then(|folder| fs::read_dir(folder).ok())
        .into_iter()
        .flatten()
        .flatten();
    siblings
        .map(|entry| entry.path())
        .filter(|path| path.to_string_lossy().starts_with(start))
        .collect()
}

fn stamp<'a>(paths: impl IntoIterator<Item = &'a Path>) -> String {
    let of = |path: &Path| {
        let identity = path.metadata().map(|file| {
            (
                file.ino(),
                file.len(),
                file.mtime(),
                file.mtime_nsec(),
                file.ctime(),
            )
        });
        format!("{} {:?};", path.display(), identity.ok())
    };
    paths.into_iter().map(of).collect()
}

/// What a tool says of itself. It runs in `/`, so that no file in a submission's folder can steer a shim.
fn output_of(
    cache: &Cache,
    language: &Language,
    program: &Path,
    args: &[String],
) -> Result<String> {
    let folder = cache.temp_dir()?;
    let mut log = tempfile::tempfile_in(&folder).or_judge("create a file in", &folder)?;
    let sink = || log.try_clone().or_judge("create a file in", &folder);
    let mut command = Command::new(program);
    command
        .args(args)
        .current_dir("/")
        .env("PWD", "/")
        .envs(conda_prefix(program).map(|prefix| (CONDA_PREFIX, prefix)))
        .stdin(Stdio::null())
        .stdout(sink()?)
        .stderr(sink()?);
    let mut child = command.spawn().or_judge("start", program)?;
    let Some(status) = child
        .wait_timeout(VERSION_TIMEOUT)
        .or_judge("wait for", program)?
    else {
        _ = child.kill();
        _ = child.wait();
        return Err(Diagnostic::judge(format!(
            "`{}` did not say its version in time",
            program.display()
        )));
    };
    let mut reply = Vec::new();
    log.rewind()
        .and_then(|()| log.take(1 << 16).read_to_end(&mut reply))
        .or_judge("read", &folder)?;
    let reply = text::escape(&reply);
    if !status.success() {
        let first = reply.lines().next().unwrap_or("nothing");
        return Err(not_installed(
            language,
            format!("`{}` fails, and says: {first}", program.display()),
        ));
    }
    Ok(reply)
}

/// One line that names a tool and its version.
fn describe(reply: &str, language: &str) -> String {
    let mut lines = reply
        .lines()
        .map(str::trim)
        // The JVM prints these before any version.
        .filter(|line| !line.starts_with("Picked up ") && !line.starts_with("WARNING: "))
        .filter(|line| line.contains(|each: char| each.is_ascii_digit()));
    let first = lines.next().unwrap_or(language);
    match lines.find_map(|line| line.strip_prefix("[PyPy ")?.split(' ').next()) {
        Some(version) => format!("PyPy {version}"),
        None if first
            .trim_start_matches('v')
            .starts_with(|each: char| each.is_ascii_digit()) =>
        {
            format!("{language} {first}")
        }
        None => text::shorten(first, 100),
    }
}
