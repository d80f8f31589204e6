//! What an operator can watch: Prometheus metrics, and the access log.

use std::time::Duration;

use axum::http::{Method, StatusCode, Uri};
use prometheus_client::{
    encoding::{EncodeLabelSet, text::encode},
    metrics::{
        counter::Counter,
        family::Family,
        gauge::ConstGauge,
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
    requests: Family<Labels, Counter>,
    latency: Family<[(&'static str, String); 1], Histogram>,
}

impl Metrics {
    pub fn new() -> Self {
        let buckets = || Histogram::new(exponential_buckets(0.0001, 4.0, 11));
        Self { requests: Family::default(), latency: Family::new_with_constructor(buckets) }
    }

    pub fn record(&self, route: &str, status: StatusCode, source: Option<Source>, time: Duration) {
        let source = source.map_or("none", Into::into);
        self.requests
            .get_or_create(&Labels { route: route.to_owned(), status: status.as_u16(), source })
            .inc();
        self.latency.get_or_create(&[("route", route.to_owned())]).observe(time.as_secs_f64());
    }

    /// Every metric as it stands now. `memory` is the limit of the process.
    pub fn text(&self, solves: &Solves, memory: u64) -> String {
        let (mut registry, counts) = (Registry::with_prefix("can_i_win"), &solves.counts);
        let help = "Requests by route, status and the answer's source";
        registry.register("requests", help, self.requests.clone());
        let help = "Time until a reply starts";
        registry.register("request_duration_seconds", help, self.latency.clone());
        for (name, help, counter) in [
            ("cache_hits", "Questions that a recent solve answered", &counts.hits),
            ("solves", "Questions that started a solve", &counts.started),
            ("solves_shared", "Questions that joined a solve in flight", &counts.shared),
            ("solves_abandoned", "Solves that lost all their clients", &counts.abandoned),
        ] {
            registry.register(name, help, counter.clone());
        }
        let mut gauge = |name: &str, help: &str, value: u64| {
            registry.register(name, help, ConstGauge::new(value.try_into().unwrap_or(i64::MAX)));
        };
        let resident = resident_bytes().unwrap_or(0);
        gauge("resident_memory_bytes", "The process's resident memory", resident);
        gauge("memory_limit_bytes", "The limit on it", memory);
        gauge("cache_bytes", "The size of the recent solves", solves.recent.weight());
        for queue in &solves.queues {
            for (state, count) in ["waiting", "running"].into_iter().zip(queue.load()) {
                let help = format!("Solves that are {state} in this queue");
                gauge(&format!("queue_{}_{state}", queue.name), &help, count as u64);
            }
        }
        let mut text = String::new();
        encode(&mut text, &registry).expect("a string takes any text");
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
