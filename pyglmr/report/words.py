"""A report's own words, in French and in English."""

from __future__ import annotations

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pyglmr.core.departures import DEPARTURES
from pyglmr.parity.outcomes import Finding, Verdict
from pyglmr.parity.wording import FINDINGS, whole_digits

ASSETS = Path(__file__).with_name("assets")


@dataclass(frozen=True)
class Words:
    language: str
    tables: dict[str, Any]

    def __call__(self, key: str, **fields: object) -> str:
        table, _, name = key.rpartition(".")
        return self._typeset(self.tables[table or "labels"][name]).format(**fields)

    def count(self, number: int, noun: str) -> str:
        return f"{self.number(number)}\u00a0{self.noun(number, noun)}"

    def noun(self, number: int, noun: str) -> str:
        is_plural = number > 1 if self.language == "fr" else number != 1
        return str(self.tables["nouns"][noun][is_plural])

    def number(self, number: int) -> str:
        return f"{number:,}".replace(",", "\u00a0" if self.language == "fr" else ",")

    def digits(self, digits: float) -> str:
        return self("agreement", digits=self.count(whole_digits(digits) or 0, "digit"))

    def verdict(self, verdict: Verdict) -> str:
        return self._typeset(self.tables["verdicts"][verdict.name][0])

    def meaning(self, verdict: Verdict) -> str:
        return self._typeset(self.tables["verdicts"][verdict.name][1])

    def finding(self, finding: Finding) -> str:
        pattern = (FINDINGS | self.tables["findings"])[finding.kind]
        subject = re.sub(r"^printed(?=$|[$\[])", self("printed"), finding.subject)
        text = self._typeset(pattern).format(subject=subject, r=finding.r, python=finding.python)
        return text if finding.digits is None else f"{text} ({self.digits(finding.digits)})"

    def departure(self, name: str) -> tuple[str, str]:
        """What R does, and what pyglmr does."""
        english = (DEPARTURES[name].in_r, DEPARTURES[name].here)
        in_r, here = self.tables.get("departures", {}).get(name, english)
        return self._typeset(in_r), self._typeset(here)

    def _typeset(self, text: str) -> str:
        if self.language != "fr":
            return text
        return re.sub(r" (?=[:;?!»%])|(?<=«) ", "\u00a0", text).replace("'", "’")


@cache
def words(language: str) -> Words:
    return Words(language, tomllib.loads((ASSETS / f"{language}.toml").read_text("utf-8")))
