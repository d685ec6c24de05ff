# snakemake --workflow-profile slurm. See docs/cluster.md.
executor: slurm
jobs: 100
# The most that one job asks for. Without it, the size of the login node would decide.
cores: 8
local-cores: 4
set-threads:
  convert: 4
  segment: 4
  check: 4
  transcribe: 4
  stream: 8
  normalize: 4
  score: 4
  report: 4
set-resources:
  # It loads every model in turn.
  check:
    runtime: 240
# Shared file systems can be slow to show a new file.
latency-wait: 60
# What the other jobs finish is kept for the next run.
keep-going: true
# Otherwise the job's command, with the user's paths in it, passes through a second shell.
slurm-pass-command-as-script: true

# As in the default profile, which this one replaces.
nolock: true
rerun-incomplete: true
rerun-triggers: [mtime]
scheduler: greedy
