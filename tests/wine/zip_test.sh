#!/usr/bin/env bash
# zip_test.sh ZIP MOCKS: tries the download for Windows under wine. `./run windows test` runs this.
set -euo pipefail

root=$(dirname "$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")")
source "$root/scripts/lib/environment.sh"
have wine || fail "This test needs wine, Xvfb, xdotool and poppler-utils."
zip=$1 mocks=$2
scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
unset WAYLAND_DISPLAY GRIDLENS_NVCC CUDA_PATH

clear_up() {
  wineserver --kill || true
  wineserver --wait || true
  [[ ! ${xvfb:-} ]] || kill "$xvfb" || true
  rm -rf "$scratch"
}
trap clear_up EXIT

# The limit only ends a hang, so it is far above what a busy machine needs.
eventually() {
  local end=$((SECONDS + 300))
  until "$@"; do ((SECONDS < end)) && sleep 0.5 || return; done
}

gridlens() { timeout 300 wine "$app/gridlens.com" "$@" </dev/null; }

# expect STATUS TEXT ARGUMENTS...
expect() {
  local status=0
  gridlens "${@:3}" >said.txt 2>&1 || status=$?
  if ((status != $1)) || ! grep -qF -- "$2" said.txt; then
    fail "gridlens ${*:3} should exit with $1 and say \"$2\". It exited with $status and said: $(<said.txt)"
  fi
}

start_wine() {
  Xvfb -displayfd 3 -noreset -screen 0 1600x900x24 -nolisten tcp -fbdir "$scratch" 3>display 2>xvfb.log &
  xvfb=$!
  eventually test -s display || fail "Xvfb did not start: $(<xvfb.log)"
  export DISPLAY=:$(($(<display)))
  mkdir "$WINEPREFIX"
  wineserver --persistent
  timeout 900 wine wineboot --init >wineboot.log 2>&1 || fail "wine did not start: $(<wineboot.log)"
}

# wine has DLLs that a new Windows lacks, such as Microsoft's C++ runtime.
check_files() {
  local name windows='advapi32|api-ms-win-(crt|core)-.*|bcrypt|comdlg32|dbghelp|gdi32|imm32|iphlpapi|kernel32|ole32|shell32|user32|userenv|windowscodecs|ws2_32'
  x86_64-w64-mingw32-objdump -p "$app"/*.{exe,com,dll} >headers.txt
  while read -r name; do
    [[ -f $app/$name || ${name,,} =~ ^($windows)\.dll$ ]] || fail "Neither the zip nor Windows has $name."
  done < <(sed -n 's/.*DLL Name: //p' headers.txt)
  x86_64-w64-mingw32-objdump -p "$app/gridlens.exe" >headers.txt
  grep -q '^Subsystem.*Windows GUI' headers.txt || fail "gridlens.exe would open a console."
  grep -q 'GNU LESSER GENERAL PUBLIC LICENSE' "$app/third_party/licences.txt" || fail "The licences are missing."
}

check_launches() {
  local cases=$root/tests/cli/launches.jsonl arguments status wrong
  while IFS=$'\t' read -ra arguments; do
    status=0
    gridlens report --json --engine cpu "${arguments[@]}" 2>>errors.txt || status=$?
    echo "$status"
  done < <(jq --raw-output '.args | join("\t")' "$cases") >reports.json
  wrong=$(jq --null-input --slurpfile cases "$cases" --slurpfile got reports.json '
    $cases | to_entries[] | .key as $i | .value
    | select(.exit != $got[2 * $i + 1] or any(.expect | to_entries[]; .value != $got[2 * $i][.key])) | .name')
  [[ ! $wrong ]] || fail "These launches gave other answers: $wrong"
  expect 2 "--no-such-flag" report --no-such-flag
  expect 1 "像素" report --engine cpu --grid floor --lang zh
}

check_figures() {
  local format
  for format in svg pdf png; do
    echo "an older file" >"图 1.$format"
    gridlens export --engine cpu --lang zh --grid floor -o "图 1.$format" >said.txt 2>&1 || fail "No $format: $(<said.txt)"
  done
  rsvg-convert "图 1.svg" >/dev/null
  pdftotext "图 1.pdf" figure.txt
  grep -q "线程" figure.txt || fail "The PDF has no Chinese text."
  expect 0 "result=PASS" report --engine cpu --image "图 1.png"
}

check_images() {
  local image
  for image in "$root"/tests/images/samples/*; do expect 0 "result=PASS" report --engine cpu --image "Z:$image"; done
}

check_kernels() {
  cp "$root/assets/generated/examples/reduction.ptx" "归约 1.ptx"
  expect 0 "kernel=" report --kernel "归约 1.ptx"
  expect 0 "kernel=" report --example matrix-product
  expect 3 "WSL 2" run main.cu

  mkdir "作业"
  tee "作业/张三 (1).cu" "作业/李四.cu" <"$root/assets/examples/vector-add.cu" >right.cu
  echo "// changed, or it would be taken for the example" | tee -a right.cu 作业/*.cu >/dev/null
  expect 3 "needs nvcc" report --kernel right.cu
  local -x WINEPATH=Z:$mocks
  expect 3 "x64 Native Tools" report --kernel right.cu
  MOCK_PTX=Z:$root/assets/generated/examples/vector-add.ptx gridlens mark --reference right.cu "作业" -o "成绩.csv" >said.txt 2>&1 || true
  [[ $(grep -c ',pass,' "成绩.csv") == 2 ]] || fail "mark did not pass both files: $(cat said.txt "成绩.csv")"
}

check_driver() {
  expect 0 "No NVIDIA driver was found." report
  local -x WINEPATH=Z:$mocks
  MOCK_DRIVER=old expect 0 "supports CUDA 11.4" report
  expect 0 "too little pinned memory" report
  expect 3 "too little pinned memory" report --engine cuda
}

check_device() {
  timeout 300 wine "$mocks/device_tests.exe" --gtest_brief=1 </dev/null >said.txt 2>&1 || fail "The device's tests fail: $(<said.txt)"
}

screen_is_drawn() { (($(tail -c $((1600 * 900 * 4)) "$scratch/Xvfb_screen0" | od -An -tx4 -w4 | sort -u | wc -l) > 200)); }

check_window() {
  wine "$app/gridlens.exe" --lang zh </dev/null >window.log 2>&1 &
  eventually xdotool search --onlyvisible --name '^gridlens$' >/dev/null || fail "No window opened: $(<window.log)"
  eventually screen_is_drawn || fail "The window stayed blank: $(<window.log)"
}

mkdir "$scratch/下载 和 文档"
cd "$scratch/下载 和 文档"
cmake -E tar xf "$zip"
app=$PWD/$(basename "$zip" .zip)
start_wine
for check in files launches figures images kernels device driver window; do
  "check_$check"
  say "Windows check passed after $SECONDS s: $check"
done
