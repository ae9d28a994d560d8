include("${CMAKE_CURRENT_LIST_DIR}/libcudaprobeTargets.cmake")
