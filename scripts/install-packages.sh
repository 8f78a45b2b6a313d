#!/usr/bin/env bash
# Installs the missing packages of the named groups in packages.txt.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=$(for group in "$@"; do sed -n "s/^$group: //p" packages.txt; done)
if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu, so install the equivalents of these yourself:" $packages >&2
  exit 0
fi

missing=()
for package in $packages; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
    missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}"
as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
