{
  system ? builtins.currentSystem,
  overlay ? _final: _prev: { },
}:
let
  lib = {
    fileContents = file: builtins.replaceStrings [ "\n" ] [ "" ] (builtins.readFile file);
    genAttrs = names: f: builtins.listToAttrs (map (name: { inherit name; value = f name; }) names);
    licenses.mit = "MIT";
    platforms.linux = [ system ];
  };

  mkDerivation =
    attrs:
    derivation (
      {
        inherit system;
        name = "${attrs.pname}-${attrs.version}";
        stdenv = ./stdenv;
        outputs = [ "out" ];
        builder = "/bin/bash";
        args = [ "-e" ./stdenv/builder.sh ];
      }
      // removeAttrs attrs [ "meta" ]
    )
    // { meta = attrs.meta or { }; };

  empty = name: mkDerivation { inherit name; buildCommand = "mkdir $out"; };

  base = {
    inherit lib;
    stdenv = { inherit mkDerivation; };
    extend = overlay: import ./. { inherit system overlay; };
    callPackage =
      file: arguments:
      import file (builtins.intersectAttrs (builtins.functionArgs (import file)) final // arguments);
  }
  // lib.genAttrs [ "autoAddDriverRunpath" "cmake" "python3" ] empty;

  final = base // overlay final base;
in
final
