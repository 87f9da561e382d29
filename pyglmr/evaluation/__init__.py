"""Tests of fit, ROCR, PresenceAbsence and pROC."""

__all__: list[str] = []
