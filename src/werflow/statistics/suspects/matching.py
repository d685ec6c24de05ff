"""References that belong to another session. An index of word pairs keeps the cost linear in the sessions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from werflow.statistics.suspects.heard import Outcomes, rough_words

FEWEST_ERRORS, LOWEST_WER = 4, 20
"""A session that some cell gets more nearly right has its own reference."""
BETTER = 0.6
"""Another session matches when it has at most this share of the errors."""
MOST_PAIRS = 200
"""Of one reference that are looked up."""
COMMON = 50
"""A pair of words in more sessions than this does not tell them apart."""
CANDIDATES = 3


def better_matches(sessions: Sequence[Outcomes], calls: Sequence[int]) -> dict[int, int]:
    """By position, the session in which a reference was really said."""
    doubtful = [at for at, each in enumerate(sessions) if each.errors >= FEWEST_ERRORS and each.wer >= LOWEST_WER]
    if not doubtful:
        return {}
    said = cache(lambda at: rough_words(sessions[at].session.text))
    written = cache(lambda at: rough_words(sessions[at].text))
    own_errors = cache(lambda at: Levenshtein.distance(said(at), written(at)))
    sought = {at: set(list(pairwise(said(at)))[:: len(said(at)) // MOST_PAIRS + 1]) for at in doubtful}
    index, wanted = defaultdict(list), set().union(*sought.values())
    sides = defaultdict(list)
    for at, each in enumerate(sessions):
        sides[calls[at]].append(at)
        for pair in wanted.intersection(pairwise(rough_words(each.text))):
            index[pair].append(at)
    copies = Counter(each.session.text for each in sessions)

    matches = {}
    for at, pairs in sought.items():
        if copies[sessions[at].session.text] > 2:  # A script that many read.
            continue
        votes = Counter(other for pair in pairs if len(index[pair]) <= COMMON for other in index[pair])
        candidates = [other for other, count in votes.most_common(CANDIDATES) if count > votes[at]]
        if _only_dropped(sessions[at]):
            candidates = []
        most = int(BETTER * min(own_errors(at), len(said(at))))
        for other in dict.fromkeys([*sides[calls[at]][:CANDIDATES], *candidates]):
            if other == at or abs(len(said(at)) - len(written(other))) > most:
                continue
            errors = Levenshtein.distance(said(at), written(other), score_cutoff=most)
            # Calls that follow one script resemble each other, but each is closest to its own reference.
            if errors <= most and errors <= own_errors(other) and not _both_read_it(sessions[at], sessions[other]):
                matches[at], most = other, errors - 1
    return matches


def _only_dropped(heard: Outcomes) -> bool:
    """What was written fits the reference, however little it is."""
    counts = heard.witness
    return counts.errors - counts.deletions <= 0.1 * (counts.ref_words - counts.deletions)


def _both_read_it(ours: Outcomes, theirs: Outcomes) -> bool:
    return ours.session.text == theirs.session.text and ours.wer < 50
