# Sourced by the `run*` scripts: changes to the checkout's root and installs the test dependencies.

set -euo pipefail
cd "$(dirname "$0")/.."
# One target directory for all packages, so that they share their dependencies.
declare -x CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"

declare -ra DEBIAN_PACKAGES=(
    gcc g++ libc6-dev opencl-c-headers ocl-icd-opencl-dev pocl-opencl-icd oclgrind clinfo valgrind
)

# Prints a command and runs it.
run_step() {
    echo "[${SECONDS} s] $*" >&2
    "$@"
}

run_generator() {
    cargo run --quiet --locked -- "$@"
}

install_debian_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "apt-get is not available; install the equivalents of: $*" >&2
        return
    fi
    local -a missing_packages=() sudo_prefix=()
    local package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing_packages+=("$package")
    done
    ((${#missing_packages[@]})) || return 0
    ((EUID == 0)) || sudo_prefix=(sudo)
    run_step "${sudo_prefix[@]}" apt-get update -qq
    run_step "${sudo_prefix[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing_packages[@]}"
}

# Tests never download a release, so this caches each one that is in neither mirror nor cache.
fetch_releases() {
    local releases tag errors
    releases=$(run_generator list releases --offline)
    while read -r tag _; do
        run_generator list versions --release "$tag" --offline &>/dev/null && continue
        if ! errors=$(run_generator list versions --release "$tag" 2>&1 >/dev/null); then
            printf '%s\nTests that need a missing release will be skipped.\n' "$errors" >&2
            return
        fi
    done <<<"$releases"
    for tag in v3.0.19 v3.1.1; do
        if ! errors=$(run_generator list versions --release "$tag" --spec release 2>&1 >/dev/null); then
            printf '%s\nTests that need its specification will be skipped.\n' "$errors" >&2
        fi
    done
}

# A script that another one calls does not repeat these steps.
if [[ ! -v OPENCL_TESTS_ARE_PREPARED ]]; then
    install_debian_packages "${DEBIAN_PACKAGES[@]}"
    run_step cargo build --locked
    run_step fetch_releases
    declare -x OPENCL_TESTS_ARE_PREPARED=1
fi
