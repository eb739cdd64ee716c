use std::str::FromStr;
use std::time::Duration;

use crate::{Error, Result};

/// Where a cluster is and how to treat it. It parses from
/// `hbase://host:port[,host:port][?user=NAME&deadline=SECONDS]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// Masters or region servers, as `host:port`. One that answers is enough.
    pub servers: Vec<String>,
    /// Who the client says it is: by default `$HADOOP_USER_NAME`, or else the owner of the process.
    pub user: String,
    /// How long a failing call is retried for: by default two minutes.
    pub deadline: Duration,
}

impl Config {
    /// How long one attempt may take. It leaves time for another before the deadline.
    pub(crate) fn call_timeout(&self) -> Duration {
        (self.deadline / 2).min(Duration::from_secs(60))
    }

    /// The same for a write that must not be repeated. Only its reply tells for certain what became of it.
    pub(crate) fn write_timeout(&self) -> Duration {
        self.call_timeout().max(Duration::from_secs(15))
    }
}

impl FromStr for Config {
    type Err = Error;

    fn from_str(url: &str) -> Result<Self> {
        let invalid = |why: &str| Error::Invalid(format!("`{url}` is not an HBase URL: {why}"));
        let rest = url
            .strip_prefix("hbase://")
            .ok_or_else(|| invalid("it must start with hbase://"))?;
        let (servers, query) = rest.split_once('?').unwrap_or((rest, ""));
        let user = std::env::var("HADOOP_USER_NAME").or_else(|_| whoami::username());
        let mut config = Self {
            servers: servers
                .trim_end_matches('/')
                .split(',')
                .map(|s| s.trim().to_owned())
                .collect(),
            user: user
                .ok()
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| "rowkey".to_owned()),
            deadline: Duration::from_secs(120),
        };
        let has_port = |server: &String| {
            server
                .rsplit_once(':')
                .is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok())
        };
        if !config.servers.iter().all(has_port) {
            return Err(invalid(
                "write each server as host:port; a master's usual port is 16000",
            ));
        }
        for option in query.split('&').filter(|option| !option.is_empty()) {
            match option.split_once('=') {
                Some(("user", name)) if !name.is_empty() => config.user = name.to_owned(),
                Some(("deadline", seconds)) => match seconds.parse::<u32>() {
                    Ok(seconds @ 1..) => config.deadline = Duration::from_secs(seconds.into()),
                    _ => {
                        return Err(invalid(
                            "the deadline is a whole number of seconds, at least 1",
                        ));
                    }
                },
                _ => return Err(invalid("its options are user=NAME and deadline=SECONDS")),
            }
        }
        Ok(config)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_servers_and_options() {
        let config: Config = "hbase://a:1,[::1]:2/?user=ann&deadline=7".parse().unwrap();
        assert_eq!(config.servers, ["a:1", "[::1]:2"]);
        assert_eq!(
            (config.user.as_str(), config.deadline.as_secs()),
            ("ann", 7)
        );
    }

    #[test]
    fn names_what_is_wrong() {
        for (url, cause) in [
            ("http://a:1", "hbase://"),
            ("hbase://", "host:port"),
            ("hbase://a", "host:port"),
            ("hbase://a:1,", "host:port"),
            ("hbase://a:70000", "host:port"),
            ("hbase://a:1?deadline=0", "seconds"),
            ("hbase://a:1?timeout=3", "options"),
        ] {
            let message = url.parse::<Config>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
