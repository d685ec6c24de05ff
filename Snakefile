from snakemake.utils import min_version

from werflow.workflow.run import Run

min_version("9.27")

experiment = Run(config)
plan, files, order = experiment.plan, experiment.layout, experiment.order


envvars:
    "WERFLOW_PLAN",


wildcard_constraints:
    model=r"[\w-]+",
    segmentation=r"[\w-]+",
    cell=r"[\w.-]+",
    shard=r"\d+",
    key=r"[0-9a-f]+",


include: "rules/validate.smk"
include: "rules/convert.smk"
include: "rules/segment.smk"
include: "rules/transcribe.smk"
include: "rules/score.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        files.targets,


onstart:
    experiment.start()


onsuccess:
    experiment.succeed()


onerror:
    experiment.fail()
