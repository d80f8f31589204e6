use std::{
    net::{SocketAddr, TcpListener, ToSocketAddrs},
    path::PathBuf,
};

use anyhow::{Context, anyhow};

use super::console::note;
use crate::{
    server::{self, Service},
    table::Table,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Serve this stored grid, under its rules, and answer larger M from it
    #[arg(long)]
    table: Option<PathBuf>,

    /// The address to listen on. Port 0 takes any free port
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8464", value_parser = address)]
    listen: SocketAddr,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let listener = TcpListener::bind(args.listen).map_err(|error| {
        let cause = match error.kind() {
            std::io::ErrorKind::AddrInUse => "the port is already in use".to_owned(),
            _ => error.to_string(),
        };
        anyhow!("cannot listen on {}: {cause}; choose another address with --listen", args.listen)
    })?;
    let service = Service::prepare(args.table.as_ref().map(Table::open).transpose()?)?;
    let address = listener.local_addr()?;
    server::run(listener, service, || note(format!("Listening on http://{address}")))
        .context("cannot run the service")
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next())
        .ok_or("write a host and a port, such as 127.0.0.1:8464")
}
