//! Packs a folder as a zip, keeping links and the executable bit.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// The entries go inside the folder `top`, unless that is empty.
pub fn pack(folder: &Path, top: &str, to: &Path) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(File::create(to)?));
    add(&mut zip, folder, top)?;
    zip.finish()?.flush()
}

fn add(zip: &mut ZipWriter<BufWriter<File>>, path: &Path, name: &str) -> io::Result<()> {
    let metadata = path.symlink_metadata()?;
    let options = SimpleFileOptions::default();
    if metadata.is_symlink() {
        return Ok(zip.add_symlink(name, fs::read_link(path)?.to_string_lossy(), options)?);
    } else if metadata.is_file() {
        let mode = 0o644 | metadata.permissions().mode() & 0o111;
        let options = options.unix_permissions(mode).compression_level(Some(2));
        zip.start_file(name, options.large_file(metadata.len() >= u64::from(u32::MAX)))?;
        return io::copy(&mut File::open(path)?, zip).map(drop);
    } else if !name.is_empty() {
        zip.add_directory(name, options)?;
    }
    let mut children =
        fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children
        .iter()
        .try_for_each(|child| add(zip, &path.join(child), &Path::new(name).join(child).to_string_lossy()))
}
