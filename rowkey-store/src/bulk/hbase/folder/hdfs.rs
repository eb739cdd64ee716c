use std::io::{self, Read};
use std::sync::Arc;

use hdfs_native::sync::{Client, ClientBuilder, FileWriter};
use hdfs_native::{HdfsError, WriteOptions};

use super::{FileSystem, Folder, NewFile};

/// `address` is a URL without its scheme.
pub(super) fn folder(address: &str, user: Option<&str>) -> io::Result<Folder> {
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    let origin = format!("hdfs://{host}");
    let mut builder = ClientBuilder::new().with_url(&origin);
    if let Some(user) = user {
        builder = builder.with_user(user);
    }
    let system = Arc::new(Hdfs(Some(builder.build().map_err(to_io)?)));
    Ok(Folder {
        system,
        origin,
        path: format!("/{path}"),
    })
}

fn to_io(error: HdfsError) -> io::Error {
    match error {
        HdfsError::FileNotFound(_) => io::Error::new(io::ErrorKind::NotFound, error),
        // The lines after the first are the server's stack trace.
        _ => io::Error::other(error.to_string().lines().next().unwrap_or_default()),
    }
}

struct Hdfs(Option<Client>);

impl Hdfs {
    fn client(&self) -> &Client {
        self.0
            .as_ref()
            .expect("the client is there until it is dropped")
    }
}

/// The client owns a tokio runtime, and dropping one within an async task panics.
impl Drop for Hdfs {
    fn drop(&mut self) {
        let client = self.0.take();
        std::thread::spawn(move || drop(client));
    }
}

impl FileSystem for Hdfs {
    fn create_folder(&self, path: &str) -> io::Result<()> {
        self.client().mkdirs(path, 0o777, true).map_err(to_io)
    }

    fn create(&self, path: &str) -> io::Result<Box<dyn NewFile>> {
        Ok(Box::new(
            self.client()
                .create(path, WriteOptions::default())
                .map_err(to_io)?,
        ))
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.client()
            .read(path)
            .map_err(to_io)?
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.client().rename(from, to, true).map_err(to_io)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        self.client().delete(path, true).map(drop).map_err(to_io)
    }

    fn list(&self, path: &str) -> io::Result<Vec<String>> {
        let found = self.client().list_status(path, false).map_err(to_io)?;
        let names = found
            .iter()
            .filter_map(|status| status.path.rsplit('/').next());
        Ok(names.map(str::to_owned).collect())
    }
}

impl NewFile for FileWriter {
    /// HDFS makes a file durable by its replicas, which all have it once it is closed.
    fn close(&mut self, _durable: bool) -> io::Result<()> {
        FileWriter::close(self).map_err(to_io)
    }
}
