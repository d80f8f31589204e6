#!/usr/bin/env bash
# Redraws the committed pictures of the built-in tables. Needs a release build.
set -euo pipefail
cd "$(dirname "$0")/.."

draw() {
  target/release/can-i-win plot "@${1%/*}" --out "output/$1.png" "${@:2}"
}

draw frontier/outcome --value outcome
draw frontier/rounds-even --value outcome --x rounds --rows even
draw frontier/rounds-odd --value outcome --x rounds --rows odd
draw frontier/endgames --value advantage --x slack --slack 0..170 --rows even
draw frontier/laws --value laws
draw frontier/reuse --value reuse --x rounds
draw frontier/plies --value plies
draw wide/outcome --value outcome
