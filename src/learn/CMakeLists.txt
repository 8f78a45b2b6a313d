stegpool_module(learn USES core PRIVATE PkgConfig::openblas)
