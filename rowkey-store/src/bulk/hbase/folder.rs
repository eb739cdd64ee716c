//! The folder that holds the files, on a local disk or on HDFS.

#[cfg(feature = "hdfs")]
mod hdfs;
mod local;

use std::io::{self, Write};
use std::sync::Arc;

use crate::{Error, Result};

/// Paths are absolute, with `/` between their parts.
trait FileSystem: Send + Sync {
    fn create_folder(&self, path: &str) -> io::Result<()>;
    fn create(&self, path: &str) -> io::Result<Box<dyn NewFile>>;
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    /// Removes a file, or a folder with all it holds.
    fn remove(&self, path: &str) -> io::Result<()>;
    fn list(&self, path: &str) -> io::Result<Vec<String>>;
}

pub(super) trait NewFile: Write {
    /// With `durable`, returns only once a power cut could not harm the file.
    fn close(&mut self, durable: bool) -> io::Result<()>;
}

#[derive(Clone)]
pub(super) struct Folder {
    system: Arc<dyn FileSystem>,
    /// The scheme and the host, as the region servers need them ahead of a path.
    origin: String,
    path: String,
}

impl Folder {
    /// Opens a local path or an `hdfs://` URL, where `user` is to own the files.
    #[cfg_attr(not(feature = "hdfs"), expect(unused_variables))]
    pub fn open(location: &str, user: Option<&str>) -> Result<Self> {
        let refuse = |why: &str| Error::Invalid(format!("`{location}` {why}"));
        let folder = match location.split_once("://") {
            None => local::folder(location.as_ref(), false),
            Some(("file", path)) if path.starts_with('/') => local::folder(path.as_ref(), false),
            #[cfg(feature = "hdfs")]
            Some(("hdfs", address)) => hdfs::folder(address, user),
            #[cfg(not(feature = "hdfs"))]
            Some(("hdfs", _)) => return Err(refuse("needs the feature `hdfs` of rowkey-store")),
            Some(_) => return Err(refuse("is neither a local path nor hdfs://host:port/path")),
        };
        let folder = folder.map_err(|cause| refuse(&format!("cannot hold the files: {cause}")))?;
        folder.create_folder()?;
        Ok(folder)
    }

    /// A temporary folder that is the same at each attempt, and closed to other users.
    pub fn private() -> Result<Self> {
        local::private_folder()
            .map_err(|cause| Error::store(format!("cannot make a folder for the files: {cause}")))
    }

    pub fn child(&self, name: &str) -> Self {
        Self {
            path: self.path_of(name),
            ..self.clone()
        }
    }

    fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.path.trim_end_matches('/'))
    }

    pub fn url(&self) -> String {
        format!("{}{}", self.origin, self.path)
    }

    pub fn error(&self, verb: &str, cause: io::Error) -> Error {
        Error::store(format!("cannot {verb} {}: {cause}", self.url()))
    }

    pub fn create_folder(&self) -> Result<()> {
        self.system
            .create_folder(&self.path)
            .map_err(|e| self.error("create", e))
    }

    pub fn create(&self, name: &str) -> Result<Box<dyn NewFile>> {
        self.system
            .create(&self.path_of(name))
            .map_err(|e| self.error("write in", e))
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.system
            .read(&self.path_of(name))
            .map_err(|e| self.error("read in", e))
    }

    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        let renamed = self.system.rename(&self.path_of(from), &self.path_of(to));
        renamed.map_err(|e| self.error("rename a file in", e))
    }

    /// Removes a file or a folder, if it is there.
    pub fn remove(&self, name: &str) -> Result<()> {
        or_nothing(self.system.remove(&self.path_of(name))).map_err(|e| self.error("clear", e))
    }

    /// The names in the folder, if it is there.
    pub fn list(&self) -> Result<Vec<String>> {
        or_nothing(self.system.list(&self.path)).map_err(|e| self.error("list", e))
    }
}

fn or_nothing<T: Default>(outcome: io::Result<T>) -> io::Result<T> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        outcome => outcome,
    }
}
