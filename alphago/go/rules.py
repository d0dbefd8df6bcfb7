"""The rules by which a game is counted. Ko and suicide are the same under all of them."""

import re
from enum import StrEnum

from alphago.errors import AlphaGoError, suggestion

_SPELLINGS = {
    "japanese": r"japan|jp|jpn|korea|kor|kr$|territory|日|韩|韓|한국|일본",
    "aga": r"aga|bga|french|american",
    "new-zealand": r"new.?zealand|nz",
    "tromp-taylor": r"tromp|tt$",
    "chinese": r"(old )?chin|cn|area|ing\b|goe|中|应|應|중국",
}


class Rules(StrEnum):
    """The Japanese rules count territory and prisoners. All the others count area."""

    CHINESE = "chinese"
    JAPANESE = "japanese"
    AGA = "aga"
    NEW_ZEALAND = "new-zealand"
    TROMP_TAYLOR = "tromp-taylor"

    @classmethod
    def named(cls, text: str) -> "Rules | None":
        """Read a name as records and clients spell it. Korean is Japanese, and Ing is Chinese."""
        name = str(text).strip().lower()
        return next((cls(r) for r, form in _SPELLINGS.items() if re.match(form, name)), None)

    @classmethod
    def parse(cls, text: str) -> "Rules":
        """The same, but raises AlphaGoError for an unknown name."""
        if rules := cls.named(text):
            return rules
        raise AlphaGoError(f"unsupported rules {text!r}. {suggestion(str(text), [*cls, 'korean'])}")

    @classmethod
    def usual_with(cls, komi: float | None) -> "Rules":
        """Games by territory have had no komi, or one from 4 to 6.5."""
        return cls.JAPANESE if komi == 0 or 4 <= abs(komi or 0) <= 6.5 else cls.CHINESE

    @property
    def by_territory(self) -> bool:
        return self is Rules.JAPANESE

    @property
    def usual_komi(self) -> float:
        return {Rules.JAPANESE: 6.5, Rules.NEW_ZEALAND: 7.0}.get(self, 7.5)

    @property
    def in_sgf(self) -> str:
        return {Rules.AGA: "AGA", Rules.NEW_ZEALAND: "NZ"}.get(self, self.title())

    def compensation(self, handicap: int) -> int:
        """The points that White is given, because handicap stones count as Black's area."""
        return {Rules.CHINESE: handicap, Rules.AGA: max(handicap - 1, 0)}.get(self, 0)
