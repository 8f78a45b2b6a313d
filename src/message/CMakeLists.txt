stegpool_module(message USES spread PRIVATE PkgConfig::sodium)
