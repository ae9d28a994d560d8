# shellcheck shell=bash disable=SC1091,SC2154 # the derivation's attributes are variables
. "$stdenv/setup"

fixUp() {
    local file
    for file in "$out"/bin/* "$out"/lib/*.so; do
        if [[ -f $file && $(head -c 4 "$file") == $'\177ELF' ]]; then "$compiler/bin/fix-up" "$file"; fi
    done
}

if [[ -n ${buildCommand-} ]]; then
    eval "$buildCommand"
    [[ -z $compiler ]] || fixUp
    exit
fi

# What nixpkgs' CMake hook does to a project, as far as it matters to ours.
cp -R --no-preserve=mode "$src" source
runHook preConfigure
if [[ -z ${dontFixCmake-} ]]; then
    find source \( -name '*.cmake' -o -name '*.cmake.in' -o -name CMakeLists.txt \) \
        -exec sed -i -E 's,/(usr|opt)\b,/var/empty,g' {} +
fi
# It turns tests off without doCheck, but never on.
[[ -n $doCheck ]] || cmakeFlags="-DBUILD_TESTING=OFF $cmakeFlags"
# shellcheck disable=SC2086 # a list of options
cmake -S source -B build -DCMAKE_INSTALL_PREFIX="$out" -DCMAKE_INSTALL_BINDIR="$out/bin" \
    -DCMAKE_INSTALL_LIBDIR="$out/lib" -DCMAKE_INSTALL_INCLUDEDIR="$out/include" \
    -DCMAKE_INSTALL_MANDIR="$out/share/man" $cmakeFlags "${cmakeFlagsArray[@]}"
cd build || exit
make -j "$NIX_BUILD_CORES"
[[ -z $doCheck ]] || eval "$checkPhase"
make install
runHook postInstall
fixUp
mkdir "$out/nix-support"
sed "s,@out@,$out,g" "$setupHook" >"$out/nix-support/setup-hook"
