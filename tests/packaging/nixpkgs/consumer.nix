# A derivation that uses CudaProbe, with the toolkit in that folder among its inputs.
{ probe, toolkit ? null, command ? "", attributes ? { } }:
let
  inherit (import ./. { }) stdenv pkg-config;
  cuda = import ./cuda.nix toolkit;
in
stdenv.mkDerivation (
  {
    name = "consumer";
    strictDeps = true;
    nativeBuildInputs = [ pkg-config (builtins.storePath probe) ] ++ (if toolkit == null then [ ] else [ cuda.nvcc ]);
    buildInputs = if toolkit == null then [ ] else [ cuda.dev cuda.lib ];
    shellHook = "export greeting=hello";
    buildCommand = "${command}\ntouch $out";
  }
  // attributes
)
