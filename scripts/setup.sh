# shellcheck shell=bash
# Sourced by the other scripts: installs missing Debian packages and builds.
# Everything here talks on standard error, which leaves standard output to spinctl.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

BUILD_PACKAGES=(gcc libc6-dev make cmake pkg-config libuv1-dev libcjson-dev libsqlite3-dev
  libglib2.0-dev libzstd-dev libarchive-dev libcsv-dev libsystemd-dev libseccomp-dev
  libmimalloc-dev libmicrohttpd-dev libjs-codemirror spin tcc bubblewrap)

# install_packages [MORE...]
install_packages() {
  local package missing=() as_root=()
  for package in "${BUILD_PACKAGES[@]}" "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}"; } >&2; then
    echo "Ask an administrator to run: apt-get install ${missing[*]}" >&2
    return 2
  fi
}

# build FOLDER TARGET... shows the tools' output only if they fail.
build() {
  local folder=$1 log
  shift
  [[ -x $folder/spinctl ]] || echo "Building in $folder" >&2
  if ! log=$({ [[ -f $folder/cmake_install.cmake ]] || cmake -S "$root" -B "$folder"; } 2>&1 &&
    cmake --build "$folder" --parallel "$(nproc)" --target "$@" 2>&1); then
    echo "$log" >&2
    return 2
  fi
}
