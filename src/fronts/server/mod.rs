//! The HTTP service and its explorer. `docs/api.md` describes the routes.

mod api;
mod batch;
mod budget;
mod connections;
mod error;
mod info;
mod metrics;
mod queue;
mod responses;
mod routes;
mod service;
mod solves;

use std::{io, net::TcpListener, sync::Arc};

pub(crate) use {budget::Settings, service::Service};

/// Serves until SIGTERM or Ctrl-C, and then finishes the requests in flight.
pub(crate) fn run(
    listener: TcpListener,
    service: Service,
    on_ready: impl FnOnce(),
) -> io::Result<()> {
    // Each connection is an open file, and the usual limit of 1,024 is soon used up by idle ones.
    let _ = rlimit::increase_nofile_limit(1 << 16);
    listener.set_nonblocking(true)?;
    let (settings, service) = (service.settings, Arc::new(service));
    let router = routes::router(service.clone());
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    runtime.worker_threads(settings.threads).enable_all().build()?.block_on(async {
        let (listener, stop) =
            (tokio::net::TcpListener::from_std(listener)?, connections::stop_signal()?);
        on_ready();
        let (memory, playable_m) =
            (bytesize::ByteSize(settings.memory), service.info.limits.playable_m);
        let (version, rules) = (env!("CARGO_PKG_VERSION"), service.defaults.rules.to_string());
        tracing::info!(version, rules, %memory, threads = settings.threads, playable_m, "started");
        connections::serve(listener, router, settings.idle_timeout, stop).await;
        tracing::info!("stopped");
        Ok(())
    })
}
