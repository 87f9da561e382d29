"""Each side's private view of the user's files, and the comparison of what it writes there."""
