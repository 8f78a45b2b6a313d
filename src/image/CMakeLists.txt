stegpool_module(image USES core PRIVATE JPEG::JPEG PNG::PNG PkgConfig::tiff)
