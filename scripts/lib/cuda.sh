# shellcheck shell=bash
# Fits the CUDA toolkit of environment.yml to the NVIDIA driver. Source this after environment.sh.
: "${root:?}"

# The newest CUDA that the driver runs, such as 12.4; nothing without a working driver. nvidia-smi can take seconds
# to wake a GPU, and each driver brings its own copy, so its answer is kept for as long as the program is the same.
driver_cuda() {
  local smi program memo=$root/.env.tools/driver pattern='CUDA (UMD )?Version *: *([0-9]+\.[0-9]+)'
  smi=$(type -P nvidia-smi) || return 0
  program=$(cksum <"$smi")
  if [[ -f $memo && $(head -n 1 "$memo") == "$program" ]]; then
    tail -n 1 "$memo"
  elif [[ $(timeout 30 "$smi" 2>/dev/null) =~ $pattern ]]; then
    mkdir -p "${memo%/*}"
    printf '%s\n' "$program" "${BASH_REMATCH[2]}" >"$memo"
    echo "${BASH_REMATCH[2]}"
  fi
}

older() { [[ $1 != "$2" ]] && printf '%s\n' "$1" "$2" | sort --version-sort --check=quiet; }

# nvcc refuses a GCC that is newer than it knows.
first_unknown_gcc() {
  if older "$1" 12.4; then echo 13; elif older "$1" 12.8; then echo 14; else echo 15; fi
}

# The packages of environment.yml, one a line, with a toolkit that this machine can run, or with none.
packages_for_this_machine() {
  local packages pinned limit=${GRIDLENS_CUDA:-}
  [[ $limit =~ ^(|off|[0-9]+\.[0-9]+)$ ]] || fail "GRIDLENS_CUDA must be off or a version such as 12.4, not '$limit'."
  packages=$(packages_in "$root/environment.yml")
  pinned=$(sed -n 's/^cuda-version =//p' <<<"$packages")
  limit=${limit:-$(driver_cuda)}
  limit=${limit:-$pinned}
  if [[ $limit != off ]] && older "$limit" 12.0; then
    say "The NVIDIA driver runs CUDA $limit, and the CUDA engine needs 12.0 (driver 525). Using the CPU engine."
    limit=off
  fi
  if [[ $limit == off ]]; then
    grep -vE '^(cuda-|libcurand)' <<<"$packages"
  elif older "$limit" "$pinned"; then
    # A range, since some drivers name a version that no toolkit has.
    sed -e "s/^cuda-version .*/cuda-version >=12.0,<=$limit/" \
      -e "s/^gxx .*/gxx <$(first_unknown_gcc "$limit")/" <<<"$packages"
  else
    echo "$packages"
  fi
}
