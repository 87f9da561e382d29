"""The bridge to R, for the code that pyglmr cannot translate. See docs/bridge.md."""
