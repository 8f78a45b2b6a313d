stegpool_module(experiment USES detect report)
