# shellcheck shell=bash disable=SC1091,SC2154 # the derivation's attributes are variables
. "$stdenv/setup"

if [[ -n ${buildCommand-} ]]; then
    eval "$buildCommand"
    exit
fi

# What nixpkgs' CMake hook does to a project, as far as it matters to ours.
cp -R --no-preserve=mode "$src" source
if [[ -z ${dontFixCmake-} ]]; then
    find source \( -name '*.cmake' -o -name '*.cmake.in' -o -name CMakeLists.txt \) \
        -exec sed -i -E 's,/(usr|opt)\b,/var/empty,g' {} +
fi
# shellcheck disable=SC2086 # a list of options
cmake -S source -B build -DCMAKE_INSTALL_PREFIX="$out" -DCMAKE_INSTALL_BINDIR="$out/bin" \
    -DCMAKE_INSTALL_LIBDIR="$out/lib" -DCMAKE_INSTALL_INCLUDEDIR="$out/include" \
    -DCMAKE_INSTALL_MANDIR="$out/share/man" -DBUILD_TESTING="${doCheck:-0}" $cmakeFlags
cd build || exit
make -j "$NIX_BUILD_CORES"
[[ -z $doCheck ]] || eval "$checkPhase"
make install
mkdir "$out/nix-support"
sed "s,@out@,$out,g" "$setupHook" >"$out/nix-support/setup-hook"
