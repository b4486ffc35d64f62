#!/bin/sh
# Installs redis-server if the system's package manager allows it without a password.
# It never fails: mirwatch runs without Redis too, and says so.

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

has() { command -v "$1"; }

install() {
    if has apt-get; then
        as_root apt-get update && as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y redis-server
    elif has brew; then brew install redis
    elif has dnf; then as_root dnf install -y redis
    elif has apk; then as_root apk add redis
    elif has zypper; then as_root zypper --non-interactive install redis
    else false
    fi
}

echo "Installing redis-server."
install >/dev/null 2>&1 || echo "redis-server could not be installed, so mirwatch will run without it."
