"""A report's own words, in French and in English."""

from __future__ import annotations

import datetime
import re
import tomllib
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from functools import cache
from pathlib import Path
from typing import Any

from pyglmr.core.departures import DEPARTURES
from pyglmr.parity.compare.tolerance import MOST_DIGITS
from pyglmr.parity.outcomes import Verdict
from pyglmr.parity.wording import CAUSES

ASSETS = Path(__file__).with_name("assets")
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# Up to a port's tolerance, sizes are powers of ten, so that those which agree can be compared.
_LARGEST_POWER = Decimal("1e-4")


@dataclass(frozen=True)
class Words:
    language: str
    tables: dict[str, Any]

    def __call__(self, key: str, **fields: object) -> str:
        """The text under `table.name`, or under `name` among the labels, with its fields filled."""
        table, name = key.split(".", 1) if "." in key else ("labels", key)
        return self.typeset(self.tables[table][name]).format(**fields)

    def count(self, number: int, noun: str) -> str:
        return f"{self.number(number)}\u00a0{self.noun(number, noun)}"

    def noun(self, number: int, noun: str) -> str:
        is_plural = number > 1 if self.language == "fr" else number != 1
        return str(self.tables["nouns"][noun][is_plural])

    def number(self, number: int) -> str:
        return f"{number:,}".replace(",", "\u00a0" if self.language == "fr" else ",")

    def share(self, share: float) -> str:
        """A relative size, such as 0.25% or 3.1 × 10⁻¹², rounded up to two digits."""
        # Six digits first, or the last bit of 1e-4 would be rounded up too.
        size = Context(2, ROUND_CEILING).create_decimal(f"{share:.6g}").normalize()
        if size > _LARGEST_POWER:
            text = self("percent", number=f"{(size * 100).normalize():f}")
        else:
            digits, power = f"{size:e}".split("e")
            text = f"{digits}\u00a0×\u00a010{power.translate(RAISED)}".removeprefix(
                "1\u00a0×\u00a0"
            )
        return text.replace(".", ",") if self.language == "fr" else text

    def gap(self, digits: float) -> str:
        """The relative difference of two numbers that agree on so many digits."""
        if digits >= MOST_DIGITS:
            return "0"
        return self.share(10**-digits) if digits > 0 else self("huge_gap")

    def date(self, day: datetime.date) -> str:
        number = "1er" if (day.day, self.language) == (1, "fr") else day.day
        return self("date", day=number, month=self("months").split()[day.month - 1], year=day.year)

    def moment(self, moment: datetime.datetime) -> str:
        zone = datetime.timezone(moment.utcoffset() or datetime.timedelta())
        return self("moment", date=self.date(moment), time=f"{moment:%H:%M} ({zone})")

    def verdict(self, verdict: Verdict) -> str:
        return self.typeset(self.tables["verdicts"][verdict.name][0])

    def meaning(self, verdict: Verdict) -> str:
        return self.typeset(self.tables["verdicts"][verdict.name][1])

    def cause(self, key: str) -> str:
        return self.typeset(self.tables.get("causes", CAUSES)[key])

    def departure(self, name: str) -> tuple[str, str]:
        """What R does, and what pyglmr does."""
        english = (DEPARTURES[name].in_r, DEPARTURES[name].here)
        in_r, here = self.tables.get("departures", {}).get(name, english)
        return self.typeset(in_r), self.typeset(here)

    def typeset(self, text: str) -> str:
        """Our own text with French spaces and apostrophes. The user's never goes through here."""
        if self.language != "fr":
            return text
        return re.sub(r" (?=[:;?!»%])|(?<=[«°]) ", "\u00a0", text).replace("'", "’")


@cache
def words(language: str) -> Words:
    return Words(language, tomllib.loads((ASSETS / f"{language}.toml").read_text("utf-8")))
