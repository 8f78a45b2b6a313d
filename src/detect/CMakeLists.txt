stegpool_module(detect USES features learn spread)
