# shellcheck shell=bash
# What the scripts share. Sourcing it also changes to the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
top=$PWD
jobs=$(getconf _NPROCESSORS_ONLN)
sanitized_cflags='-O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all'

die() { # MESSAGE
  echo "$(basename "$0"): $*" >&2
  exit 1
}

as_root() { # COMMAND...
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need PACKAGE...: installs the Debian packages that are missing. Elsewhere, configure names them.
need() {
  command -v dpkg-query >/dev/null || return 0
  local package missing=() native
  native=$(dpkg --print-architecture)
  for package; do
    local architecture=$native
    [[ $package != *:* ]] || architecture=${package#*:}
    [[ $(dpkg-query -Wf '${db:Status-Status}:${Architecture} ' "$package" 2>/dev/null) =~ \
      (^| )installed:(all|$architecture) ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

gnu_name_of() { # DEBIAN-ARCHITECTURE
  case $1 in
  amd64) echo x86_64-linux-gnu ;;
  arm64) echo aarch64-linux-gnu ;;
  *) die "there is no architecture '$1'; try amd64 or arm64" ;;
  esac
}

# need_build_packages [ARCHITECTURE]: another machine's is added to those that dpkg installs for.
# It gets no ISA-L, whose package would replace this machine's.
# shellcheck disable=SC2120 # most callers want this machine's
need_build_packages() {
  local libraries=(libc6-dev zlib1g-dev libxml2-dev libiberty-dev libpcre2-dev
    libxxhash-dev libmd-dev libelf-dev libunistring-dev libdeflate-dev libcmocka-dev)
  need gcc make autoconf automake pkg-config libisal-dev "${libraries[@]}"
  (($#)) && [[ $1 != "$(dpkg --print-architecture)" ]] || return 0
  local host
  host=$(gnu_name_of "$1")
  as_root dpkg --add-architecture "$1"
  need "gcc-${host//_/-}" "pkgconf:$1" "${libraries[@]/%/:$1}"
}

# configure_in DIRECTORY [CONFIGURE-ARGUMENT...]: does nothing unless the arguments are new.
configure_in() {
  local directory=$1
  shift
  [[ -x configure && -f Makefile.in ]] || autoreconf --install
  mkdir -p "$directory"
  if [[ ! -f $directory/Makefile || $(cat "$directory/.arguments" 2>/dev/null) != "$*" ]]; then
    (cd "$directory" && "$top/configure" --quiet "$@" && make -s clean >/dev/null)
    echo "$*" >"$directory/.arguments"
  fi
}

build_in() { # DIRECTORY [CONFIGURE-ARGUMENT...]
  configure_in "$@"
  make -s -C "$1" -j "$jobs" >/dev/null
}

build_sanitized() {
  build_in build/asan --enable-werror --enable-assert --without-isal CC="${FUZZ_CC:-clang}" \
    CFLAGS="$sanitized_cflags"
}

# copy_tree DIRECTORY: copies the working tree, but for what .gitignore names. The empty repository
# makes this work outside a clone too.
copy_tree() {
  need git
  git init -q "$1"
  git --git-dir="$1/.git" --work-tree=. ls-files -z --others --exclude-per-directory=.gitignore |
    tar -c --null -T - | tar -x --no-same-owner -C "$1"
  rm -rf "$1/.git"
}

need_test_packages() {
  need python3-pytest python3-pytest-xdist python3-bs4 python3-html5lib python3-selenium \
    chromium chromium-driver firefox-esr webkit2gtk-driver xvfb \
    fonts-dejavu-core g++ clang llvm libclang-rt-dev binutils git parallel lcov googletest \
    cmake meson ninja-build libtool autoconf-archive libxml2-utils bash-completion cargo-web \
    golang-go python3-pytest-cov libjacoco-java junit4 time
}

# need_from_conda PROGRAM: for what Debian lacks. Without it, the tests that use it report a skip.
need_from_conda() {
  local prefix=$HOME/.cache/covfold-$1
  if command -v micromamba >/dev/null && [[ ! -x $prefix/bin/$1 ]]; then
    micromamba create -q -y -p "$prefix" -c conda-forge "$1" ||
      echo "$1 could not be installed, so its tests are skipped." >&2
  fi
}

# Debian's jest conflicts with other builds of Node.js, which bring their own npm.
need_jest() {
  local prefix=$HOME/.cache/covfold-jest
  if ! command -v npm >/dev/null; then
    need jest
  elif [[ ! -x $prefix/node_modules/.bin/jest ]]; then
    npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$prefix" jest@29 ||
      echo "jest could not be installed, so its test is skipped." >&2
  fi
}

# commands_of PAGE WORD: prints the block of commands that has the word, for a test to run.
commands_of() {
  awk -v word="$2" '/^```sh$/ { block = ""; next }
    /^```$/ && index(block, word) { printf "%s", block; found = 1; exit }
    { block = block $0 "\n" }
    END { exit !found }' "$top/$1"
}
