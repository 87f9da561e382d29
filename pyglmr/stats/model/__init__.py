"""The classes of fitted models."""
