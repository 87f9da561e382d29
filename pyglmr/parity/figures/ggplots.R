# What each ggplot that a script draws or saves holds. See ggplots.py.

start_ggplots <- function() invisible()

ggplots_drawn <- function() list()
