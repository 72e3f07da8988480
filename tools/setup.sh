# shellcheck shell=bash
# Finds or installs the tools that ./run needs. What is on the PATH is used where it will do; the
# rest goes to a cache outside the checkout, which other clones share.

tools="${HEATWEAVE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/heatweave}"
wasm=wasm32-unknown-unknown
rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
node=26
trunk=0.22.1

has() { command -v "$1" >/dev/null; }

fail() {
  echo "$1" >&2
  exit 1
}

# Puts conda-forge packages on the PATH, in a folder named by the first argument.
from_conda() {
  local prefix="$tools/$1"
  shift
  if [ ! -e "$prefix/.complete" ]; then
    has micromamba || return 1
    echo "Installing $* from conda-forge" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return 1
    touch "$prefix/.complete"
  fi
  PATH="$prefix/bin:$PATH"
}

# Puts one version of a crate's program on the PATH. Further arguments go to Cargo.
from_cargo() {
  local crate=$1 version=$2 program=$3 root="$tools/$1-$2"
  shift 3
  if [ ! -x "$root/bin/$program" ]; then
    echo "Building $crate $version, once" >&2
    cargo install --quiet --locked --root "$root" --version "$version" --bin "$program" "$@" "$crate"
  fi
  PATH="$root/bin:$PATH"
}

# Puts Python packages on the PATH, installing them again when their list changes.
from_pip() {
  local environment="$tools/$1" list=$2
  if ! cmp -s "$list" "$environment/list.txt"; then
    has python3 || fail "Python 3 is needed for this command."
    python3 -m venv "$environment"
    "$environment/bin/pip" install --quiet --requirement "$list"
    cp "$list" "$environment/list.txt"
  fi
  PATH="$environment/bin:$PATH"
}

has_rust() {
  has rustc || return 1
  [ "$(rustc --version | cut -d. -f2)" -ge "${rust#1.}" ] && [ -d "$(rustc --print target-libdir --target $wasm)" ]
}

set_up_rust() {
  has_rust && return
  if [ ! -e "$tools/rust-$rust/.complete" ] && has rustup; then
    rustup target add $wasm >/dev/null 2>&1 && has_rust && return
  fi
  from_conda "rust-$rust" "rust>=$rust" "rust-std-$wasm>=$rust" ||
    fail "Heatweave needs Rust $rust or later with the $wasm target. Run 'rustup update', or install rustup."
}

set_up_build() {
  set_up_rust
  # Trunk only starts other programs, so it is built in the way that is quickest.
  [ "$(trunk --version 2>/dev/null)" = "trunk $trunk" ] || CARGO_PROFILE_DEV_DEBUG=false from_cargo trunk $trunk trunk --debug
  local bindgen
  bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $bindgen" ] ||
    from_cargo wasm-bindgen-cli "$bindgen" wasm-bindgen
}

as_root_install() {
  [ "$(id -u)" = 0 ] && has apt-get && apt-get update -qq && apt-get install -y -qq "$@" >/dev/null
}

set_up_browser() {
  [ "$(node --print "parseInt(process.versions.node) >= $node" 2>/dev/null)" = true ] ||
    from_conda "node-$node" "nodejs>=$node" || fail "The browser tests need Node.js $node or later."
  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --silent --no-audit --no-fund
  [ -n "${CHROMIUM:-}" ] || has chromium || has chromium-browser || has google-chrome ||
    as_root_install chromium fonts-liberation || npx playwright-core install chromium
}

set_up_firefox() {
  [ -n "${FIREFOX:-}" ] || has firefox || has firefox-esr || as_root_install firefox-esr ||
    from_conda firefox firefox || fail "The tests need Firefox: install it, or name it in FIREFOX."
}

# Where Debian's WebKitGTK cannot be installed, its test is skipped.
set_up_webkit() {
  { has WebKitWebDriver && has xvfb-run; } || as_root_install --no-install-recommends webkit2gtk-driver xvfb xauth || true
}

# Where Debian's builds cannot be installed, the test that runs the exported R scripts is skipped.
set_up_r() {
  Rscript -e 'for (name in c("edgeR", "DESeq2")) find.package(name)' >/dev/null 2>&1 ||
    as_root_install --no-install-recommends r-bioc-edger r-bioc-deseq2 || true
}

set_up_poppler() {
  has pdftotext || as_root_install --no-install-recommends poppler-utils || from_conda poppler poppler ||
    fail "The tests need Poppler's pdftotext."
}

set_up_linters() {
  from_pip linters tools/linters.txt
  has shellcheck || from_conda shellcheck shellcheck || as_root_install shellcheck ||
    fail "The tests need ShellCheck."
}

set_up_peers() {
  set_up_r
  Rscript -e 'for (name in c("e1071", "kohonen", "WGCNA", "ConsensusClusterPlus", "parmigene")) find.package(name)' >/dev/null 2>&1 ||
    as_root_install --no-install-recommends r-cran-e1071 r-cran-kohonen r-cran-wgcna r-bioc-consensusclusterplus \
      r-cran-parmigene libopenblas0-pthread || echo "Install those R packages to compare with them." >&2
  from_pip peers bench/peers/requirements.txt
  has mcl || as_root_install mcl || echo "Install mcl to compare with it." >&2
  # pcst_fast gives wrong answers under NumPy 2, so it has an environment of its own.
  (from_pip pcst bench/peers/pcst.txt) || echo "pcst_fast could not be installed." >&2
  export PCST_PYTHON="$tools/pcst/bin/python"
  [ bench/node_modules/.package-lock.json -nt bench/package-lock.json ] ||
    npm ci --prefix bench --silent --no-audit --no-fund --ignore-scripts
}
