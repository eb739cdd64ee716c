//! Handing HFiles to a region's server.

use prost::Message;

use crate::frame::Service;
use crate::{Client, Error, Region, Result, Table, proto};

/// What became of the files given to [`Table::hand_over`].
#[derive(Clone, Debug)]
#[must_use]
pub enum Handover {
    /// The files are part of the table.
    Loaded,
    /// The region is not there any more, or not for now: it split, merged or moved, or its server
    /// failed. The files may have been loaded or taken away all the same. Write them again for the
    /// regions as they are now; with the same timestamp, loading them twice does no harm.
    Interrupted(Error),
    /// The server said no, and gives the reason only in its log. Most often it cannot find the
    /// files, or this client's user may not read and write them.
    Refused,
}

impl Client {
    /// The name that the cluster gave itself, which is the same whichever of its servers is asked.
    pub async fn cluster_id(&self) -> Result<String> {
        let reply: ClusterIdResponse = self.ask_registry("GetClusterId").await?;
        Ok(reply.cluster_id)
    }
}

impl Table {
    /// The client that this handle came from.
    pub fn client(&self) -> &Client {
        &self.client
    }

    /// Adds [HFiles](crate::hfile) to a region, all at once. Each is a family and a URL that the
    /// region's server can read, and holds only rows of that region.
    ///
    /// The server moves a file that is on its own HDFS, and copies any other.
    pub async fn hand_over(&self, region: &Region, files: &[(&str, &str)]) -> Result<Handover> {
        match self.try_hand_over(region, files).await {
            Ok(true) => Ok(Handover::Loaded),
            Ok(false) => Ok(Handover::Refused),
            Err(error) if error.is_transient() => Ok(Handover::Interrupted(error)),
            Err(error) => Err(error),
        }
    }

    async fn try_hand_over(&self, region: &Region, files: &[(&str, &str)]) -> Result<bool> {
        let (client, server) = (&self.client, region.server()?);
        let prepare = PrepareRequest {
            table_name: self.name().to_proto(),
            region: region.specifier(),
        };
        let PrepareResponse { bulk_token } = client
            .call(server, Service::Regions, "PrepareBulkLoad", &prepare)
            .await?;

        let family_path = |&(family, path): &(&str, &str)| FamilyPath {
            family: family.to_owned(),
            path: path.to_owned(),
        };
        let load = LoadRequest {
            region: region.specifier(),
            family_path: files.iter().map(family_path).collect(),
            assign_seq_num: true,
            bulk_token: bulk_token.clone(),
        };
        let loaded = async {
            let connection = client.connection(server, Service::Regions).await?;
            // The server may have gigabytes to copy, which no ordinary call's limit allows for.
            let limit = client.config().deadline.saturating_mul(COPY_DEADLINES);
            connection
                .call("BulkLoadHFile", limit, &load, &[])
                .await?
                .decode()
        };
        let loaded: Result<LoadResponse> = loaded.await;

        // If this fails, the server keeps a spare staging folder, and the outcome still stands.
        let cleanup = CleanupRequest {
            bulk_token,
            region: region.specifier(),
        };
        let _: Result<proto::Empty> = client
            .call(server, Service::Regions, "CleanupBulkLoad", &cleanup)
            .await;
        Ok(loaded?.loaded)
    }
}

const COPY_DEADLINES: u32 = 10;

#[derive(Message)]
struct ClusterIdResponse {
    #[prost(string, required, tag = 1)]
    cluster_id: String,
}

#[derive(Message)]
struct PrepareRequest {
    #[prost(message, required, tag = 1)]
    table_name: proto::TableName,
    #[prost(message, required, tag = 2)]
    region: proto::RegionSpecifier,
}

#[derive(Message)]
struct PrepareResponse {
    #[prost(string, required, tag = 1)]
    bulk_token: String,
}

#[derive(Message)]
struct LoadRequest {
    #[prost(message, required, tag = 1)]
    region: proto::RegionSpecifier,
    #[prost(message, repeated, tag = 2)]
    family_path: Vec<FamilyPath>,
    #[prost(bool, required, tag = 3)]
    assign_seq_num: bool,
    #[prost(string, required, tag = 5)]
    bulk_token: String,
}

#[derive(Message)]
struct FamilyPath {
    #[prost(string, required, tag = 1)]
    family: String,
    #[prost(string, required, tag = 2)]
    path: String,
}

#[derive(Message)]
struct LoadResponse {
    #[prost(bool, required, tag = 1)]
    loaded: bool,
}

#[derive(Message)]
struct CleanupRequest {
    #[prost(string, required, tag = 1)]
    bulk_token: String,
    #[prost(message, required, tag = 2)]
    region: proto::RegionSpecifier,
}
