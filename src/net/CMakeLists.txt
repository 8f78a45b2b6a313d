# oneDNN's own CMake package insists on OpenCL's headers, which its CPU interface does not need.
find_library(DNNL_LIBRARY dnnl REQUIRED)
stegpool_module(net USES core PRIVATE PkgConfig::openblas ${DNNL_LIBRARY} gomp)
