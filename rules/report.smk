rule report:
    """Publish the tables and pages, and move earlier ones to previous/. With skip_evaluation, only the transcripts."""
    input:
        files.reporting_inputs(),
    output:
        published=files.published,
        results=map(update, files.results),
    log:
        files.log("report"),
    threads: workflow.cores
    resources:
        mem_mb=16000,
        runtime=240,
    params:
        werflow=files.command,
    shell:
        "{params.werflow} report {output.published:q} {log:q} {threads}"
