#!/usr/bin/env bash
# Unpacks the packages of packages.txt into WORK/data/ROLE/PACKAGE.
set -euo pipefail
work=$1
mkdir -p "$work/debs"
grep -v '^#' "$(dirname "$0")/packages.txt" | while read -r role packages; do
  for package in $packages; do
    target=$work/data/$role/$package
    [ -d "$target" ] && continue
    (cd "$work/debs" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$package")
    mkdir -p "$work/data/$role"
    dpkg-deb -x "$work/debs/${package}_"*.deb "$target"
  done
done
