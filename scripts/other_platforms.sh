#!/usr/bin/env bash
# Runs the solver's tests for Arm under qemu, and type-checks the crate for Windows and macOS.
# Needs micromamba, and Debian's qemu-user, llvm, gcc-aarch64-linux-gnu and gcc-mingw-w64-x86-64.
# Usage: scripts/other_platforms.sh [arm] [windows] [macos]
set -euo pipefail
cd "$(dirname "$0")/.."
export CARGO_TARGET_DIR=$PWD/target/platforms

# Runs cargo from conda-forge's Rust of this version, which has the target's standard library.
cross() {
  local version=$1 target=$2 prefix=$CARGO_TARGET_DIR/rust-$2
  [[ -d $prefix ]] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge \
    "rust=$version" "rust-std-$target=$version"
  PATH=$prefix/bin:$PATH cargo "$3" --locked --ignore-rust-version --target "$target" "${@:4}"
}

arm() {
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
  export CC_aarch64_unknown_linux_gnu=aarch64-linux-gnu-gcc
  # conda-forge stops at 1.94 for this target, where a macro that sysinfo uses is not yet stable.
  RUSTC_BOOTSTRAP=1 RUSTFLAGS='-Zcrate-attr=feature(cfg_select)' \
    cross 1.94 aarch64-unknown-linux-gnu test --no-default-features --lib solver::
}

windows() {
  # The C libraries under polars are only built, never linked, so any compiler for Windows will do.
  export CC_x86_64_pc_windows_msvc=x86_64-w64-mingw32-gcc AR_x86_64_pc_windows_msvc=llvm-lib
  cross 1.95 x86_64-pc-windows-msvc check
}

macos() {
  # Here too they are never linked, so a compiler for another system will do, without Apple's flags.
  export CC_aarch64_apple_darwin=aarch64-linux-gnu-gcc AR_aarch64_apple_darwin=llvm-ar CRATE_CC_NO_DEFAULTS=1
  cross 1.96 aarch64-apple-darwin check
}

(($#)) || set -- arm windows macos
for platform; do
  case $platform in
    arm) arm ;;
    windows) windows ;;
    macos) macos ;;
    *) echo "usage: $0 [arm] [windows] [macos]" >&2 && exit 2 ;;
  esac
done
