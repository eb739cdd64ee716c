//! Channels to the service or to an emulator, and the headers of each call.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use bigtable_admin::google::bigtable::admin::v2::bigtable_table_admin_client::BigtableTableAdminClient;
use google_cloud_auth::credentials::{self, CacheableResource, Credentials};
use tonic::metadata::{MetadataMap, MetadataValue};
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};
use tonic::{Request, Status};

use super::EMULATOR_VARIABLE;
use super::proto::bigtable_client::BigtableClient;
use super::retry::in_time;
use crate::{Error, Result};

/// The service runs at most 100 calls at once on a connection.
const CHANNELS: usize = 4;
/// A reply can hold a whole row, of up to 256 MiB.
const MAX_REPLY_BYTES: usize = 512 << 20;
/// `FeatureFlags` with `reverse_scans` and `last_scanned_row_responses`, in base64.
const FEATURES: &str = "CAEgAQ==";

pub(super) struct Connection {
    /// Empty for the instance's default one.
    pub app_profile: String,
    /// Whether the default profile has proved to route to one cluster.
    pub is_single_cluster: AtomicBool,
    endpoints: [Endpoint; 2],
    data: [Channel; CHANNELS],
    turn: AtomicUsize,
    admin: Channel,
    credentials: Option<Credentials>,
}

impl Connection {
    /// Connects without TLS and without credentials.
    pub async fn to_emulator(host: &str) -> Result<Self> {
        // An empty value is an error too: a script that failed to start its emulator must not reach live tables.
        let endpoint = Endpoint::from_shared(format!("http://{host}"))
            .ok()
            .filter(|endpoint| endpoint.uri().port().is_some() && endpoint.uri().path() == "/")
            .ok_or_else(|| {
                Error::Invalid(format!(
                    "{EMULATOR_VARIABLE} must be host:port, not `{host}`"
                ))
            })?;
        Self::new(endpoint.clone(), endpoint, None).await
    }

    /// Connects with Application Default Credentials.
    pub async fn to_service() -> Result<Self> {
        let endpoint = |url| {
            Endpoint::from_static(url)
                .http2_keep_alive_interval(Duration::from_secs(30))
                .keep_alive_timeout(Duration::from_secs(10))
                .tls_config(ClientTlsConfig::new().with_native_roots())
                .map_err(Error::store)
        };
        let credentials = credentials::Builder::default()
            .build()
            .map_err(Error::store)?;
        // Missing credentials would otherwise pass for a fault that is worth retrying.
        in_time(authorization(&credentials))
            .await
            .map_err(Error::store)?;
        Self::new(
            endpoint("https://bigtable.googleapis.com")?,
            endpoint("https://bigtableadmin.googleapis.com")?,
            Some(credentials),
        )
        .await
    }

    async fn new(
        data: Endpoint,
        admin: Endpoint,
        credentials: Option<Credentials>,
    ) -> Result<Self> {
        let [data, admin] = [data, admin].map(|to| to.connect_timeout(Duration::from_secs(10)));
        let connected = admin.connect().await.map_err(|error| {
            let causes =
                std::iter::successors(Some(&error as &dyn std::error::Error), |e| e.source());
            let cause = causes.last().unwrap_or(&error);
            Error::store(format!("cannot reach Bigtable at {}: {cause}", admin.uri()))
        })?;
        Ok(Self {
            admin: connected,
            ..Self::lazy([data, admin], credentials, String::new())
        })
    }

    /// Channels of its own to the same place, which belong to the current runtime.
    pub fn fork(&self) -> Self {
        Self::lazy(
            self.endpoints.clone(),
            self.credentials.clone(),
            self.app_profile.clone(),
        )
    }

    fn lazy(
        endpoints: [Endpoint; 2],
        credentials: Option<Credentials>,
        app_profile: String,
    ) -> Self {
        let [data, admin] = &endpoints;
        Self {
            data: std::array::from_fn(|_| data.connect_lazy()),
            turn: AtomicUsize::new(0),
            admin: admin.connect_lazy(),
            is_single_cluster: AtomicBool::new(false),
            app_profile,
            endpoints,
            credentials,
        }
    }

    pub fn data(&self) -> BigtableClient<Channel> {
        let channel = &self.data[self.turn.fetch_add(1, Ordering::Relaxed) % CHANNELS];
        BigtableClient::new(channel.clone()).max_decoding_message_size(MAX_REPLY_BYTES)
    }

    pub fn admin(&self) -> BigtableTableAdminClient<Channel> {
        BigtableTableAdminClient::new(self.admin.clone())
    }

    /// Adds the headers. The service routes a call by the message's `field`, which holds `path`.
    pub async fn request<T>(
        &self,
        field: &str,
        path: &str,
        message: T,
    ) -> Result<Request<T>, Status> {
        let mut headers = match &self.credentials {
            Some(credentials) => authorization(credentials).await?,
            None => MetadataMap::new(),
        };
        let mut route = format!("{field}={}", path.replace('/', "%2F").replace(':', "%3A"));
        if field == "table_name" && !self.app_profile.is_empty() {
            route = format!("{route}&app_profile_id={}", self.app_profile);
        }
        let route = route.parse().map_err(|_| Status::invalid_argument(path))?;
        headers.insert("x-goog-request-params", route);
        headers.insert("bigtable-features", MetadataValue::from_static(FEATURES));
        Ok(Request::from_parts(headers, Default::default(), message))
    }
}

async fn authorization(credentials: &Credentials) -> Result<MetadataMap, Status> {
    let why = |error| format!("no Google credentials: {error}");
    match credentials.headers(Default::default()).await {
        Ok(CacheableResource::New { data, .. }) => Ok(MetadataMap::from_headers(data)),
        Ok(CacheableResource::NotModified) => {
            Err(Status::internal("the credentials gave no headers"))
        }
        Err(error) if error.is_transient() => Err(Status::unavailable(why(error))),
        Err(error) => Err(Status::unauthenticated(why(error))),
    }
}
