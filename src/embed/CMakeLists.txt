stegpool_module(embed USES cost net)
