use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::{FileSystem, Folder, NewFile};

struct Local {
    /// HBase compares a file's permissions with the name that the client gave, which may not be the
    /// owner's. In a folder that no one else can enter, files can safely allow everyone.
    is_private: bool,
}

pub(super) fn folder(path: &Path, is_private: bool) -> io::Result<Folder> {
    let path = std::path::absolute(path)?.into_os_string().into_string();
    Ok(Folder {
        system: Arc::new(Local { is_private }),
        origin: "file://".to_owned(),
        path: path.map_err(|_| io::Error::other("the path is not UTF-8"))?,
    })
}

#[cfg(unix)]
pub(super) fn private_folder() -> io::Result<Folder> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    let user = tempfile::tempfile()?.metadata()?.uid();
    let path = std::env::temp_dir().join(format!("rowkey-{user}"));
    fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&path)?;
    // Anyone could have made something of that name first.
    let found = fs::symlink_metadata(&path)?;
    if !found.is_dir() || found.uid() != user || found.mode() & 0o077 != 0 {
        return Err(io::Error::other(format!(
            "{} is not this user's alone",
            path.display()
        )));
    }
    folder(&path, true)
}

#[cfg(not(unix))]
pub(super) fn private_folder() -> io::Result<Folder> {
    folder(&std::env::temp_dir().join("rowkey"), true)
}

impl FileSystem for Local {
    fn create_folder(&self, path: &str) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn create(&self, path: &str) -> io::Result<Box<dyn NewFile>> {
        let file = File::create_new(path)?;
        if self.is_private {
            #[cfg(unix)]
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666))?;
        }
        Ok(Box::new(file))
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        match fs::symlink_metadata(path)?.is_dir() {
            true => fs::remove_dir_all(path),
            false => fs::remove_file(path),
        }
    }

    fn list(&self, path: &str) -> io::Result<Vec<String>> {
        let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
        fs::read_dir(path)?.map(|entry| entry.map(name)).collect()
    }
}

impl NewFile for File {
    fn close(&mut self, durable: bool) -> io::Result<()> {
        if durable { self.sync_data() } else { Ok(()) }
    }
}
