use std::{
    net::{SocketAddr, TcpListener, ToSocketAddrs},
    time::Duration,
};

use anyhow::{Context, anyhow};
use tracing_subscriber::{filter::Targets, prelude::*};

use super::{
    console::note,
    options::{MAX_THREADS, TableArg, size, start_threads, within},
};
use crate::{
    fronts::server::{self, Service, Settings},
    limits::{cores, spare_memory},
};

/// This memory is enough to play every game up to M = 40.
const DEFAULT_MEMORY: u64 = 2 << 30;
const DEFAULT_MAX_THREADS: usize = 8;
const MAX_SECONDS: u32 = 86_400;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Serve this table, which may be @frontier or @wide, and follow its rules
    #[arg(long)]
    table: Option<TableArg>,

    /// The address to listen on. Port 0 takes any free port
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8464", value_parser = address)]
    listen: SocketAddr,

    /// The most memory to use, such as 512M or 8GiB [default: 2GiB, or what is free if less]
    #[arg(long, value_name = "SIZE", value_parser = size, allow_hyphen_values = true)]
    memory: Option<u64>,

    /// The most threads to solve on [default: one for each core, up to 8]
    #[arg(long, value_name = "N", value_parser = within(1, MAX_THREADS), allow_negative_numbers = true)]
    threads: Option<u32>,

    /// Close a connection that is idle for this long. Behind a load balancer, set it above that one's timeout
    #[arg(long, value_name = "SECONDS", default_value = "75", value_parser = within(1, MAX_SECONDS))]
    idle_timeout: u32,

    /// Stop a solve that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = within(1, MAX_SECONDS))]
    solve_timeout: u32,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let listener = TcpListener::bind(args.listen).map_err(|error| {
        let cause = match error.kind() {
            std::io::ErrorKind::AddrInUse => "the port is already in use".to_owned(),
            _ => error.to_string(),
        };
        anyhow!("cannot listen on {}: {cause}; choose another address with --listen", args.listen)
    })?;
    start_log()?;
    let threads = args.threads.map_or(DEFAULT_MAX_THREADS, |threads| threads as usize).min(cores());
    start_threads(threads)?;
    let settings = Settings {
        memory: args.memory.unwrap_or_else(|| spare_memory().min(DEFAULT_MEMORY)),
        threads,
        idle_timeout: Duration::from_secs(args.idle_timeout.into()),
        solve_timeout: Duration::from_secs(args.solve_timeout.into()),
    };
    let service = Service::prepare(args.table.as_ref().map(TableArg::open).transpose()?, settings)?;
    let address = listener.local_addr()?;
    server::run(listener, service, || note(format!("Listening on http://{address}")))
        .context("cannot run the service")
}

/// Starts the log on standard error. `RUST_LOG=debug` adds the access log.
fn start_log() -> anyhow::Result<()> {
    let wanted = std::env::var("RUST_LOG").ok().filter(|wanted| !wanted.is_empty());
    let mut filter: Targets = (wanted.as_deref().unwrap_or("info").parse())
        .context("RUST_LOG must be a level, or a list such as info,access=debug")?;
    if filter.default_level().is_none() {
        filter = filter.with_default(tracing::Level::INFO);
    }
    let lines =
        tracing_subscriber::fmt::layer().with_writer(std::io::stderr).log_internal_errors(false);
    Ok(tracing_subscriber::registry().with(lines).with(filter).try_init()?)
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.to_socket_addrs()
        .ok()
        .and_then(|mut found| found.next())
        .ok_or("write a host and a port, such as 127.0.0.1:8464")
}
