# shellcheck shell=bash
# Makes conda environments inside the checkout. Source this with `root` set to the checkout.
: "${root:?}"

readonly micromamba_url=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-linux-64
readonly micromamba_sha256=9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b
readonly fetched_micromamba=$root/.env.tools/micromamba

say() { printf 'gridlens: %s\n' "$*" >&2; }
have() { type -P "$1" >/dev/null; }
holds() { [[ -f $1 && $(<"$1") == "$2" ]]; }

fail() {
  say "$@"
  exit 1
}

fetch_micromamba() {
  local url=${GRIDLENS_MICROMAMBA_URL:-$micromamba_url} draft=$fetched_micromamba.part
  [[ $(uname -m) == x86_64 ]] || fail "Install micromamba, mamba or conda for this $(uname -m) machine, then try again."
  local download=(curl --fail --location --progress-bar --connect-timeout 20 --speed-limit 100 --speed-time 60 --output)
  if ! have curl; then
    have wget || fail "Install one of curl, wget, micromamba, mamba or conda, then try again."
    download=(wget --timeout=20 --tries=2 --output-document)
  fi
  say "No micromamba, mamba or conda here; fetching $url"
  mkdir -p "${draft%/*}"
  if ! "${download[@]}" "$draft" "$url"; then
    rm -f "$draft"
    fail "The download failed. Check the network, or set GRIDLENS_MICROMAMBA_URL to a mirror of that file."
  fi
  if [[ $(sha256sum <"$draft") != "$micromamba_sha256 "* ]]; then
    rm -f "$draft"
    fail "The download has the wrong SHA-256 checksum, so it was deleted unused."
  fi
  chmod +x "$draft"
  mv "$draft" "$fetched_micromamba"
}

# Sets `installer`. A shell that ran `conda init` may have only a function and one of these variables.
find_installer() {
  local candidate
  for candidate in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}" "$fetched_micromamba"; do
    if installer=$(type -P "$candidate"); then return; fi
  done
  fetch_micromamba
  installer=$fetched_micromamba
}

# The installer applies channel_alias, custom_channels and mirrored_channels itself. This finds the remaining way to
# name a mirror: its address in the list of channels.
conda_forge_channel() {
  local channels pattern='[a-z]+://[^[:space:]]*/conda-forge/?([[:space:]]|$)'
  channels=$("$installer" config list channels 2>/dev/null || "$installer" config --show channels 2>/dev/null || true)
  if [[ $channels =~ $pattern ]]; then echo "${BASH_REMATCH[0]%[[:space:]]}"; else echo conda-forge; fi
}

# The dependencies in an environment file, one a line.
packages_in() { sed -n 's/ *#.*//; /^dependencies:/,$ s/^ *- //p' "$1"; }

# conda's compilers break when their own path holds a space or the like, so such a checkout links to a plainer place.
real_home_of() {
  local unusable='[][[:space:]"'\''\\$`&|;:,#%()<>*?!{}]' sum
  if [[ ! $1 =~ $unusable ]]; then
    echo "$1"
    return
  fi
  sum=$(cksum <<<"$1")
  local elsewhere=${XDG_CACHE_HOME:-$HOME/.cache}/gridlens/env-${sum%% *}
  [[ ! $elsewhere =~ $unusable ]] || fail "Move the checkout to a path without spaces or punctuation: $root"
  echo "$elsewhere"
}

# ensure_environment FOLDER PACKAGES [HEADING] sets `prefix`. The stamp is written last and names the place, so an
# environment that was interrupted, is outdated or has been moved is made again.
ensure_environment() {
  local folder=$1 packages=$2 list
  prefix=$(real_home_of "$folder") || exit
  local stamp=$prefix$'\n'$packages
  holds "$folder/.complete" "$stamp" && return
  find_installer
  say "${3:-}Making the environment $prefix with ${installer##*/}. This downloads once and takes a few minutes."
  rm -rf "$folder" "$prefix"
  mapfile -t list <<<"$packages"
  "$installer" create --yes --prefix "$prefix" --override-channels --channel "$(conda_forge_channel)" "${list[@]}" ||
    fail "The environment could not be made. Check the network and the free disk space, then try again."
  [[ $prefix == "$folder" ]] || ln -s "$prefix" "$folder"
  echo "$stamp" >"$folder/.complete"
}

# ensure_node_modules FOLDER installs what its package.json lists, beside the TypeScript that imports it.
ensure_node_modules() {
  holds "$1/node_modules/.complete" "$(<"$1/package.json")" && return
  rm -rf "$1/node_modules"
  npm install --prefix "$1" --no-package-lock --ignore-scripts --no-audit --no-fund >&2 ||
    fail "npm could not install the page's libraries. Check the network, then try again."
  cp "$1/package.json" "$1/node_modules/.complete"
}
