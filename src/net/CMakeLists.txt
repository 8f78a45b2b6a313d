stegpool_module(net USES core)
