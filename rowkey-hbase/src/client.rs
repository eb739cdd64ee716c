use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use futures_util::future::select_ok;
use parking_lot::Mutex;
use prost::Message;
use tokio::sync::OnceCell;

use crate::connection::{CONNECT_TIMEOUT, Connection};
use crate::frame::Service;
use crate::retry::Retry;
use crate::table::Shared;
use crate::{Config, Error, Region, Result, Table, TableName, proto};

/// A handle on a cluster. Clones share their connections and what they know of regions.
#[derive(Clone)]
pub struct Client(Arc<Inner>);

struct Inner {
    config: Config,
    connections: Mutex<HashMap<(String, Service), Arc<Slot>>>,
    tables: Mutex<HashMap<TableName, Arc<Shared>>>,
}

/// Callers that arrive while a connection is being opened share its outcome.
type Slot = OnceCell<Result<Arc<Connection>>>;

impl Client {
    /// Connects to the cluster at a URL, whose form [`Config`] describes.
    pub async fn connect(url: &str) -> Result<Self> {
        Self::connect_with(url.parse()?).await
    }

    /// Connects to a cluster. If none of its servers answers, this fails at once and does not retry.
    pub async fn connect_with(config: Config) -> Result<Self> {
        if config.servers.is_empty() {
            return Err(Error::Invalid("no HBase server was given".to_owned()));
        }
        let client = Self::new(config);
        client.ask_registry::<proto::Empty>("GetClusterId").await?;
        Ok(client)
    }

    fn new(config: Config) -> Self {
        Self(Arc::new(Inner {
            config,
            connections: Mutex::default(),
            tables: Mutex::default(),
        }))
    }

    /// Another client of the same cluster that shares nothing with this one, for use on another runtime.
    pub fn fork(&self) -> Self {
        Self::new(self.config().clone())
    }

    /// The settings that this client was made with.
    pub fn config(&self) -> &Config {
        &self.0.config
    }

    /// A handle on the table `name` or `namespace:name`. Whether it exists shows on first use.
    pub fn table(&self, name: &str) -> Result<Table> {
        let name: TableName = name.parse()?;
        let shared = self
            .0
            .tables
            .lock()
            .entry(name.clone())
            .or_insert_with(|| Shared::new(name))
            .clone();
        Ok(Table::new(self.clone(), shared))
    }

    pub(crate) fn retry(&self) -> Retry {
        Retry::new(self.config().deadline)
    }

    pub(crate) async fn connection(
        &self,
        server: &str,
        service: Service,
    ) -> Result<Arc<Connection>> {
        let slot = {
            let mut connections = self.0.connections.lock();
            let slot = connections.entry((server.to_owned(), service)).or_default();
            if slot
                .get()
                .is_some_and(|opened| !opened.as_ref().is_ok_and(|c| c.is_open()))
            {
                *slot = Arc::default();
            }
            slot.clone()
        };
        let open = || async {
            Connection::open(server, service, &self.config().user)
                .await
                .map(Arc::new)
        };
        slot.get_or_init(open).await.clone()
    }

    /// One attempt at a call without cells. [`Service::Regions`] is the one at [`Region::server`].
    pub(crate) async fn call<R: Message + Default>(
        &self,
        server: &str,
        service: Service,
        method: &'static str,
        request: &impl Message,
    ) -> Result<R> {
        let connection = self.connection(server, service).await?;
        connection
            .call(method, self.config().call_timeout(), request, &[])
            .await?
            .decode()
    }

    pub(crate) async fn ask_registry<R: Message + Default>(
        &self,
        method: &'static str,
    ) -> Result<R> {
        let limit = CONNECT_TIMEOUT.min(self.config().call_timeout());
        let attempts = self.config().servers.iter().map(|server| {
            Box::pin(async move {
                let connection = self.connection(server, Service::Registry).await?;
                connection
                    .call(method, limit, &proto::Empty {}, &[])
                    .await?
                    .decode()
            })
        });
        Ok(select_ok(attempts).await?.0)
    }

    pub(crate) async fn active_master(&self) -> Result<String> {
        let reply: proto::GetActiveMasterResponse = self.ask_registry("GetActiveMaster").await?;
        reply
            .server_name
            .map(address)
            .ok_or_else(|| Error::Unavailable("the cluster has no active master".to_owned()))
    }

    pub(crate) async fn meta_region(&self) -> Result<Region> {
        let reply: proto::GetMetaRegionLocationsResponse =
            self.ask_registry("GetMetaRegionLocations").await?;
        let primary = reply
            .meta_locations
            .into_iter()
            .find(|location| location.region_info.replica_id == 0);
        Ok(Region::meta(
            primary
                .and_then(|location| location.server_name)
                .map(address),
        ))
    }
}

fn address(server: proto::ServerName) -> String {
    format!("{}:{}", server.host_name, server.port)
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Client").field(self.config()).finish()
    }
}
