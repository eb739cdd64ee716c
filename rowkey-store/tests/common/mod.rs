//! The cluster that `scripts/hbase-cluster` started in `$ROWKEY_HBASE_CLUSTER`, and Java programs run against it.

#![allow(dead_code, reason = "each user needs only a part")]

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

fn script(command: &str) -> Command {
    let folder = std::env::var("ROWKEY_HBASE_CLUSTER")
        .expect("ROWKEY_HBASE_CLUSTER must name a cluster's folder");
    let mut script = Command::new(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../scripts/hbase-cluster"
    ));
    script.args([command, &folder]).stderr(Stdio::inherit());
    script
}

/// Runs a command of the script, and returns what it printed.
pub fn cluster(command: &str, arguments: &[&str]) -> String {
    let output = script(command).args(arguments).output().unwrap();
    assert!(output.status.success(), "hbase-cluster {command} failed");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// A Java program that answers each line of input with some lines and then `ok`.
pub struct Java {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Java {
    pub fn start(source: &str) -> Self {
        let source = format!("{}/{source}", env!("CARGO_MANIFEST_DIR"));
        let mut process = script("java")
            .arg(source)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            output: BufReader::new(process.stdout.take().unwrap()).lines(),
            process,
        }
    }

    pub fn ask(&mut self, command: &str) -> Vec<String> {
        writeln!(self.process.stdin.as_mut().unwrap(), "{command}").unwrap();
        let next = || {
            Some(
                self.output
                    .next()
                    .unwrap_or_else(|| panic!("Java failed at `{command}`"))
                    .unwrap(),
            )
        };
        std::iter::from_fn(next)
            .take_while(|line| line != "ok")
            .collect()
    }
}

impl Drop for Java {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
