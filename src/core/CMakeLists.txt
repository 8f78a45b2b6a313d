stegpool_module(core PUBLIC fmt::fmt nlohmann_json::nlohmann_json
                PRIVATE TBB::tbb PkgConfig::xxhash)
target_compile_definitions(stegpool_core PRIVATE STEGPOOL_VERSION="${PROJECT_VERSION}")
