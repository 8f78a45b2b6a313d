stegpool_module(workflow USES experiment message net)
stegpool_embed(stegpool_workflow slurm_script_body ${CMAKE_CURRENT_SOURCE_DIR}/slurm_job.sh)
