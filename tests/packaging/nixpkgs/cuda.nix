# A replica of a CUDA toolkit that is split into outputs.
toolkit:
let
  inherit (import ./. { }) stdenv;
  piece =
    name: files:
    stdenv.mkDerivation {
      inherit name;
      buildCommand = ''
        mkdir -p $out/nix-support $out/lib
        touch $out/nix-support/include-in-cudatoolkit-root
        cd ${toolkit}
        ${files}
      '';
    };
in
{
  nvcc = piece "cuda_nvcc-12.6.85" "cp -R --parents bin nvvm include/crt $out";
  dev = piece "cuda_cudart-12.6.77-dev" "cp --parents include/*.h $out";
  lib = piece "cuda_cudart-12.6.77-lib" "cp -P lib64/libcudart.so* $out/lib";
}
