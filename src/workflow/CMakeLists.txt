stegpool_module(workflow USES experiment message net)
stegpool_embed(stegpool_workflow slurm_script_body ${CMAKE_CURRENT_SOURCE_DIR}/slurm_job.sh)
stegpool_embed(stegpool_workflow built_in_policy_file ${PROJECT_SOURCE_DIR}/models/policy.safetensors)
