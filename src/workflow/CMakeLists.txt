stegpool_module(workflow USES experiment message net)
