//! The HTTP service and its explorer. `docs/service.md` describes the routes.

mod connections;
mod error;
mod requests;
mod responses;
mod routes;
mod service;

use std::{io, net::TcpListener, sync::Arc};

pub(crate) use service::Service;

/// Serves until SIGTERM or Ctrl-C, and then finishes the requests in flight.
pub(crate) fn run(
    listener: TcpListener,
    service: Service,
    on_ready: impl FnOnce(),
) -> io::Result<()> {
    // Each connection is an open file, and the usual limit of 1,024 is soon used up by idle ones.
    let _ = rlimit::increase_nofile_limit(1 << 16);
    listener.set_nonblocking(true)?;
    let router = routes::router(Arc::new(service));
    tokio::runtime::Builder::new_multi_thread().enable_all().build()?.block_on(async {
        let (listener, stop) =
            (tokio::net::TcpListener::from_std(listener)?, connections::stop_signal()?);
        on_ready();
        connections::serve(listener, router, stop).await;
        Ok(())
    })
}
