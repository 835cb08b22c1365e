//! Keeps folders by the hash of all that shapes them, so that work is done once.
//!
//! File times play no part in a key: a checkout changes them without changing a
//! program. An entry is filled elsewhere and then renamed, so a judge killed
//! halfway leaves a miss, never half a binary. An entry that no longer matches its
//! manifest is a miss too. Each process keeps its temporary files in one locked
//! folder; the next run clears any whose lock is free.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::diagnostic::{Diagnostic, IoContext, Result};
use super::hash::Key;
use super::model::MIB;
use super::threads::lock;
use super::user_folders;
use super::{cache_manifest, files};

/// Entries live under this folder, so that a change of layout is only a miss.
const LAYOUT: &str = "v1";
const DEFAULT_BOUND_MIB: u64 = 4096;
/// An entry used this lately may be in use by another process.
const GRACE: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug)]
pub struct Cache(Arc<Store>);

#[derive(Debug)]
struct Store {
    root: PathBuf,
    /// This process's temporary files.
    private: TempDir,
    claim: Mutex<Claim>,
    bound_bytes: u64,
    closing: Arc<AtomicBool>,
}

/// Tells other processes that the private folder is in use.
#[derive(Debug)]
struct Claim {
    locked: File,
    /// How often the folder has been deleted and made again.
    renewals: u64,
}

impl Cache {
    /// Opens `$CAIRN_CACHE`, or `cairn` in the user's cache folder.
    pub fn open_default() -> Result<Self> {
        bound_mib()?;
        let cache = user_folders::cache().and_then(|root| Self::open(&root));
        cache.map_err(|error| error.fix("set CAIRN_CACHE to a folder that you can write"))
    }

    pub fn open(root: &Path) -> Result<Self> {
        let bound_bytes = bound_mib()?.saturating_mul(MIB);
        let open = || -> io::Result<Store> {
            create_private(&root.join(LAYOUT))?;
            let root = root.join(LAYOUT).canonicalize()?;
            let temporary = root.join("tmp");
            fs::create_dir_all(&temporary)?;
            // Held so that no other process sees our folder before it is claimed.
            let gate = File::open(&temporary)?;
            gate.lock()?;
            clear_abandoned(&temporary);
            let private = TempDir::with_prefix_in("", &temporary)?;
            let claim = File::open(private.path())?;
            claim.lock()?;
            Ok(Store {
                root,
                private,
                claim: Mutex::new(Claim {
                    locked: claim,
                    renewals: 0,
                }),
                bound_bytes,
                closing: Arc::default(),
            })
        };
        open()
            .or_input("open the cache in", root)
            .map(|store| Self(Arc::new(store)))
    }

    pub fn root(&self) -> &Path {
        &self.0.root
    }

    /// The folder that holds all of this process's temporary files.
    pub fn private_dir(&self) -> &Path {
        self.0.private.path()
    }

    /// To be set by whoever is about to remove the private folder and end the process.
    pub fn closing(&self) -> Arc<AtomicBool> {
        self.0.closing.clone()
    }

    /// Call this before storing a result. An interrupt also reaches compilers and clears
    /// their files, and what comes of that must not be kept.
    pub fn halt_if_closing(&self) {
        while self.0.closing.load(Ordering::SeqCst) {
            std::thread::park();
        }
    }

    /// Makes the private folder again if it was deleted, and says how often that has happened.
    pub fn claim(&self) -> Result<u64> {
        let private = self.private_dir();
        let mut claim = lock(&self.0.claim);
        let inode = |folder: io::Result<fs::Metadata>| folder.ok().map(|folder| folder.ino());
        if inode(private.metadata()) != inode(claim.locked.metadata()) {
            let renew = || -> io::Result<File> {
                let temporary = files::parent(private);
                create_private(temporary)?;
                let gate = File::open(temporary)?;
                gate.lock()?;
                create_private(private)?;
                let locked = File::open(private)?;
                locked.lock()?;
                Ok(locked)
            };
            claim.locked = renew().or_judge("create", private)?;
            claim.renewals += 1;
        }
        Ok(claim.renewals)
    }

    /// A fresh folder that goes when dropped, or with the next run after a kill.
    pub fn temp_dir(&self) -> Result<TempDir> {
        self.claim()?;
        let private = self.private_dir();
        TempDir::with_prefix_in("", private).or_judge("make a temporary folder in", private)
    }

    fn manifest(&self, entry: &Path) -> PathBuf {
        self.0.root.join("manifests").join(files::name_of(entry))
    }

    /// The folder of the entry that `path` lies in, if it is in the cache.
    pub fn entry_holding(&self, path: &Path) -> Option<PathBuf> {
        let inside = path.strip_prefix(&self.0.root).ok()?;
        let name = inside.strip_prefix("entries").ok()?.iter().next()?;
        Some(self.0.root.join("entries").join(name))
    }

    /// `None` if the entry is missing or damaged. Else a value that changes whenever it is touched.
    pub fn stamp_if_whole(&self, entry: &Path) -> Option<String> {
        cache_manifest::check(&self.manifest(entry), entry)
    }

    /// Reads those of `paths` that are in the cache, to find damage that left no stamp, as a
    /// failing disk's does. An entry with such damage is a miss from then on.
    pub fn verify_bytes(&self, paths: &[&Path]) -> bool {
        let mut by_entry: BTreeMap<PathBuf, Vec<&Path>> = BTreeMap::new();
        for path in paths {
            if let Some(entry) = self.entry_holding(path) {
                by_entry.entry(entry).or_default().push(path);
            }
        }
        let mut is_whole = true;
        for (entry, parts) in by_entry {
            let manifest = self.manifest(&entry);
            if !cache_manifest::check_bytes(&manifest, &entry, &parts) {
                _ = fs::remove_file(manifest);
                is_whole = false;
            }
        }
        is_whole
    }

    /// Makes an entry a miss, and moves it among this process's temporary files.
    pub fn set_aside(&self, entry: &Path) -> Result<PathBuf> {
        let place = self.temp_dir()?.keep().join("entry");
        fs::rename(entry, &place).or_judge("move", entry)?;
        Ok(place)
    }

    fn path(&self, kind: &str, key: &Key) -> PathBuf {
        self.0.root.join("entries").join(format!("{kind}-{key}"))
    }

    /// A folder that another tool keeps up to date. It is dropped like any entry that lies unused.
    pub fn work_folder(&self, kind: &str, key: &Key) -> Result<PathBuf> {
        let path = self.path(kind, key);
        create_private(&path)
            .and_then(|()| File::open(&path)?.set_modified(SystemTime::now()))
            .or_judge("create", &path)?;
        Ok(path)
    }

    /// The entry's folder, if it exists and is whole.
    pub fn get(&self, kind: &str, key: &Key) -> Option<PathBuf> {
        let path = self.path(kind, key);
        let folder = File::open(&path).ok()?;
        self.stamp_if_whole(&path)?;
        // The time only orders eviction, so a failure to set it costs nothing.
        _ = folder.set_modified(SystemTime::now());
        Some(path)
    }

    /// The entry's folder, which `fill` fills first if it is missing. Others who
    /// want the same entry meanwhile wait for it. A failure stores nothing.
    pub fn get_or_fill<E: From<Diagnostic>>(
        &self,
        kind: &str,
        key: &Key,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        if let Some(path) = self.get(kind, key) {
            return Ok(path);
        }
        let path = self.path(kind, key);
        let _turn = Turn::wait(self.0.root.join("locks").join(format!("{kind}-{key}")))?;
        if let Some(path) = self.get(kind, key) {
            return Ok(path);
        }
        let staging = self.temp_dir()?;
        let entry = staging.path().join("entry");
        fs::create_dir(&entry).or_judge("create", &entry)?;
        let marker = staging.path().join("filling");
        fs::write(&marker, "").or_judge("create", &marker)?;
        fill(&entry)?;
        self.halt_if_closing();
        let manifest = cache_manifest::describe(&entry).or_judge("read", &entry)?;
        // What was written before the deletion is missing, and what came of that is wrong.
        if !marker.exists() {
            return Err(
                Diagnostic::judge("the cache was deleted while it was being filled")
                    .fix("run the command again")
                    .into(),
            );
        }
        if self.stamp_if_whole(&path).is_some() {
            return Ok(path);
        }
        _ = fs::rename(&path, staging.path().join("damaged"));
        let stored = cache_manifest::store(&self.manifest(&path), &manifest)
            .and_then(|()| fs::create_dir_all(self.0.root.join("entries")))
            .and_then(|()| fs::rename(&entry, &path));
        if !path.is_dir() {
            stored.or_judge("store", &path)?;
        }
        self.trim_now_and_then();
        Ok(path)
    }

    /// Trims at most once in ten minutes, since that means measuring every entry.
    fn trim_now_and_then(&self) {
        let stamp = self.0.root.join("trimmed");
        if age(&stamp).is_none_or(|age| age > GRACE / 6) && fs::write(&stamp, "trimmed").is_ok() {
            self.trim(self.0.bound_bytes);
        }
    }

    /// Drops the least lately used entries until the rest fit in `bound` bytes.
    fn trim(&self, bound: u64) {
        let mut entries: Vec<_> = children(&self.0.root.join("entries"))
            .map(|path| (age(&path).unwrap_or_default(), disk_size(&path), path))
            .collect();
        entries.sort();
        let mut total: u64 = entries.iter().map(|&(_, size, _)| size).sum();
        let Ok(bin) = self.temp_dir() else { return };
        for (number, (age, size, path)) in entries.into_iter().enumerate().rev() {
            // Renamed away first, so that nobody finds half an entry.
            if total > bound
                && age > GRACE
                && fs::rename(&path, bin.path().join(number.to_string())).is_ok()
            {
                _ = fs::remove_file(self.manifest(&path));
                total -= size;
            }
        }
    }
}

/// The right to fill one entry. It only saves work: the rename keeps entries whole.
struct Turn {
    path: PathBuf,
    _lock: File,
}

impl Turn {
    fn wait(path: PathBuf) -> Result<Self> {
        let lock = || -> io::Result<File> {
            create_private(files::parent(&path))?;
            let file = File::create(&path)?;
            file.lock()?;
            Ok(file)
        };
        Ok(Self {
            _lock: lock().or_judge("lock", &path)?,
            path,
        })
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

fn bound_mib() -> Result<u64> {
    match std::env::var("CAIRN_CACHE_MIB") {
        Ok(text) if !text.is_empty() => text.trim().parse().map_err(|_| {
            Diagnostic::input(format!("CAIRN_CACHE_MIB is `{text}`, not a whole number")).fix(
                format!("give the cache's size in MiB, such as {DEFAULT_BOUND_MIB}"),
            )
        }),
        _ => Ok(DEFAULT_BOUND_MIB),
    }
}

/// Hidden tests and other people's programs are kept here.
fn create_private(folder: &Path) -> io::Result<()> {
    fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)
}

fn clear_abandoned(temporary: &Path) {
    for path in children(temporary) {
        if File::open(&path).is_ok_and(|folder| folder.try_lock().is_ok()) {
            _ = fs::remove_dir_all(path);
        }
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

fn age(path: &Path) -> Option<Duration> {
    path.metadata().ok()?.modified().ok()?.elapsed().ok()
}

fn disk_size(folder: &Path) -> u64 {
    let mut total = 0;
    // An entry that another process removes meanwhile only counts for less.
    _ = files::visit(folder, &mut |entry| {
        if entry.is_file() {
            total += entry.size();
        }
        Ok(!entry.is_link)
    });
    total
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    fn fill_with(bytes: usize) -> impl FnOnce(&Path) -> Result<()> {
        move |folder| fs::write(folder.join("file"), vec![0; bytes]).or_judge("write", folder)
    }

    #[test]
    fn racing_callers_fill_an_entry_once() {
        let root = TempDir::new().unwrap();
        let fills = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let entry = Cache::open(root.path()).unwrap().get_or_fill(
                        "kind",
                        &Key::new(),
                        |folder| {
                            fills.fetch_add(1, Ordering::SeqCst);
                            fill_with(3)(folder)
                        },
                    );
                    assert_eq!(fs::read(entry.unwrap().join("file")).unwrap().len(), 3);
                });
            }
        });
        assert_eq!(fills.into_inner(), 1);
    }

    #[test]
    fn a_failed_fill_stores_nothing() {
        let root = TempDir::new().unwrap();
        let cache = Cache::open(root.path()).unwrap();
        assert!(
            cache
                .get_or_fill("kind", &Key::new(), |_| Err(Diagnostic::judge("no")))
                .is_err()
        );
        assert_eq!(cache.get("kind", &Key::new()), None);
    }

    #[test]
    fn an_entry_that_was_deleted_while_being_filled_is_not_stored() {
        let root = TempDir::new().unwrap();
        let cache = Cache::open(root.path()).unwrap();
        let filled = cache.get_or_fill("kind", &Key::new(), |folder| {
            fs::remove_dir_all(cache.root()).unwrap();
            fs::create_dir_all(folder).unwrap();
            fill_with(3)(folder)
        });
        assert!(filled.is_err() && cache.get("kind", &Key::new()).is_none());
        assert_eq!(cache.claim().unwrap(), 1);
        let _next = Cache::open(root.path()).unwrap();
        assert!(cache.private_dir().exists());
    }

    #[test]
    fn opening_clears_abandoned_files_but_not_live_ones() {
        let root = TempDir::new().unwrap();
        let live = Cache::open(root.path()).unwrap();
        let abandoned = live.root().join("tmp/abandoned");
        fs::create_dir(&abandoned).unwrap();
        let _next = Cache::open(root.path()).unwrap();
        assert!(live.private_dir().exists() && !abandoned.exists());
    }

    #[test]
    fn trimming_drops_the_oldest_and_spares_what_may_be_in_use() {
        let root = TempDir::new().unwrap();
        let cache = Cache::open(root.path()).unwrap();
        let entries = [9, 5, 0].map(|hours: u32| {
            let path = cache
                .get_or_fill("kind", &Key::new().with(hours.to_string()), fill_with(100))
                .unwrap();
            File::open(&path)
                .unwrap()
                .set_modified(SystemTime::now() - GRACE * hours)
                .unwrap();
            path
        });
        cache.trim(250);
        assert_eq!(
            entries.each_ref().map(|path| path.exists()),
            [false, true, true]
        );
        cache.trim(0);
        assert_eq!(
            entries.each_ref().map(|path| path.exists()),
            [false, false, true]
        );
    }
}
