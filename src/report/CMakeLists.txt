stegpool_module(report USES core)
