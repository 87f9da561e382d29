"""R's `[`, `[[` and `$`, and their assignments."""
