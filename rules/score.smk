rule recognized:
    """Scoring waits for this, since it would disturb the models' timings."""
    localrule: True
    input:
        files.all_answers,
    output:
        touch(files.recognized),
        touch(files.ended("recognized")),


rule normalize:
    """Normalise the references of the sessions that are scored."""
    input:
        ancient([files.ended("validate"), files.ended("recognized")]),
        files.gathered() if plan.options.on_failure == "exclude" else [],
    output:
        files.references,
    log:
        files.log("normalize"),
    threads: workflow.cores
    resources:
        mem_mb=8000,
        runtime=60,
    params:
        werflow=files.command,
    shell:
        "{params.werflow} normalize {output:q} {log:q} {threads}"


rule score:
    """Align each session of one cell, once, and keep all that follows from the alignment."""
    input:
        ancient([files.ended("validate"), files.ended("recognized")]),
        files.references,
        lambda wildcards: files.cell_inputs(wildcards.key),
    output:
        files.scored(),
    log:
        files.log("score", "cell", "key"),
    threads: max(1, workflow.cores // len(plan.cells))
    resources:
        mem_mb=4000,
        runtime=60,
    params:
        werflow=files.command,
    shell:
        "{params.werflow} score {output:q} {log:q} {threads} {wildcards.cell} {wildcards.key}"


rule aggregate:
    """From the sessions' counts to the groups, intervals and comparisons."""
    input:
        files.gathered(),
        files.all_scores(),
    output:
        files.summary,
    log:
        files.log("aggregate"),
    threads: 1
    resources:
        mem_mb=16000,
        runtime=240,
    params:
        werflow=files.command,
    shell:
        "{params.werflow} aggregate {output:q} {log:q} {threads}"
