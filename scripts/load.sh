#!/usr/bin/env bash
# Loads the service with wrk on loopback: /healthz and random mid-game lookups, in turns.
# Usage: scripts/load.sh [SECONDS_PER_TURN]    Needs wrk and a release build.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-5}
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

for _ in 1 2 3; do
  health=$(rate health)
  lookups=$(rate lookups)
  memory=$(ps -o rss= -p "$server")
  echo "healthz $health/s, lookups $lookups/s, ratio $((100 * lookups / health))%, resident $((memory / 1024)) MiB"
done
