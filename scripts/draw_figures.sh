#!/usr/bin/env bash
# Redraws the committed pictures of the frontier table. Needs a release build.
set -euo pipefail
cd "$(dirname "$0")/.."

draw() {
  target/release/can-i-win plot @frontier --out "output/frontier/$1.png" "${@:2}"
}

draw outcome --value outcome
draw rounds-even --value outcome --x rounds --rows even
draw rounds-odd --value outcome --x rounds --rows odd
draw endgames --value advantage --x slack --slack 0..170 --rows even
draw laws --value laws
draw reuse --value reuse --x rounds
