"""caret: confusion matrices and stratified training sets."""
