{
  description = "Finder of CUDA toolkits for CMake and pkg-config";

  outputs =
    { self, nixpkgs }:
    {
      overlays.default = final: _prev: {
        cuda-probe = final.callPackage ./packaging/nix/package.nix { };
      };

      packages = nixpkgs.lib.genAttrs [ "x86_64-linux" "aarch64-linux" ] (system: rec {
        inherit (nixpkgs.legacyPackages.${system}.extend self.overlays.default) cuda-probe;
        default = cuda-probe;
      });
    };
}
