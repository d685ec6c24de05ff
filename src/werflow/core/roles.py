"""The words that name a part in a conversation, and so no person."""

import re
from functools import lru_cache

from werflow.core.values import spelling_key

ROLES = (
    "agent|customer|caller|callee|client|operator|advis[eo]r|rep|representative|ivr|bot|assistant|user|supervisor"
    "|teller|member|receptionist|doctor|clinician|nurse|patient|therapist|interviewer|interviewee|respondent|moderator"
    "|participant|host|guest|agente|cliente|asesora?|operadora?|atendente|operatore|kunde|kundin|berater(?:in)?"
    "|anrufer(?:in)?|conseiller|conseillère|appelante?|客服|客户|客戶|坐席|オペレーター|顧客|상담원|고객"
)
NUMBER = r"(?:[ _:-]?#?\d\d?|[ _][a-z])"
ROLE_LABEL = re.compile(
    rf"(?:the )?({ROLES}){NUMBER}?|.*(?:[(\[/]| [-–|] )({ROLES})[)\]]?|({ROLES})(?: [(\[]|/| [-–|] ).*"
)
ANYBODY = re.compile(
    rf"(?:(?:unknown|male|female)[ _])?(?:speaker|spk|voice(?<!^voice)){NUMBER}?"
    rf"|(?:s|ch|channel|person|male|female|locuteur|sprecher|hablante)[ _]?\d\d?"
)
"""A label that only counts the voices."""


@lru_cache(4096)
def role_of(speaker: str | None) -> str | None:
    """`agent` for the labels `AGENT`, `Agent 2`, `Agent (Sam)` and `Sam - agent`."""
    found = ROLE_LABEL.fullmatch(spelling_key(speaker)) if speaker else None
    return found[found.lastindex or 0] if found else None


@lru_cache(4096)
def names_a_part(label: str) -> bool:
    """As `Agent` and `Speaker 2` do, which are somebody else in each call."""
    return bool(role_of(label) or ANYBODY.fullmatch(spelling_key(label)))
