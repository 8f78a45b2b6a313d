stegpool_module(spread USES embed)
