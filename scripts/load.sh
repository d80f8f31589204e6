#!/usr/bin/env bash
# Loads the service with wrk on loopback: /healthz and random mid-game lookups, in turns.
# Usage: scripts/load.sh [SECONDS_PER_TURN]    Needs wrk and a release build.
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
