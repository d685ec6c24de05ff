from werflow.scoring.aligned import Aligned
from werflow.scoring.measures.base import Entity, Tally


class TermsRight(Entity):
    name = "term"
    title = "terms right"
    rank = 25

    def count(self, aligned: Aligned) -> Tally:
        occurrences = aligned.reference.occurrences
        return Tally(sum(aligned.is_right(span) for _, span in occurrences), len(occurrences))
