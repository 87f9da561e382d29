"""The package PresenceAbsence."""
