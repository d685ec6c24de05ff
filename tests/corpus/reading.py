"""The reader, as `werflow score` and `werflow import` call it."""

from dataclasses import replace

from werflow.corpus.pairing import System, references_for
from werflow.corpus.reader import read_corpus, source_files
from werflow.formats.options import ReadOptions


def read_references(path, transcript_key=None, hypotheses=(), **options):
    options = ReadOptions(transcript_key=transcript_key, **options)
    systems = [System.read(each, replace(options, transcript_key=None), "heard") for each in hypotheses]
    return references_for(systems, path, options).sessions


def read_hypotheses(path, sessions=(), hypothesis_key=None, **options):
    return System.read(path, ReadOptions(transcript_key=hypothesis_key, **options), "heard").paired(sessions)[0]


def with_audio(path, **options):
    return read_corpus(path, ReadOptions(with_audio=True, **options)).sessions


def files_of(path):
    return source_files(path, ReadOptions(with_audio=True))
