#!/bin/bash
# What a packager expects of `cmake --install`, and the completions that it installs.
# shellcheck source=tests/packaging/machine.sh
. "$(dirname "$0")/machine.sh"

need bash-completion fish zsh
export SOURCE_DATE_EPOCH=1700000000
libdir=lib/$(cc -dumpmachine)

# A toolkit that an install which looked at this machine would find.
stage_toolkit 13 "$work/install-cuda"
export CUDA_PROBE_TOOLKIT=$work/install-cuda

for name in one another/deeper; do
    build=$work/build-$name
    cmake -B "$build" -DCMAKE_INSTALL_PREFIX=/opt/probe -DCMAKE_INSTALL_LIBDIR="$libdir" \
        -DCMAKE_INSTALL_MANDIR=manual
    cmake --build "$build"
    DESTDIR=$work/stage-${name%/*} cmake --install "$build"
done
diff --recursive --no-dereference "$work/stage-one" "$work/stage-another"
not grep -rlaF -e "$source_dir" -e "$work" "$work/stage-one"
matches "$(find "$work/stage-one" -name 'cuda-probe*.pc')" ''
ok "install: two build folders give the same bytes, with no path or toolkit of this machine"

moved=$work/moved
mv "$work/stage-one/opt/probe" "$moved"
matches "$(find "$work/stage-one" ! -type d)" ''
test -f "$moved/manual/man1/cuda-probe.1"
export PATH=$moved/bin:$PATH PKG_CONFIG_PATH=$moved/$libdir/pkgconfig
library_works
cuda-probe generate --pkgconfigdir "$PKG_CONFIG_PATH"
builds 13.0 "$work/install-cuda"
ok "install: a staged multiarch prefix works after it is moved"

bash tests/packaging/inside/completions.sh "$moved/share"
