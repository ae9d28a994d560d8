# Stands in for the few parts of nixpkgs that our expressions use. It builds with the machine's tools.
{
  outputs =
    { self }:
    {
      lib = (import ./. { }).lib;
      legacyPackages = self.lib.genAttrs [ "x86_64-linux" "aarch64-linux" ] (
        system: import ./. { inherit system; }
      );
    };
}
