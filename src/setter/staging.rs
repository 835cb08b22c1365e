//! Builds a folder out of sight, so that it appears whole or not at all, and never over a user's files.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::base::archive::{Links, Packer};
use crate::base::atomic_write::temporary_folder_beside;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::files;

pub struct Staging {
    holder: TempDir,
    destination: PathBuf,
}

impl Staging {
    /// For a folder, which must be new or empty.
    pub fn for_folder(destination: &Path) -> Result<Self> {
        let is_free = fs::read_dir(destination)
            .map_or(!destination.exists(), |mut inside| inside.next().is_none());
        if !is_free {
            return Err(
                Diagnostic::input(format!("`{}` is there already", destination.display()))
                    .fix("name a new or empty folder"),
            );
        }
        Self::for_archive(destination)
    }

    pub fn for_archive(destination: &Path) -> Result<Self> {
        let destination = std::path::absolute(destination).or_input("write", destination)?;
        let holder = temporary_folder_beside(&destination)?;
        let staging = Self {
            holder,
            destination,
        };
        fs::create_dir(staging.root()).or_input("write", &staging.destination)?;
        Ok(staging)
    }

    fn root(&self) -> PathBuf {
        self.holder.path().join("content")
    }

    /// Does something at the path of `name`, whose folder is made first.
    fn at(&self, name: &str, act: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        let path = self.root().join(name);
        let done = fs::create_dir_all(files::parent(&path)).and_then(|()| act(&path));
        done.or_input("write", self.destination.join(name))
    }

    /// Where the staged file `name` lies for now.
    #[cfg(feature = "web")]
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.root().join(name).exists()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.at(name, |path| fs::write(path, bytes))
    }

    pub fn make_executable(&self, name: &str) -> Result<()> {
        self.at(name, |path| {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755))
        })
    }

    pub fn copy(&self, name: &str, from: &Path) -> Result<()> {
        let mut source = File::open(from).or_input("read", from)?;
        self.at(name, |path| {
            io::copy(&mut source, &mut File::create(path)?).map(drop)
        })
    }

    /// Makes `name` a relative link to `original`, which is staged too.
    pub fn link(&self, name: &str, original: &str) -> Result<()> {
        let target = "../".repeat(name.matches('/').count()) + original;
        self.at(name, |path| std::os::unix::fs::symlink(target, path))
    }

    pub fn finish_as_folder(self) -> Result<()> {
        if !self.destination.exists() {
            return fs::rename(self.root(), &self.destination).or_input("write", &self.destination);
        }
        // The empty folder may be somebody's working folder, so it is filled, not replaced.
        files::visit(&self.root(), &mut |entry| {
            fs::rename(&entry.path, self.destination.join(&entry.name))
                .or_input("write", &self.destination)?;
            Ok(false)
        })
    }

    /// Packs it as a zip, inside the folder `top` unless that is empty.
    pub fn finish_as_zip(self, top: &str) -> Result<()> {
        let zip = self.holder.path().join("package.zip");
        let mut packer = Packer::create(&zip)?;
        packer.add_tree(top, &self.root(), Links::Keep)?;
        packer.finish()?;
        fs::rename(&zip, &self.destination).or_input("write", &self.destination)
    }
}
