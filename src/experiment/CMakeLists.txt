stegpool_module(experiment USES detect report PRIVATE PkgConfig::toml)
