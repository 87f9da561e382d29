"""What R lacks."""
