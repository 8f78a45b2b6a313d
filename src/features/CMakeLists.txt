stegpool_module(features USES image)
