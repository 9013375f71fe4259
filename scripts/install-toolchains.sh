#!/usr/bin/env bash
# Installs what test/projects needs and this Debian or Ubuntu machine lacks. Safe to run again.
set -euo pipefail

has() { command -v "$1" >/dev/null; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }

missing=()
for package in curl zip make cmake git-lfs direnv gcc libc6-dev librust-itoa-dev junit4 libsurefire-java \
  libmaven-compiler-plugin-java libmaven-resources-plugin-java; do
  is_installed "$package" || missing+=("$package")
done
has javac || missing+=(default-jdk-headless)
has mvn || missing+=(maven)
if [ "${#missing[@]}" != 0 ]; then
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
fi

# test/projects/programs.ts looks here. It stays off PATH, where its Node 24 would replace the machine's.
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/codex-capability-bridge/toolchains"
wanted=(python=3.12 setuptools pytest=9 uv=0.12 go-nocgo=1.26 nodejs=24 jujutsu mise)
# Debian 12's cargo is too old for a sparse registry.
has cargo || wanted+=(rust)
if [ "$(cat "$prefix/.wanted" 2>/dev/null)" != "${wanted[*]}" ]; then
  has micromamba || { echo "Install micromamba, which fetches Python, uv, Go, Node 24, jj and mise, then run this again." >&2; exit 1; }
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${wanted[@]}"
  # Otherwise Python would write its bytecode here during a test.
  "$prefix/bin/python3" -m compileall -q -j 0 -x '/(tests?|site-packages)/' "$prefix/lib/python3.12"
  echo "${wanted[*]}" >"$prefix/.wanted"
fi

# With no dependencies, since it would bring a second JDK.
gradle="$prefix/gradle"
if [ ! -x "$gradle/bin/gradle" ]; then
  rm -rf "$gradle"
  micromamba create --yes --quiet --prefix "$gradle" --no-deps --override-channels --channel conda-forge 'gradle=9'
  ln -sf "$gradle/bin/gradle" "$prefix/bin/gradle"
fi
