# shellcheck shell=bash
# Fetches the sources of libraries that conda-forge has only as Linux binaries. Source this after environment.sh.
: "${root:?}"

readonly sources=${GRIDLENS_SOURCES:-$root/.env.sources}

# GRIDLENS_DEBIAN_MIRROR, or else the mirror that this machine's own packages come from.
debian_mirror() {
  local mirror=${GRIDLENS_DEBIAN_MIRROR:-}
  # shellcheck disable=SC2016
  [[ $mirror ]] || mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$') ||
    fail "This machine's apt names no mirror of Debian. Set GRIDLENS_DEBIAN_MIRROR to the address of one."
  echo "$mirror"
}

# Lists and caches of its own leave the machine's apt untouched, and need no root.
private_apt() {
  local state=$sources/apt
  apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State=$state" \
    -o Dir::State::status=/dev/null -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)" -o Acquire::Retries=3 "$@"
}

list_debian_sources() {
  local keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror
  have apt-get || fail "This build takes its libraries' sources from Debian, which needs apt-get. Use Debian or Ubuntu," \
    "if only in a container, or copy $sources from a machine that has built it."
  [[ -f $keyring ]] || fail "Install the package debian-archive-keyring, which checks Debian's sources, then try again."
  mirror=$(debian_mirror) || exit
  mkdir -p "$sources/apt/lists/partial"
  printf "deb-src [signed-by=$keyring] %s %s main\n" "$mirror" "$1" >"$sources/apt/sources.list"
  private_apt update --no-list-cleanup --error-on=any || fail "The list of Debian $1 could not be fetched from $mirror"
}

# ensure_sources SUITE PACKAGE... leaves each package's upstream source, without Debian's patches, in $sources/PACKAGE.
ensure_sources() {
  local suite=$1 package draft unpacked listed=
  shift
  for package in "$@"; do
    [[ -d $sources/$package ]] && continue
    [[ $listed ]] || list_debian_sources "$suite"
    listed=yes draft=$sources/$package.part
    say "Fetching the source of $package from Debian $suite."
    rm -rf "$draft"
    mkdir -p "$draft/unpacked"
    (cd "$draft" && private_apt source --download-only --tar-only --only-source "$package") ||
      fail "The source of $package could not be fetched. Check the network, then try again."
    tar --extract --no-same-owner --directory "$draft/unpacked" \
      --file "$(find "$draft" -maxdepth 1 -name '*.orig.tar.*' ! -name '*.asc')"
    unpacked=("$draft"/unpacked/*)
    ((${#unpacked[@]} == 1)) || unpacked=("$draft/unpacked") # most archives hold one folder, but not all
    mv "${unpacked[0]}" "$sources/$package"
    rm -rf "$draft"
  done
}
