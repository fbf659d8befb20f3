#!/usr/bin/env bash
# run_test.sh NAME runs test_NAME: ./run in a copy of the checkout, on a PATH with only mocks and basic tools.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
scratch=$(readlink -f "$(TMPDIR=/tmp mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
checkout=$scratch/checkout log=$scratch/log out=$scratch/out err=$scratch/err
mkdir "$checkout" "$scratch/bin" "$scratch/home"
cp -r "$here"/../../{run,scripts,environment.yml} "$checkout"
cd "$scratch"

skip() {
  echo "This test needs $1."
  [[ -v CI ]] || exit 77
  exit 1
}
real() { for tool; do ln -s "$(type -P "$tool")" bin/ || skip "$tool"; done; }
mock() { for tool; do cp "$here/mock" "bin/$tool"; done; }
real bash cat chmod cksum cp dirname flock grep head ln mkdir mv nproc readlink rm sed sha256sum sort tail timeout \
  touch uname

driver() {
  printf '#!/usr/bin/env bash\necho nvidia-smi >>%q\necho %q\n' "$log" "$1" >bin/nvidia-smi
  chmod +x bin/nvidia-smi
}

# Puts the mock where ./run downloads from, and its checksum in the place of the pinned one.
publish_micromamba() {
  [[ $(uname -m) == x86_64 ]] || skip x86-64
  cp "$here/mock" release
  sed -i "s/sha256=.*/sha256=$(sha256sum <release | cut -c1-64)/" "$checkout/scripts/lib/environment.sh"
}

failed() {
  echo "FAILED at line ${BASH_LINENO[1]}: $1"
  tail -n 50 "$log" "$out" "$err"
  exit 1
}

# exits STATUS [VARIABLE=VALUE]... COMMAND...
exits() {
  local status=0
  : >"$log"
  env -i PATH="$scratch/bin" HOME="$scratch/home" MOCK_LOG="$log" GRIDLENS_MICROMAMBA_URL="file://$scratch/release" \
    "${@:2}" <<<typed >"$out" 2>"$err" || status=$?
  [[ $status == "$1" ]] || failed "exit status $status, not $1"
}
has() { grep -qF -- "$2" "$1" || failed "${1##*/} lacks: $2"; }
lacks() { ! grep -qF -- "$2" "$1" || failed "${1##*/} has: $2"; }

test_passes_on_arguments_folder_input_and_status() {
  mock micromamba
  ln -s "$checkout/run" link
  exits 3 MOCK_STATUS=3 CXX=mine ./link report --image "我的 图.png" '' '9*5'
  has "$log" "gridlens [report][--image][我的 图.png][][9*5]"
  has "$err" "installer progress"
  has "$err" "compiler progress"
  lacks "$out" progress
  has "$out" "in $scratch with CXX=mine and input typed"
}

test_builds_the_app_alone_and_brings_nvcc_without_a_gpu() {
  mock micromamba
  exits 0 "$checkout/run" build
  has "$log" "[--prefix][$checkout/.env][--override-channels][--channel][conda-forge][cxx-compiler]"
  has "$log" "[cuda-version =12.9][cuda-nvcc]"
  has "$log" "cmake [--build][$checkout/build][--target][gridlens]"
  lacks "$log" "[all]"
  lacks "$log" "gridlens ["
}

test_builds_and_runs_the_tests() {
  mock micromamba
  exits 0 "$checkout/run" test -R Png
  has "$log" "[$checkout/build][--target][all]"
  has "$log" "ctest [--preset][cuda][--parallel][$(env -i nproc)][-R][Png]"
  exits 1 MOCK_FAILS="ctest --preset" "$checkout/run" test asan
  has "$log" "[$checkout/build-asan][--target][all]"
  has "$log" "ctest [--preset][asan]"
}

test_second_run_only_builds_and_starts() {
  mock micromamba
  driver "CUDA Version: 12.4"
  exits 0 "$checkout/run"
  rm bin/micromamba
  exits 0 "$checkout/run"
  for work in mamba nvidia-smi "[--preset]" "[clean]"; do lacks "$log" "$work"; done
  has "$log" "gridlens ["
}

test_first_run_numbers_its_steps_and_later_ones_do_not() {
  mock micromamba
  exits 0 "$checkout/run"
  for step in "1 of 3: Making the environment" "2 of 3: Configuring" "3 of 3: Compiling"; do has "$err" "Step $step"; done
  has "$err" "compiler progress [%p"
  exits 0 "$checkout/run"
  lacks "$err" Step
}

test_caches_objects_in_the_checkout_unless_the_user_has_a_cache() {
  mock micromamba
  exits 0 "$checkout/run"
  has "$err" "ccache in $checkout/.env.ccache"
  exits 0 CCACHE_DIR="$scratch/mine" "$checkout/run"
  has "$err" "ccache in $scratch/mine"
}

test_failed_build_starts_no_old_binary() {
  mock micromamba
  exits 0 "$checkout/run"
  exits 1 MOCK_FAILS="cmake --build" "$checkout/run"
  lacks "$log" "gridlens ["
}

test_takes_mamba_or_conda() {
  for installer in mamba conda; do
    mock $installer
    exits 0 "$checkout/run"
    has "$log" "$installer [create]"
    rm -r "$checkout/.env"
    mv bin/$installer home/
  done
  exits 0 CONDA_EXE="$scratch/home/conda" "$checkout/run"
  has "$log" "conda [create]"
}

test_keeps_the_users_mirror() {
  mock conda
  exits 0 MOCK_CHANNEL=file:///mirror/conda-forge/ "$checkout/run"
  has "$log" "[--channel][file:///mirror/conda-forge/]"
}

test_fetches_micromamba_once() {
  real curl
  publish_micromamba
  exits 0 "$checkout/run"
  has "$log" "micromamba [create]"
  rm -r release "$checkout/.env"
  exits 0 "$checkout/run"
  has "$log" "micromamba [create]"
}

test_fetches_micromamba_with_wget() {
  publish_micromamba
  exits 1 "$checkout/run"
  has "$err" "Install one of curl, wget"
  mock wget
  exits 0 "$checkout/run"
  has "$log" "micromamba [create]"
}

test_refuses_a_changed_or_missing_download() {
  real curl
  publish_micromamba
  echo "# changed" >>release
  for _ in first second; do
    exits 1 "$checkout/run"
    has "$err" "wrong SHA-256"
    lacks "$log" micromamba
  done
  rm release
  exits 1 "$checkout/run"
  has "$err" "The download failed"
}

test_redoes_an_interrupted_environment() {
  mock micromamba
  exits 1 MOCK_FAILS="micromamba create" "$checkout/run"
  has "$err" "could not be made"
  exits 0 "$checkout/run"
  has "$log" "[create]"
}

test_redoes_an_outdated_environment() {
  mock micromamba
  exits 0 "$checkout/run"
  echo "  - another >=2 # why" >>"$checkout/environment.yml"
  exits 0 "$checkout/run"
  has "$log" "[another >=2]"
  has "$log" "[--fresh]"
}

test_follows_a_checkout_that_moves_to_a_path_with_spaces() {
  mock micromamba
  exits 0 "$checkout/run"
  mv "$checkout" moved
  exits 0 moved/run
  has "$log" "[--prefix][$scratch/moved/.env]"
  has "$log" "[--fresh]"
  mv moved "my 课程"
  exits 0 "my 课程/run"
  has "$log" "[--prefix][$scratch/home/.cache/gridlens/env-"
  exits 0 "my 课程/run"
  lacks "$log" "[create]"
  exits 1 XDG_CACHE_HOME="$scratch/a cache" "my 课程/run"
  has "$err" "Move the checkout"
}

test_fits_nvcc_and_gcc_to_the_driver() {
  mock micromamba
  while IFS='|' read -r says toolkit compiler; do
    driver "$says"
    exits 0 "$checkout/run"
    has "$log" "[cuda-version $toolkit]"
    has "$log" "[gxx $compiler]"
    rm -r "$checkout/.env"
  done <<'CASES'
NVIDIA-SMI 525.60.13  Driver Version: 525.60.13  CUDA Version: 12.0|>=12.0,<=12.0|<13
CUDA Version: 12.7|>=12.0,<=12.7|<14
CUDA UMD Version: 12.8|>=12.0,<=12.8|<15
CUDA Version: 13.0|=12.9|<15
Failed to initialize NVML|=12.9|<15
CASES
}

test_old_driver_gets_the_cpu_engine_until_it_is_updated() {
  mock micromamba
  driver "CUDA Version: 11.8"
  exits 0 "$checkout/run"
  has "$err" "runs CUDA 11.8"
  has "$log" "[-DGRIDLENS_CUDA=OFF]"
  lacks "$log" "[cuda-"
  driver "CUDA Version: 12.9"
  exits 0 "$checkout/run"
  has "$log" "[cuda-nvcc]"
  lacks "$log" "CUDA=OFF"
}

test_lets_the_user_choose_cuda() {
  mock micromamba
  exits 1 GRIDLENS_CUDA=twelve "$checkout/run"
  has "$err" "GRIDLENS_CUDA must be"
  exits 0 GRIDLENS_CUDA=off "$checkout/run"
  lacks "$log" "[cuda-"
  lacks "$log" "[libcurand"
}

"test_$1"
