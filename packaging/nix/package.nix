{
  lib,
  stdenv,
  autoAddDriverRunpath,
  cmake,
  python3,
}:

stdenv.mkDerivation {
  pname = "cuda-probe";
  version = lib.fileContents ../../VERSION;

  src = builtins.path {
    name = "cuda-probe-source";
    path = ../..;
    # Not the history, nor what earlier builds have left at the top.
    filter =
      path: _type:
      dirOf path != toString ../.. || builtins.match "\\.git|build.*|result.*" (baseNameOf path) == null;
  };

  strictDeps = true;
  # A run path is not inherited, and both the program and the library load the driver themselves.
  nativeBuildInputs = [
    autoAddDriverRunpath
    cmake
  ];
  nativeCheckInputs = [ python3 ];

  # It would turn /usr and /opt into /var/empty in the CMake files, which are our product.
  dontFixCmake = true;
  cmakeFlags = [ "-DCUDA_PROBE_INSTALL_TOOLKIT_PC=OFF" ];

  doCheck = true;
  checkPhase = ''
    runHook preCheck
    ctest --output-on-failure -R '^unit'
    runHook postCheck
  '';

  setupHook = ./setup-hook.sh;

  meta = {
    description = "Finder of CUDA toolkits for CMake and pkg-config";
    license = lib.licenses.mit;
    mainProgram = "cuda-probe";
    platforms = lib.platforms.linux;
  };
}
