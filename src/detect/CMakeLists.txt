stegpool_module(detect USES features learn spread)
stegpool_embed(stegpool_detect builtin_model_file ${PROJECT_SOURCE_DIR}/models/boss256.safetensors)
