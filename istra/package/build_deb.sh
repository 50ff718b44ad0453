#!/bin/sh
# Usage: build_deb.sh WORK VERSION OUT. Packs what `make install` put in WORK/debian/istra into the folder OUT.
set -eu
umask 022
work=$1 version=$2 out=$3
root=$work/debian/istra
here=$(dirname "$0")

strip --strip-unneeded "$root/usr/bin/istra" "$root"/usr/lib/*/libistra.so.*
strip --strip-debug "$root"/usr/lib/*/libistra.a
gzip -9n "$root/usr/share/man/man1/istra.1"
install -D -m 644 LICENSE "$root/usr/share/doc/istra/copyright"
install -m 644 -t "$root/usr/share/doc/istra" README.md
install -D -m 644 -t "$root/usr/share/doc/istra/docs" docs/*.md

mkdir "$root/DEBIAN"
echo 'activate-noawait ldconfig' > "$root/DEBIAN/triggers"
# dpkg-shlibdeps reads the dependencies off the binaries, and insists on a debian/control.
touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O debian/istra/usr/bin/istra debian/istra/usr/lib/*/libistra.so.*)
sed -e "s/@VERSION@/$version/" -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/" \
    -e "s/@SIZE@/$(du -sk "$root" | cut -f1)/" -e "s/@DEPENDS@/${depends#shlibs:Depends=}/" \
    "$here/control.in" > "$root/DEBIAN/control"
dpkg-deb --root-owner-group --build "$root" "$out"
