stegpool_module(cost USES image)
