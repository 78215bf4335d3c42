#!/usr/bin/env bash
# Packs a built checkout as a Debian package, for systems like this one.
#
#   deploy/debian/build.sh VERSION FILE
set -euo pipefail
umask 022

version=${1:?usage: deploy/debian/build.sh VERSION FILE}
file=$(realpath -m -- "${2:?name the file to write}")
cd "$(dirname "$0")/../.."
architecture=$(dpkg --print-architecture)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/wavejudge

library_packages() {
    touch "$work/debian/control"
    (cd "$work" && dpkg-shlibdeps --warnings=0 -O "$tree"/usr/bin/wavejudge{,-server}) |
        sed -n 's/^shlibs:Depends=//p'
}

# The compiler for the headers that the package brings. ROCm's is installed by ROCm's own means.
compiler_packages() {
    sed 's/^/, /' build/lib/wavejudge/toolchain/fetched 2>/dev/null || true
}

deploy/install.sh /usr "$tree" >/dev/null
install -D -m 640 -t "$tree/etc/wavejudge" deploy/systemd/*.env
install -D -t "$tree/DEBIAN" deploy/debian/{postinst,prerm,postrm}
printf '/etc/wavejudge/%s.env\n' server worker >"$tree/DEBIAN/conffiles"
depends="$(library_packages), bubblewrap (>= 0.8), gcc, g++, ca-certificates$(compiler_packages)"
cat >"$tree/DEBIAN/control" <<END
Package: wavejudge
Version: $version
Architecture: $architecture
Maintainer: Wavejudge <wavejudge@localhost>
Installed-Size: $(du -sk "$tree" | cut -f1)
Depends: $depends
Recommends: postgresql-client
Suggests: postgresql, nginx
Section: devel
Priority: optional
Description: judge and leaderboard for GPU kernels
 Compiles, checks, times and ranks HIP and CUDA kernels, on a card or on an
 RDNA4 emulator. It holds the server, the worker and the command-line client.
END
dpkg-deb --root-owner-group -Zgzip -z1 --build "$tree" "$file"
