"""The everyday R around a model."""
