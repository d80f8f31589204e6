//! What an operator can watch: Prometheus metrics, and the access log.

use std::{sync::Arc, time::Duration};

use axum::http::{Method, StatusCode, Uri};
use prometheus_client::{
    encoding::{EncodeLabelSet, text::encode},
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::solves::Solves;
use crate::lookup::Source;

/// Every label comes from a fixed list, such as that of the routes, and never from a request.
#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Labels {
    route: String,
    status: u16,
    source: &'static str,
}

pub(super) struct Metrics {
    registry: Registry,
    requests: Family<Labels, Counter>,
    latency: Family<[(&'static str, String); 1], Histogram>,
    resident: Gauge,
    recent: Gauge,
}

impl Metrics {
    pub fn new(solves: &Arc<Solves>, memory: u64) -> Self {
        let mut registry = Registry::with_prefix("can_i_win");
        let (requests, resident, limit) =
            (Family::default(), Gauge::default(), Gauge::<i64>::default());
        let latency = Family::<_, _>::new_with_constructor(|| {
            Histogram::new(exponential_buckets(0.0001, 4.0, 11))
        });
        limit.set(memory.try_into().unwrap_or(i64::MAX));
        registry.register(
            "requests",
            "Requests by route, status and the answer's source",
            requests.clone(),
        );
        registry.register("request_duration_seconds", "Time until a reply starts", latency.clone());
        registry.register(
            "resident_memory_bytes",
            "The process's resident memory",
            resident.clone(),
        );
        registry.register("memory_limit_bytes", "The limit on it", limit);

        let (counts, recent) = (&solves.counts, Gauge::default());
        registry.register("cache_bytes", "The size of the recent solves", recent.clone());
        for (name, help, counter) in [
            ("cache_hits", "Questions that a recent solve answered", &counts.hits),
            ("solves", "Questions that started a solve", &counts.started),
            ("solves_shared", "Questions that joined a solve in flight", &counts.shared),
            ("solves_abandoned", "Solves that lost all their clients", &counts.abandoned),
        ] {
            registry.register(name, help, counter.clone());
        }
        for lane in &solves.lanes {
            for (state, gauge) in [("waiting", &lane.waiting), ("running", &lane.running)] {
                let help = format!("Solves that are {state} in this lane");
                registry.register(format!("queue_{}_{state}", lane.name), help, gauge.clone());
            }
        }
        Self { registry, requests, latency, resident, recent }
    }

    pub fn record(&self, route: &str, status: StatusCode, source: Option<Source>, time: Duration) {
        let source = source.map_or("none", Into::into);
        self.requests
            .get_or_create(&Labels { route: route.to_owned(), status: status.as_u16(), source })
            .inc();
        self.latency.get_or_create(&[("route", route.to_owned())]).observe(time.as_secs_f64());
    }

    pub fn text(&self, solves: &Solves) -> String {
        self.recent.set(solves.recent.weight().cast_signed());
        self.resident.set(resident_bytes().unwrap_or(0).cast_signed());
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("a string takes any text");
        // The encoder writes OpenMetrics. In Prometheus's own format, a counter is declared with
        // the suffix that its samples have.
        let counters =
            text.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.strip_suffix(" counter"));
        counters.fold(text.clone(), |text, name| {
            text.replace(&format!(" {name} "), &format!(" {name}_total "))
        })
    }
}

pub(super) fn logs_access() -> bool {
    tracing::enabled!(target: "access", tracing::Level::DEBUG)
}

pub(super) fn log_access(method: &Method, uri: &Uri, status: StatusCode, time: Duration) {
    // A string field is quoted and escaped, so a request cannot forge a line.
    tracing::debug!(target: "access", %method, uri = uri.to_string(), status = status.as_u16(), ?time);
}

fn resident_bytes() -> Option<u64> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    Some(system.process(pid)?.memory())
}
