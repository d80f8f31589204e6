#!/usr/bin/env bash
# Runs the solver's tests for Arm under qemu and the tests for Windows under Wine, and type-checks for macOS.
# Needs micromamba, and Debian's qemu-user, llvm, gcc-aarch64-linux-gnu, wine, wine64 and
# gcc-mingw-w64-x86-64-win32.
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

# conda-forge has no standard library for this target, so it is built from its source.
windows() (
  target=x86_64-pc-windows-gnu
  prefix=$CARGO_TARGET_DIR/rust-$target
  [[ -d $prefix ]] || micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge \
    rust=1.95 rust-src=1.95
  export PATH=$prefix/bin:$PATH RUSTC_BOOTSTRAP=1
  lib=$prefix/lib/rustlib/$target/lib
  mkdir -p "$lib"
  for object in rsbegin rsend; do
    rustc --target $target --emit obj -o "$lib/$object.o" \
      "$prefix/lib/rustlib/src/rust/library/rtstartup/$object.rs"
  done
  # Wine 8 lacks the library from which Rust takes random numbers.
  x86_64-w64-mingw32-gcc -shared -x c -o "$lib/bcryptprimitives.dll" - <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
END
  export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEPATH=$lib WINEDEBUG=-all LC_ALL=C.UTF-8
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
  wine winecfg -v win10
  cargo_test=(cargo test --locked "-Zbuild-std=std,test,panic_unwind" --target "$target")
  # Two tests of `judge` need a rustc that runs on Windows. Those for three other languages stand in.
  "${cargo_test[@]}" --lib --tests -- --skip judge::rust_solutions --skip judge::a_failure
  languages=$CARGO_TARGET_DIR/windows-languages
  [[ -d $languages ]] || CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$languages" \
    --channel conda-forge --platform win-64 python=3.12 nodejs openjdk
  WINEPATH="$lib;$languages;$languages/Library/lib/jvm/bin" \
    "${cargo_test[@]}" --test cli -- --ignored judge::python judge::java
)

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
