#!/usr/bin/env bash
# Loads the service with wrk on loopback: /healthz and random mid-game lookups, in turns.
# Usage: scripts/load.sh [SECONDS_PER_TURN]    Needs wrk, curl and a release build.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-2}
log=$(mktemp)

target/release/can-i-win serve --listen 127.0.0.1:0 2>"$log" &
server=$!
trap 'kill "$server"; rm -f "$log"' EXIT
until url=$(grep -o 'http://.*' "$log"); do
  kill -0 "$server"
  sleep 0.05
done

rate() {
  local report
  report=$(wrk --threads 1 --connections 32 --duration "${seconds}s" --script scripts/load.lua "$url" -- "$1")
  if grep -E 'Non-2xx|Socket errors' <<<"$report" >&2; then
    return 1
  fi
  awk '/Requests\/sec/ { printf "%d", $2 }' <<<"$report"
}

# Many short turns, so that a busy spell of the machine hits both alike.
all_health=0 all_lookups=0
for _ in {1..15}; do
  health=$(rate health)
  lookups=$(rate lookups)
  all_health=$((all_health + health)) all_lookups=$((all_lookups + lookups))
  memory=$(ps -o rss= -p "$server")
  echo "healthz $health/s, lookups $lookups/s, resident $((memory / 1024)) MiB"
done
echo "lookups reach $((100 * all_lookups / all_health))% of the rate of healthz"

# Clients that post a batch with huge answers, read a byte of it and leave.
batch=$(printf '{"m":1000,"t":600000},%.0s' {1..20000})
for _ in {1..20}; do
  (curl --silent --data-binary @- "$url/v1/batch" <<<"[${batch%,}]" | head -c 1 >/dev/null) &
done
slowest=$(for _ in {1..50}; do
  curl --silent --output /dev/null --write-out '%{time_total}\n' "$url/healthz"
done | sort -n | tail -n 1)
echo "beside 20 abandoned batches, the slowest healthz took $slowest s"
