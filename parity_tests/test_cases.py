"""Every case that we ship, cell by cell, through the same pytest plugin as a user's cases."""

parity_folders = ["../fixtures", "../reports"]
