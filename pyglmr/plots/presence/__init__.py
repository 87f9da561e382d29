"""PresenceAbsence's plots."""
